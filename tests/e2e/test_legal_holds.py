"""What a legal hold covers, how it is lifted, and the file that holds claims before every run."""

import re

import pytest
from openpyxl import load_workbook

from tests import fakes, journals
from tests.world import change, due, renumbering


def hold(world, *claims, reason="Matter 26-114"):
    return world.run("legal-hold", "add", *claims, "--reason", reason)


def lift(world, *arguments):
    return world.run("legal-hold", "remove", *arguments, "--reason", "Settled")


def renumber(world, *changes):
    first = max([0, *world.imaging.marks]) + 1
    world.queue(*(renumbering(n, *pair) for n, pair in enumerate(changes, start=first)))
    return world.run("keywords")


def in_force(world):
    rows = world.run("legal-hold", "list", "--json").ok().objects
    return [(row["claim"], row["reason"]) for row in rows]


def late_holds(world):
    return [item for item in world.status()["stuck"] if "sent for deletion" in item["cause"]]


def archived(world):
    return [number for batch in world.onbase.archives for number in batch]


# What a hold covers

A, B, C, D = "05000001B", "05000777B", "05000888B", "05000999B"


@pytest.mark.parametrize("is_held_first", [True, False])
@pytest.mark.parametrize(
    ("held", "renumberings", "listed"),
    [
        (A, [(A, B)], B),
        (B, [(A, B)], A),
        (A, [(A, B), (B, C), (C, D)], D),
        (A, [(A, B), (C, B)], C),  # a merge
        ("5-000001-b", [(A, B)], "005000777b"),
        ("5000001", [(A, B)], B),
        (A, [(A, "5000777"), (B, C)], C),
        ("5000001", [], A),
        ("5000001", [], "WC05000001"),
        (A, [], "5000001"),
    ],
)
def test_a_hold_covers_every_number_of_its_claim(world, held, renumberings, listed, is_held_first):
    steps = [lambda: hold(world, held).ok(), lambda: renumber(world, *renumberings).ok()]
    for step in steps if is_held_first else reversed(steps):
        step()
    world.imaging.claims = due(listed, "05000002B")
    assert "Batch 1 would archive 1 claim" in world.run("retention", "--dry-run").ok().stdout
    world.run("retention").ok()
    assert archived(world) == ["05000002B"]
    assert "is under a legal hold" in world.read("history", "--key", listed).ok().stdout
    world.read("replay").ok()


@pytest.mark.parametrize(("held", "listed"), [(A, "05000001C"), ("5000001", "15000001B")])
def test_a_hold_covers_no_other_claim(world, held, listed):
    hold(world, held).ok()
    world.imaging.claims = due(listed)
    world.run("retention").ok()
    assert archived(world) == [listed]


def test_a_renumbering_counts_before_it_is_sent(world):
    hold(world, A).ok()
    world.queue(change(1, dtg="UNKNOWN"), renumbering(2, A, B))
    world.run("keywords").failed("UNKNOWN")
    world.imaging.claims = due(B)
    assert f"The hold is on {A}" in world.run("retention").ok().stdout
    assert archived(world) == []


@pytest.mark.parametrize("moment", ["after list", "after probe"])
def test_a_renumbering_that_is_listed_during_the_run_counts(world, moment):
    hold(world, A).ok()
    world.imaging.claims = due(B, C)
    world.faults.add(moment, lambda: renumber(world, (A, B)).ok(), times=1)
    world.run("retention").ok()
    assert archived(world) == [C]


def test_lifting_a_hold_names_the_date_that_left_out_the_claims_other_number(world):
    hold(world, A).ok()
    renumber(world, (A, B)).ok()
    world.imaging.claims = due(B)
    world.run("retention", "--date", "2025-03-03").ok()
    lift(world, B).failed(f"There is one on {A}")
    assert "retention --date 2025-03-03" in lift(world, A).ok().stdout


def test_lifting_a_hold_says_which_other_hold_keeps_the_claim(world):
    hold(world, A, B).ok()
    renumber(world, (A, B)).ok()
    assert f"Claim {A} stays under the legal hold on {B}" in lift(world, A).ok().stdout


