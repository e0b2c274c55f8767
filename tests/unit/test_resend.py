"""A resend never leaves documents with an older value than they had (OPS-015)."""

import shlex

import pytest

from tests import fakes
from tests.orders import SECURED, calls, move, problems, record, renumbering
from tests.world import change


def sent_once(world, *records, then_query="Claims Query"):
    world.queue(*records)
    world.run("keywords").ok()
    world.settings["keywords"]["custom_queries"] = f"CLAIMS|{then_query}"


def resend(world, *arguments):
    """Returns the outcome, and the calls that it made."""
    before = len(world.instructions)
    outcome = world.run("resend", "--reason", "Mend", "--record", *arguments)
    return outcome, calls(world)[before:]


OLD, NEW = record(1, "C1", "Old"), record(2, "C1", "New")
BY_POLICY = record(2, "P1", "New")


@pytest.mark.parametrize(
    ("records", "query", "asked", "made", "left_out"),
    [
        ([OLD, NEW], "Claims Query", [1], [], []),
        ([OLD, NEW], "Claims Query", [1, 2], ["C1=NEW"], []),
        ([OLD, NEW], "Other", [1], [], [1]),
        ([OLD, NEW], "Other", [1, 2], ["C1=NEW"], []),
        ([OLD, BY_POLICY], "Claims Query", [1], [], [1]),
        ([OLD, BY_POLICY], "Claims Query", [1, 2], ["C1=OLD", "P1=NEW"], []),
        ([OLD, BY_POLICY, record(3, "C2", "Last")], "Claims Query", [1, 2], [], [1, 2]),
        ([OLD, BY_POLICY, record(3, "P2", "Last")], "Claims Query", [1, 3], ["P2=LAST"], [1]),
        ([OLD, record(2, "C1 C2", "New"), record(3, "C2", "Last")], "Other", [1, 2], [], [1, 2]),
        ([OLD, record(2, "C1", "New", documents=0)], "Claims Query", [1], [], [1]),
        ([OLD, renumbering(2, "C1", "C2")], "Claims Query", [1, 2], [], [1, 2]),
        ([OLD, renumbering(2, "C2", "C1")], "Other", [1, 2], [], [1, 2]),
        ([OLD, BY_POLICY, move(3, "C1", "P1", "P2")], "Claims Query", [1, 2, 3], [], [1, 2, 3]),
        ([renumbering(1, "C1", "C2"), record(2, "C2", "New")], "Other", [1, 2], ["C2=NEW"], [1]),
    ],
)
def test_what_goes_and_what_is_left_out(world, records, query, asked, made, left_out):
    sent_once(world, *records, then_query=query)

    preview, _ = resend(world, *asked, "--dry-run")
    outcome, calls_made = resend(world, *asked)

    assert calls_made == made
    assert preview.stdout.count("Would ask") == len(made)
    for each in (preview, outcome):
        assert each.exit_code == (5 if left_out else 0)
        assert [i for i in asked if f"record {i} is left out" in each.stderr] == left_out
    assert [i for i in asked if "Reopened" not in world.events("--record", i)] == left_out
    assert problems(world) == {}
    world.read("replay").ok()


def test_a_resend_over_a_change_and_its_renumbering_holds_nothing_afterwards(world):
    sent_once(world, OLD, renumbering(2, "C1", "C2"), record(3, "C3", "Other"))
    run = world.status()["jobs"]["keywords"]["last_run"]["run"]

    assert world.run("resend", "--run", run, "--reason", "To be sure").exit_code == 5
    world.queue(record(4, "C2", "R", SECURED))
    world.run("keywords").ok()

    assert calls(world)[3:] == ["C3=OTHER", "C2=Y"]
    assert world.status()["healthy"]


