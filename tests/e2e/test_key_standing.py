"""How a key stands, and the other filters, on both stores and on a journal not yet upgraded."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.console import paging
from domain.keywords.records import Keys, KeywordUpdate
from tests import fakes
from tests.doctor import sql
from tests.fake_documents import read_back_settings
from tests.pages import pages
from tests.world import World, change, due, renumbering

CLAIM = "7000001A"
GOLDEN = Path(__file__).parents[1] / "golden" / "format-1.db"


def standing(world, key=CLAIM, *options):
    lines = world.read("history", "--key", key, *options).ok().lines
    return [line.strip() for line in lines[1 : lines.index("")]]


def fate(world):
    line = next(line for line in standing(world) if line.startswith("ADJUSTER"))
    return line.partition("), ")[2]


@pytest.mark.parametrize(
    ("point", "trouble", "expected"),
    [
        ("before call", fakes.refuse("OnBase"), "not sent: OnBase refused the call."),
        ("after call", fakes.lose_reply, "in doubt: OnBase may or may not have received the call."),
        ("after call", fakes.crash, "in doubt: OnBase may or may not have received the call."),
        ("before mark", fakes.refuse("Imaging"), "accepted by OnBase, and not read back."),
    ],
)
def test_the_fate_of_a_call(world, point, trouble, expected):
    world.queue(change(1))
    world.faults.add(point, trouble)
    world.run("keywords")
    assert fate(world) == expected


def test_a_doubt_outlasts_a_refusal_and_a_dismissal(world):
    world.queue(change(1))
    for point, trouble in (("after call", fakes.lose_reply), ("before call", fakes.refuse("It"))):
        world.faults.add(point, trouble)
        world.run("keywords")
    world.run("dismiss", 1, "--reason", "Set by hand").ok()
    world.run("keywords").ok()
    assert fate(world).startswith("in doubt")


def test_a_change_that_was_never_sent_says_why(world):
    world.queue(change(1, dtg="LEGAL"), change(2, to="Patel", claim=CLAIM), change(3))
    world.run("keywords")
    assert fate(world) == "not sent yet: it waits for its turn."
    world.run("keywords", "--keep-going")
    assert fate(world) == "not sent yet: it is held behind record 1."
    del world.imaging.records[2]
    world.run("keywords")
    assert fate(world) == "not sent: Imaging withdrew the record."
    world.run("dismiss", 2, "--reason", "Gone").ok()
    assert fate(world) == "not sent: an operator dismissed the record."


def test_only_a_confirmed_call_is_called_applied(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.documents.lose(CLAIM)
    world.run("keywords").ok()
    world.run("confirm")
    assert fate(world).startswith("accepted by OnBase, but lost")
    world.run("resend", "--record", 1, "--reason", "Lost").ok()
    assert fate(world) == "accepted by OnBase, and not read back."
    world.run("confirm").ok()
    assert fate(world).startswith("applied")


def lose_and_find(world, record):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(record)
    world.documents.lose(CLAIM)
    world.run("keywords").ok()
    world.run("confirm")


@pytest.mark.parametrize("trigger", [Keys(person="42"), Keys(policy="42"), Keys(agency="42")])
def test_a_change_that_is_made_claim_by_claim_shows_what_read_back_found(world, trigger):
    updates = tuple(KeywordUpdate(Keys(claim=claim), 2) for claim in (CLAIM, "7000002A"))
    lose_and_find(world, replace(change(1), keys=trigger, updates=updates))
    problem, keyword = standing(world, "42")
    assert problem.startswith("Open problem (record 1, ADJUSTER)")
    assert "for 2 claim numbers: 1 accepted by OnBase, but lost" in keyword
    assert "1 applied" in keyword
    assert CLAIM not in world.read("history", "--key", "42").stdout


def test_a_lost_call_still_reads_as_lost_once_it_is_given_up(world):
    lose_and_find(world, change(1))
    world.run("waive", 1, "--reason", "Not needed").ok()
    assert fate(world).endswith(
        "lost: the documents did not show it, and an operator then waived it."
    )
    report = world.read("report", "--output", world.folder / "r.xlsx").ok()
    assert "1 accepted by OnBase: 1 lost and waived" in report.stdout


def test_a_dismissed_renumbering_is_not_stated_as_done(world):
    world.queue(renumbering(1, CLAIM, "7000055A"))
    world.faults.add("before call", fakes.refuse("OnBase"))
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "Done by hand").ok()
    _, heading, keyword, *_ = standing(world)
    assert heading == f"Until {CLAIM} was renumbered to 7000055A in Imaging (record 1):"
    assert keyword.endswith("OnBase refused the call, and an operator dismissed the record.")


def test_a_hold_that_came_too_late_is_said_even_once_it_is_acknowledged(world):
    world.imaging.claims = due(CLAIM)
    world.run("retention").ok()
    world.run("legal-hold", "add", CLAIM, "--reason", "Suit")
    world.run("legal-hold", "acknowledge", CLAIM, "--reason", "Counsel knows").ok()
    assert standing(world)[-1].endswith("The hold came too late.")
    report = world.read("report", "--output", world.folder / "r.xlsx").ok()
    assert "A hold came too late for 1 claim sent in the period" in report.stdout


def test_a_record_id_that_goes_to_another_claim_leaves_this_one(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    world.queue(change(1, claim="7000009A"))
    world.run("keywords").ok()
    assert world.events("--key", CLAIM) == ["Listed", "Failed"]
    assert fate(world) == "not sent: Imaging put another change in its place."
    assert world.events("--key", "7000009A")[-2:] == ["Sent", "Processed"]


def test_each_doc_type_group_has_its_own_last_value(world):
    world.settings["keywords"]["custom_queries"] += "~LEGAL|Legal Query"
    world.queue(change(1), change(2, claim=CLAIM, dtg="LEGAL", to=""))
    world.run("keywords").ok()
    assert [line.partition(" (record")[0] for line in standing(world)[:2]] == [
        'ADJUSTER (CLAIMS): "OKAFOR"',
        "ADJUSTER (LEGAL): no value",
    ]


def test_a_hold_in_another_spelling_is_found(tmp_path, journal):
    world = World(tmp_path, journal)
    world.imaging.claims = due("05000004B", "05000005B")
    world.run("legal-hold", "add", "5000004-b", "--reason", "Ortiz").ok()
    world.run("retention", "--approve", 9).ok()
    kept, held = standing(world, "05000004B")[1:]
    assert kept.startswith("Retention: never archived: a legal hold kept it")
    assert held.startswith("Retention: under a legal hold on 5000004-B since")
    assert world.events("--key", "05000004B") == ["Placed", "Excluded"]


def test_how_a_key_stood_at_an_earlier_time(world):
    world.queue(change(1))
    world.run("keywords").ok()
    then = world.read("history", "--json").objects[-1]["time"]
    world.queue(change(2, claim=CLAIM, to="Nguyen"))
    world.run("keywords").ok()
    assert standing(world, CLAIM, "--until", then)[0].startswith('ADJUSTER: "OKAFOR" (record 1)')


def test_by_keyword_and_by_outcome(tmp_path, journal):
    world = World(tmp_path, journal)
    world.queue(change(1), change(2, "STATUS"), change(3, "STATUS", documents=0), change(4))
    world.faults.add("before mark", fakes.refuse("Imaging"), 4)
    world.run("keywords")

    def found(*filters):
        rows = world.read("history", "--json", *filters).ok().objects
        return sorted((row["record"], row["event"], row["key"], row["keyword"]) for row in rows)

    assert {row[0] for row in found("--keyword", " status")} == {2, 3}
    assert len(found("--keyword", "STATUS")) == 9
    assert found("--outcome", "Failed") == [(4, "Failed", "7000004A", "ADJUSTER")]
    assert found("--outcome", "sent", "--keyword", "STATUS") == [(2, "Sent", "7000002A", "STATUS")]
    assert found("--outcome", "processed", "--key", CLAIM) == [(1, "Processed", CLAIM, "ADJUSTER")]
    assert world.events("--outcome", "any-failure") == ["Failed", "Finished"]
    world.read("history", "--outcome", "lucky").failed("is not one of: sent, skipped", 1)
    world.read("history", "--keyword", " ").failed("blank", 1)


def test_a_run_that_never_finished_is_running_only_while_it_holds_its_lock(world):
    world.faults.add("after clear", fakes.crash, times=1)
    world.run("keywords")
    world.run("retention").ok()
    started, asked = world.read("history").lines[:2]
    assert "The run was interrupted: it never finished" in started
    assert "No answer is recorded" in asked
    seen = []
    world.faults.add("before list", lambda: seen.extend(world.read("history").lines))
    world.run("keywords").ok()
    starts = [line for line in seen if "started keywords" in line]
    assert ["The run is running." in line for line in starts] == [False, True]


def test_format_1_answers_as_its_upgrade_does(tmp_path):
    """Its own index lacks a claim's new number."""
    world = World(tmp_path, Path(shutil.copy(GOLDEN, tmp_path)))
    rename = "replace(replace(state, '\"ADJUSTER\"', '\"CLAIM NUMBER\"'), 'Okafor', '8000001C')"
    sql(world.journal, f"UPDATE stored_events SET state = CAST({rename} AS BLOB)")

    def answers():
        rules = pages(world, *(f"rules/{r}" for r in ("BR-OBKS-004", "DEP-009")))
        events = [page.partition('<div id="events">')[2] for page in rules]
        return [world.read("history", "--key", "8000001c").ok().stdout, *events]

    before = answers()
    assert before[0].startswith("How claim number 8000001C stands")
    assert all("<td" in events for events in before[1:])
    with world.store.write() as journal:
        journal.upgrade("upgrade", [])
    assert answers() == before