# Several matters


@pytest.fixture
def two_matters(world):
    hold(world, A, B, reason="Ortiz").ok()
    hold(world, A, reason="Lee").ok()
    world.imaging.claims = due(A)
    return world


def test_of_several_holds_none_is_lifted_unnamed(two_matters):
    outcome = lift(two_matters, B, A).failed('"Ortiz", "Lee"', exit_code=1)
    assert "--matter" in outcome.error
    assert len(in_force(two_matters)) == 3


def test_one_matter_is_lifted_and_the_other_keeps_the_claim(two_matters):
    outcome = lift(two_matters, A, "--matter", "Ortiz").ok()
    assert f'Lifted the legal hold on claim {A}: "Ortiz".' in outcome.lines
    assert f'Claim {A} stays under the legal hold on {A}: "Lee"' in outcome.stdout
    two_matters.run("retention").ok()
    assert (archived(two_matters), in_force(two_matters)) == ([], [(A, "Lee"), (B, "Ortiz")])

    lift(two_matters, A).ok()
    two_matters.run("retention").ok()
    assert archived(two_matters) == [A]
    two_matters.read("replay").ok()


def test_all_matters_are_lifted_at_once(two_matters):
    lift(two_matters, A, "--all").ok()
    assert in_force(two_matters) == [(B, "Ortiz")]


def test_a_matter_that_one_claim_lacks_lifts_nothing(two_matters):
    lift(two_matters, A, B, "--matter", "Lee").failed(f'no legal hold on {B} for "Lee"')
    assert len(in_force(two_matters)) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (f"remove {A} --matter Lee --all --reason Over", "not both"),
        (f"add {A} --matter Lee --reason Audit", "takes no --matter"),
        (f"acknowledge {A} --all --reason Told", "takes no --all"),
        ("list --json --csv", "not both"),
    ],
)
def test_an_option_that_does_not_fit(world, arguments, cause):
    world.run("legal-hold", *arguments.split()).failed(cause, exit_code=1)


def test_the_log_names_each_claim_with_its_reason(world):
    lines = hold(world, A, B, reason="Ortiz").ok().lines
    assert [line for line in lines if "Ortiz" in line] == [
        f'Placed a legal hold on claim {claim}: "Ortiz".' for claim in (A, B)
    ]
    assert '"Settled"' in lift(world, A).ok().stdout


def test_the_list_as_csv_places_the_same_holds_in_another_journal(world):
    reasons = ["=1+1", "Claim", 'Ortiz, "the first";\n05000005B', "05000006B"]
    for claim, reason in zip((A, "26-114", "5000012", "WC-2026-000123"), reasons, strict=True):
        hold(world, claim, reason=reason).ok()
    claims = [claim for claim, _ in in_force(world)]
    text = world.run("legal-hold", "list", "--csv").ok().stdout
    assert "'=1+1" in text
    (world.folder / "list.csv").write_text(text)

    world.settings["journal"]["url"] = "other.db"
    hold(world, "--file", world.folder / "list.csv").ok()
    assert [claim for claim, _ in in_force(world)] == claims


# A hold that came too late


@pytest.fixture
def sent(world):
    world.imaging.claims = due(B)
    world.run("retention").ok()
    return world


def acknowledge(world, claim):
    return world.run("legal-hold", "acknowledge", claim, "--reason", "Restored, ticket 7")


@pytest.mark.parametrize("held", [A, B, "5000777", "5000001"])
def test_a_late_hold_is_a_problem_until_it_is_acknowledged(sent, held):
    renumber(sent, (A, B)).ok()
    hold(sent, held).failed(f"claim {B} was ALREADY ARCHIVED")
    [problem] = late_holds(sent)
    assert any("legal-hold acknowledge" in command for command in problem["commands"])

    acknowledge(sent, held).ok()
    assert (sent.status()["healthy"], in_force(sent)) == (True, [(held, "Matter 26-114")])
    assert "Restored, ticket 7" in sent.read("history").ok().stdout
    acknowledge(sent, held).failed("nothing to acknowledge")
    sent.read("replay").ok()