def test_a_record_that_a_newer_call_stopped_goes_by_the_command_that_status_gives(world):
    world.queue(change(1, "WRONG", claim="C9"), BY_POLICY, record(3, "C2/P1", "Last"))
    world.faults.add("before call", fakes.refuse("OnBase"), "C9")
    world.run("keywords", "--keep-going")
    world.queue(record(1, "C1/P1", "Old"))
    world.run("keywords").failed("could overwrite")

    [problem] = [item for item in world.status()["stuck"] if item["kind"] == "record"]
    assert problem["commands"][0].startswith("onbase-sync resend --record 1 2 3 ")
    world.run(*shlex.split(problem["commands"][0])[1:-1], "In order").ok()
    world.run("keywords").ok()

    assert calls(world)[2:] == ["C1=OLD", "P1=NEW", "C2=LAST"]
    assert world.imaging.marks == [2, 3, 1]
    assert world.status()["healthy"]
    for command in ("replay", "verify"):
        world.read(command).ok()
    world.read("report", "--output", world.folder / "report.xlsx").ok()


def test_a_newer_record_that_was_corrected_does_not_follow_on_its_old_claim(world):
    world.queue(OLD, record(2, "C1 C9", "New"))
    world.faults.add("before call", fakes.refuse("OnBase"), "C9")
    world.run("keywords")
    world.queue(record(2, "C5", "New"))
    world.run("keywords")
    world.settings["keywords"]["custom_queries"] = "CLAIMS|Other"

    outcome, made = resend(world, 1, 2)
    assert ("record 1 is left out" in outcome.stderr, made) == (True, ["C5=NEW"])


@pytest.mark.parametrize("ends_it", ["stop", "crash"])
def test_a_resend_that_is_cut_off_is_a_problem_and_can_be_given_again(world, ends_it):
    sent_once(world, OLD, BY_POLICY)
    stop = {"stop": lambda: setattr(world.shutdown, "requested", True), "crash": fakes.crash}
    world.faults.add("after call", stop[ends_it], times=1)
    resend(world, 1, 2)
    assert problems(world)[2] == "resend-cut-off"

    assert resend(world, 1, 2)[1] == ["C1=OLD", "P1=NEW"]
    assert problems(world) == {}


def test_a_renumbering_that_is_queued_meanwhile_follows_the_rest_of_a_resend(world):
    sent_once(world, OLD)
    world.faults.add("before call", fakes.refuse("OnBase"), times=1)
    resend(world, 1)
    world.queue(renumbering(2, "C1", "C2"))

    world.run("keywords").ok()
    assert calls(world) == ["C1=OLD", "C1=OLD", "C1=C2"]


def test_another_change_under_the_id_waits_for_the_rest_of_a_resend(world):
    sent_once(world, OLD, BY_POLICY)
    world.faults.add("after call", lambda: setattr(world.shutdown, "requested", True), times=1)
    resend(world, 1, 2)
    world.queue(record(2, "C8", "Patel"))

    assert "Another change under id 2 waits" in world.run("keywords").stdout
    world.run("keywords").ok()
    assert calls(world)[2:] == ["C1=OLD", "P1=NEW", "C8=PATEL"]


@pytest.mark.parametrize(
    ("other", "queries", "cause"),
    [
        (9, "CLAIMS|Claims Query", "cannot resend record 9: the journal has never seen it"),
        (1, "POLICY|Policy Query", "is not in keywords.custom_queries"),
    ],
)
def test_a_mistyped_id_or_setting_stops_them_all(world, other, queries, cause):
    sent_once(world, OLD)
    world.settings["keywords"]["custom_queries"] = queries

    resend(world, 1, other)[0].failed(cause)
    assert "Reopened" not in world.events()


def test_it_does_not_run_beside_the_keyword_job(world):
    sent_once(world, OLD)
    with world.store.lock("keywords"):
        assert resend(world, 1)[0].exit_code == 3


def test_a_resend_that_is_at_work_is_not_stuck(world):
    sent_once(world, change(1), change(2))
    seen = []
    world.faults.add("before call", lambda: seen.append(world.status()["healthy"]), times=1)

    resend(world, 1, 2)[0].ok()
    assert seen == [True]


def test_no_advice_is_to_resend_a_change_that_was_dismissed(world):
    world.queue(OLD, BY_POLICY)
    world.faults.add("before call", fakes.refuse("OnBase"), "P1", times=1)
    world.run("keywords")
    world.run("dismiss", 2, "--reason", "A wrong value").ok()
    world.run("keywords").ok()

    assert "--record" not in resend(world, 1)[0].failed("set the keyword by hand").error