def test_a_key_that_no_address_can_hold_is_shown_unlinked(world):
    world.queue(change(1, claim="70\ud800A"))
    world.run("keywords")
    [timeline] = pages(world, "record/1")
    assert r"<span>70\ud800A</span>" in timeline


def test_a_search_by_keyword_that_pauses_says_so_and_goes_on(world, monkeypatch):
    monkeypatch.setattr(paging, "_MOST_READ", 1)
    world.queue(*map(change, range(1, 120)), change(120, "STATUS"))
    world.run("keywords", "--limit", 1).ok()
    first, rest = pages(world, "search?keyword=STATUS", "search?keyword=STATUS&after=101")
    assert ("So far the search has reached" in first, "No events match" in first) == (True, False)
    assert 'href="?keyword=STATUS&after=101#events"' in first
    assert "record 120" in rest


def test_a_hold_in_another_spelling_finds_the_archive_that_it_came_too_late_for(world):
    world.imaging.claims = due("05000004B")
    world.run("retention").ok()
    world.run("legal-hold", "add", "5000004B", "--reason", "Ortiz")
    problem, _, sent, held = standing(world, "5000004B")
    assert problem.endswith("under a legal hold, and had already been sent for deletion.")
    assert sent.startswith("Retention: as 05000004B, sent for deletion as document 5001")
    assert held.startswith("Retention: under a legal hold since")