def test_a_renumbering_can_show_that_a_hold_is_too_late(sent):
    hold(sent, A).ok()
    renumber(sent, (A, B)).ok()
    assert len(late_holds(sent)) == 1
    sent.read("replay").ok()


def test_the_report_and_each_number_of_the_claim_show_the_same_late_hold(sent):
    def exceptions():
        sent.read("report", "--output", sent.folder / "report.xlsx").ok()
        rows = load_workbook(sent.folder / "report.xlsx")["Exceptions"].values
        (sent.folder / "report.xlsx").unlink()
        return [row[1] for row in rows if row[0] == f"claim {B}"]

    def standings():
        histories = (sent.read("history", "--key", n).stdout for n in (A, B, "5000001"))
        return [f"Open problem (claim {B})" in history for history in histories]

    hold(sent, "5000001").ok()
    assert (exceptions(), standings()) == ([], [False] * 3)
    renumber(sent, (A, B)).ok()
    assert (exceptions(), standings()) == (["open"], [True] * 3)
    acknowledge(sent, A).ok()
    assert (exceptions(), standings()) == (["closed"], [False] * 3)


def test_another_matter_must_be_told_too(sent):
    hold(sent, B).failed("ALREADY ARCHIVED")
    acknowledge(sent, B).ok()
    hold(sent, B).ok()
    hold(sent, B, reason="Another matter").failed("ALREADY ARCHIVED")
    assert len(late_holds(sent)) == 1


def test_a_doubt_that_was_acknowledged_is_a_problem_again_once_it_is_certain(world):
    world.imaging.claims = due(B)
    world.faults.add("after call", fakes.lose_reply)
    batch = re.search(r"resolve (\S+)", world.run("retention").stderr)[1]
    hold(world, B).failed("MAY ALREADY")
    acknowledge(world, B).ok()
    assert late_holds(world) == []
    world.run("resolve", batch, "--archived", 5001, "--reason", "Found it").ok()
    assert len(late_holds(world)) == 1


def test_a_hold_that_was_placed_too_late_is_no_failed_run(world):
    world.imaging.claims = due(A)
    world.run("retention").ok()
    hold(world, A).failed("ALREADY ARCHIVED")
    world.read("report", "--output", report := world.folder / "report.xlsx").ok()
    cells = [cell for row in load_workbook(report)["Summary"].values for cell in row]
    assert any("legal-hold: 1 succeeded" in str(cell) for cell in cells)
    assert len(late_holds(world)) == 1


# A renumbering that the keyword job has not listed yet


@pytest.mark.parametrize(
    ("listed", "queued"),
    [([], [(A, B)]), ([], [(B, A)]), ([], [(A, D), (D, B)]), ([(A, D)], [(D, B)])],
)
def test_retention_waits_for_a_held_claims_queued_renumbering(world, listed, queued):
    hold(world, A).ok()
    renumber(world, *listed).ok()
    world.queue(*(renumbering(n, *pair) for n, pair in enumerate(queued, start=10)))
    world.imaging.claims = due(B, C)

    world.run("retention", "--dry-run").failed(f"claim {B} is due")
    world.run("retention").failed(f"legal hold on {A}")
    assert archived(world) == []

    world.run("keywords").ok()
    world.run("retention").ok()
    assert archived(world) == [C]


def test_holding_the_new_number_lets_retention_go_on_without_the_keyword_job(world):
    hold(world, A, B).ok()
    world.queue(renumbering(1, A, B), renumbering(2, D, C))
    world.imaging.claims = due(B, C)
    world.run("retention").ok()
    assert archived(world) == [C]


def test_nothing_is_sent_while_the_keyword_queue_cannot_be_read(world):
    hold(world, A).ok()
    world.imaging.claims = due(B)
    world.faults.add("before list", fakes.refuse("Imaging"), skip=1)
    assert "keyword queue" in world.run("retention").failed("Imaging said no").error
    assert archived(world) == []


@pytest.mark.parametrize("lacks", ["holds", "the keyword job"])
def test_the_keyword_queue_is_not_read_at_a_site_that_lacks(world, lacks):
    if lacks == "the keyword job":
        del world.settings["keywords"]
        hold(world, A).ok()
    world.imaging.claims = due(B)
    world.run("retention").ok()
    assert (world.last_trace.count("list"), archived(world)) == (1, [B])


# The hold file


@pytest.fixture
def hold_file(world):
    file = world.folder / "holds.csv"
    file.write_text(f"Claim Number\n{A}\n")
    world.settings["retention"]["legal_hold_file"] = file.name
    world.imaging.claims = due(A, C)
    return file


def test_the_files_claims_are_held_before_every_run(world, hold_file):
    assert f'claim {A}: "legal hold file"' in world.run("retention").ok().stdout
    assert "legal hold file" not in world.run("retention").ok().stdout
    assert (archived(world), in_force(world)) == ([C], [(A, "legal hold file")])
    world.read("replay").ok()


def test_a_claim_that_is_added_to_the_file_during_a_run_is_held(world, hold_file):
    world.settings["retention"]["batch_size"] = 1
    world.imaging.claims = due(B, C, D)
    world.faults.add("after call", lambda: hold_file.write_text(f"{A}\n{B}\n{C}\n"), B)
    assert f"claim {B} was ALREADY ARCHIVED" in world.run("retention").ok().stdout
    assert archived(world) == [B, D]
    assert (C, "legal hold file") in in_force(world)
    world.read("replay").ok()


def test_a_file_that_goes_away_during_a_run_stops_it_between_batches(world, hold_file):
    world.settings["retention"]["batch_size"] = 1
    world.imaging.claims = due(B, C)
    world.faults.add("after call", hold_file.unlink, B)
    world.run("retention").failed("cannot be read")
    assert (archived(world), world.imaging.retained) == ([B], [1])

    hold_file.write_text(A)
    world.run("retention").ok()
    assert archived(world) == [B, C]


def test_a_file_that_does_not_change_is_read_once(world, hold_file):
    world.settings["retention"]["batch_size"] = 1
    world.imaging.claims = due(B, C, D)
    hold_file.write_text(f"Legal holds\nClaim Number\n{A}\n")
    assert world.run("retention").ok().stdout.count("is taken for a title") == 1


@pytest.mark.parametrize("first_row", ["", "5000012,\n"])
def test_a_claim_in_another_column_of_the_file_is_held(world, hold_file, first_row):
    hold_file.write_text(f"Claim Number,Related Claim\n{first_row}{A},{B}\n")
    world.imaging.claims = due(A, B, C)
    world.run("retention").ok()
    assert archived(world) == [C]
    lift(world, B).failed("is still in", exit_code=1)
    assert "no longer in the file" not in world.run("legal-hold", "list").ok().stdout


def test_a_dry_run_and_check_apply_the_file_and_write_nothing(world, hold_file):
    assert f"would archive 1 claim: {C}" in world.run("retention", "--dry-run").ok().stdout
    assert "1 claim to archive and 1 under a legal hold" in world.run("check").stdout
    assert not world.journal.exists()


def test_a_dry_run_applies_the_file_to_renumbered_claims(world, hold_file):
    renumber(world, (A, B)).ok()
    world.imaging.claims = due(B, C)
    assert f"would archive 1 claim: {C}" in world.run("retention", "--dry-run").ok().stdout


def test_the_files_holds_bind_a_new_journal_to_no_mistyped_address(world, hold_file):
    world.faults.add("before list", fakes.unreachable, times=1)
    world.run("retention").failed("no connection")
    world.settings["imaging"]["url"] += "corrected"
    world.run("retention").ok()