def test_a_number_that_was_used_again_does_not_show_the_earlier_claims_values_as_its_own(world):
    for record in change(1), renumbering(2, CLAIM, "8C"), change(3, "UNIT", "North", claim=CLAIM):
        world.queue(record)
        world.run("keywords").ok()
    assert [line.partition(" (record")[0] for line in standing(world)[1:-1]] == [
        "Until 7000001A was renumbered to 8C",
        'ADJUSTER: "OKAFOR"',
        'CLAIM NUMBER: "8C"',
        "Since 7000001A was renumbered to 8C",
        'UNIT: "NORTH"',
    ]
    assert "OKAFOR" not in " ".join(standing(world, "8C"))


def test_the_standing_leads_with_the_newer_record_though_the_older_came_last(world):
    world.queue(
        change(1, to="Old", claim="7000009A", dtg="LEGAL"), change(2, to="New", claim=CLAIM)
    )
    world.run("keywords", "--keep-going")
    world.queue(change(1, to="Old", claim=CLAIM))
    world.run("keywords").ok()
    assert (
        standing(world)[0] == 'ADJUSTER: "NEW" (record 2), accepted by OnBase, and not read back.'
    )


def test_a_resend_that_was_refused_does_not_read_as_accepted(world):
    world.queue(change(1))
    world.run("keywords").ok()
    world.faults.add("before call", fakes.refuse("OnBase"))
    world.run("resend", "--record", 1, "--reason", "Wrong query")
    assert fate(world).startswith("not sent again: OnBase refused the call. The first time, it was")


def test_part_of_a_keywords_name_is_not_taken_for_no_change(world):
    world.queue(change(1, "CLAIM SECURED FLAG", "R"))
    world.run("keywords").ok()
    assert standing(world, CLAIM, "--keyword", "secured")[0] == (
        'Keywords: none is named "secured". Give one of these in full: CLAIM SECURED FLAG.'
    )


def test_another_key_that_looks_like_part_of_a_date_hides_nothing(world):
    world.queue(change(1, agency="14"), change(2, "LOSS DATE", "2026-03-14", claim=CLAIM))
    world.run("keywords").ok()
    assert standing(world)[0].startswith('LOSS DATE: "2026-03-14"')


def test_a_batch_that_a_kill_left_in_doubt_says_why_and_is_found_as_such(world):
    world.imaging.claims = due("05000001B", "05000002B")
    world.settings["retention"]["batch_size"] = 1
    world.faults.add("after call", fakes.crash, "05000002B")
    world.run("retention")
    for outcome in ("in-doubt", "any-failure"):
        [row] = world.read("history", "--json", "--outcome", outcome).ok().objects
        assert "The run ended during the call" in row["description"]
    [problem] = [each for each in world.status()["stuck"] if each["kind"] == "batch"]
    assert (problem["id"], "The run ended during the call" in problem["cause"]) == (
        row["batch"],
        True,
    )


def test_how_things_stood_includes_open_work_with_no_event_in_the_period(world):
    world.queue(change(1), change(2, dtg="LEGAL"))
    world.run("keywords")
    lines = world.read("history", "--since", "2999-01-01", "--until", "2999-01-31").ok().lines
    assert [line.partition(" (")[0] for line in lines[2:]] == [
        "As things stood at the end of 2999-01-31:",
        "  record 2: failed",
    ]