def test_the_file_brings_back_the_holds_that_a_rollback_lost(world, hold_file):
    world.imaging.claims = []
    world.run("retention").ok()
    journals.delete(world.journal)
    (world.folder / ".journal.db.trace").unlink()
    world.imaging.claims = due(A, C)
    world.run("retention").ok()
    assert archived(world) == [C]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "cannot be read"), ("", "holds no claim number"), (f"{A}\n5.00E+06\n", "line 2")],
)
def test_a_file_that_cannot_be_read_stops_the_run(world, hold_file, text, cause):
    hold_file.unlink()
    if text is not None:
        hold_file.write_text(text)
    world.run("retention", "--dry-run").failed(cause)
    assert "retention.legal_hold_file" in world.run("retention").failed(cause).error
    assert cause in world.run("check").stdout
    assert (world.faults.trace.count("call"), world.imaging.retained) == (0, [])
    assert not world.status()["healthy"]


def test_an_empty_file_needs_a_person_who_is_told_how_to_list_no_claims(world, hold_file):
    hold_file.write_text("")
    world.run("retention").failed('leave the heading "Claim Number" in it')
    assert world.status()["level"] == "critical"
    text = " ".join(world.status_text().split())
    assert "the legal hold file is missing or was refused" in text
    assert "Retention sends nothing until that file is back" in text


def test_a_restore_that_lost_a_renumbering_is_told_at_every_step(world, hold_file):
    world.run("retention").ok()
    world.run("backup", backup := world.folder / "backup.db").ok()
    renumber(world, (A, B)).ok()
    journals.restore(world.journal, backup)

    advice = "hold the new number of any held claim that was renumbered"
    world.run("retention").failed(advice)
    assert advice in " ".join(world.run("status").stdout.split())
    assert advice in world.run("adopt", "--reason", "Restored").ok().stdout


def test_a_claim_that_leaves_the_file_stays_held_until_it_is_removed(world, hold_file):
    world.run("retention").ok()
    for options in ((), ("--all",), ("--matter", "legal hold file")):
        lift(world, A, *options).failed("is still in", exit_code=1)
    assert "no longer in the file" not in world.run("legal-hold", "list").ok().stdout

    hold_file.write_text("Claim Number\n")
    world.run("retention").ok()
    assert archived(world) == [C]
    assert "no longer in the file" in world.run("legal-hold", "list").ok().stdout
    assert world.run("legal-hold", "list", "--json").objects[0]["has_left_the_file"] is True

    lift(world, A).ok()
    world.run("retention").ok()
    assert archived(world) == [C, A]


def test_another_matter_can_be_lifted_while_the_claim_is_in_the_file(world, hold_file):
    hold(world, A, reason="Ortiz").ok()
    lift(world, A).failed("is still in", exit_code=1)
    lift(world, A, "--matter", "Ortiz").ok()
    world.run("retention").ok()
    assert archived(world) == [C]


def test_nothing_is_lifted_while_the_file_cannot_be_read(world, hold_file):
    world.run("retention").ok()
    hold_file.unlink()
    lift(world, A).failed("cannot be read")
    assert in_force(world) == [(A, "legal hold file")]


def test_a_late_hold_in_the_file_is_a_problem_and_the_run_goes_on(world, hold_file):
    world.run("retention").ok()
    hold_file.write_text(f"Claim Number\n{A}\n{C}\n")
    world.imaging.claims = due(A, C, D)
    assert f"claim {C} was ALREADY ARCHIVED" in world.run("retention").ok().stdout
    assert (archived(world), len(late_holds(world))) == ([C, D], 1)


@pytest.mark.parametrize("setting", [None, "trace_file", "legal_hold_file"])
def test_check_says_when_nothing_guards_the_holds_against_a_rollback(world, setting):
    (world.folder / "holds.csv").write_text("Claim Number\n")
    if setting == "trace_file":
        world.settings["journal"][setting] = "host.trace"
    elif setting:
        world.settings["retention"][setting] = "holds.csv"
    notes = [line for line in world.run("check").lines if line.startswith("note legal holds")]
    assert len(notes) == (setting is None)
