"""An older record's calls, after newer ones have gone (OPS-013)."""

import pytest

from tests import fakes
from tests.orders import SECURED, calls, move, problems, record, renumbering
from tests.world import change


def refuse(world, *keys):
    for key in keys:
        world.faults.add("before call", fakes.refuse("OnBase"), key)


def keep_going(world):
    outcome = world.run("keywords", "--keep-going")
    world.faults.planned.clear()
    return outcome


def after_newer_ones(world, *newer):
    """Leaves record 1 stuck on a wrong key, for the test to correct."""
    world.settings["keywords"]["custom_queries"] = "CLAIMS|Claims Query~POLICY|Policy Query"
    world.queue(change(1, "WRONG", agency="A9"), *newer)
    refuse(world, "A9")
    keep_going(world)


@pytest.mark.parametrize(
    ("corrected", "newer", "last_event"),
    [
        (record(1, "C1", "Old"), [record(2, "c1", "New", "adjuster")], "Skipped"),
        (record(1, "C1", "Old"), [record(2, "P2", "New")], "Failed"),
        (record(1, "P1", "Old"), [record(2, "C1", "New")], "Failed"),
        (record(1, "P1", "Old"), [record(2, "C1/P2", "New")], "Sent"),
        (record(1, "P1", "Old"), [record(2, "C1/P1", "New"), record(3, "C2/P1", "Old")], "Failed"),
        (record(1, "P1", "Old"), [record(2, "C1/P1", "New"), record(3, "P1", "Last")], "Skipped"),
        (record(1, "C1/P1", "Old"), [move(2, "C1", "P1", "P2"), record(3, "P2", "New")], "Failed"),
        (record(1, "C1", "Old"), [record(2, "C1", "Old", documents=0)], "Sent"),
        (record(1, "C1", "Old"), [renumbering(2, "C1", "C2")], "Failed"),
        (record(1, "C1", "Old", documents=0), [renumbering(2, "C1", "C2")], "Failed"),
        (record(1, "C2", "Old"), [renumbering(2, "C1", "C2")], "Failed"),
        (record(1, "C3", "Old"), [renumbering(2, "C1", "C2")], "Sent"),
        (record(1, "C3", "Old"), [record(2, "P1", "C2", "CLAIM NUMBER")], "Failed"),
        (record(1, "C1", "Old"), [renumbering(2, "C2", "C1"), record(3, "C1", "New")], "Failed"),
        (record(1, "C1", "Old"), [record(2, "C1", "New"), renumbering(3, "C1", "C2")], "Skipped"),
        (renumbering(1, "C1", "C2"), [record(2, "C2", "New")], "Failed"),
        (renumbering(1, "C1", "C2"), [record(2, "C2", "New", documents=0)], "Failed"),
        (renumbering(1, "C1", "C2"), [record(2, "C1", "New")], "Failed"),
        (renumbering(1, "C1", "C2"), [renumbering(2, "C1", "C2", group="POLICY")], "Sent"),
    ],
)
def test_what_becomes_of_a_corrected_record(world, corrected, newer, last_event):
    after_newer_ones(world, *newer)
    world.queue(corrected)
    promised = world.run("keywords", "--dry-run").stdout.count("Would ask")
    world.run("keywords")

    assert [e for e in world.events("--record", 1) if e != "Processed"][-1] == last_event
    assert promised == (last_event == "Sent")
    assert problems(world) == ({1: "newer-value"} if last_event == "Failed" else {})


@pytest.mark.parametrize("clock_error_s", [-120, 120])
def test_the_clock_plays_no_part(world, clock_error_s):
    after_newer_ones(world)
    world.clock.error_s = clock_error_s
    after_newer_ones(world, record(2, "C1", "New"))
    world.queue(record(1, "C1", "Old"))

    world.run("keywords").ok()
    assert calls(world) == ["C1=NEW"]


@pytest.mark.parametrize(("key", "exit_code"), [("C1", 0), ("C2", 5), ("P1", 5)])
def test_a_dismissed_change_may_have_been_set_by_hand(world, key, exit_code):
    refuse(world, "C2")
    after_newer_ones(world, record(2, "C1 C2", "New"))
    world.run("dismiss", 2, "--reason", "Set by hand").ok()
    world.queue(record(1, key, "Old"))

    assert world.run("keywords").exit_code == exit_code
    assert calls(world) == ["C1=NEW"]


def test_a_newer_call_counts_if_it_may_have_arrived(world):
    world.faults.add("after call", fakes.lose_reply, "C1")
    after_newer_ones(world, record(2, "C1", "New"))
    world.queue(record(1, "C1", "Old"))

    world.run("keywords").ok()
    assert calls(world) == ["C1=NEW", "C1=NEW"]


def test_a_newer_call_that_was_refused_does_not_count(world):
    refuse(world, "C1")
    after_newer_ones(world, record(2, "C1", "New"))
    world.queue(record(1, "C1", "Old"))

    world.run("keywords").ok()
    assert calls(world) == ["C1=OLD", "C1=NEW"]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (record(1, "C1", "Old"), record(2, "C1", "New")),
        (record(1, "C1", "Old"), record(2, "P1", "New")),
        (record(1, "C1", "Old"), renumbering(2, "C1", "C2")),
        (renumbering(1, "C1", "C2"), record(2, "C2", "New")),
        (renumbering(1, "C1", "C2"), record(2, "C3", "New")),
    ],
)
def test_a_record_that_is_listed_again_repeats_no_call_that_could_do_harm(world, older, newer):
    world.queue(older, newer)
    world.run("keywords").ok()
    world.queue(older)

    world.run("keywords").ok()
    assert len(calls(world)) == 2
    assert world.events("--record", 1)[-2:] == ["Skipped", "Processed"]
    world.read("replay").ok()


def test_a_value_that_its_own_record_has_since_overwritten_is_no_repeat(world):
    for value in ("First", "Second"):
        world.faults.add("before mark", fakes.refuse("Imaging"), 1)
        world.queue(record(1, "C1", value), record(2, "P1", "Second"))
        keep_going(world)
    world.queue(record(1, "C1", "First"))

    world.run("keywords").failed("could overwrite the newer ADJUSTER that record 2 sent")


def test_a_late_call_by_a_renumbered_claim_is_told_the_new_number(world):
    world.queue(renumbering(2, "C1", "C2"))
    world.run("keywords").ok()
    world.queue(record(1, "C1", "Old"))

    error = world.run("keywords").failed("could find other documents than it was meant for").error
    assert "gives its documents claim number C2" in error
    assert "restarted its ids" in error


def test_a_new_id_is_not_late_while_the_newer_record_is_unfinished(world):
    world.queue(record(2, "C1", "New"))
    world.faults.add("before mark", fakes.refuse("Imaging"), times=1)
    world.run("keywords")
    world.queue(record(1, "C1", "Old"))

    assert "would send 0 calls and mark 2 records" in world.run("keywords", "--dry-run").stdout
    world.run("keywords").ok()
    assert (calls(world), world.imaging.marks) == (["C1=NEW"], [1, 2])


@pytest.mark.parametrize("prior", ["Lee", "New"])
def test_an_id_whose_mark_imaging_rejected_is_late_if_it_returns(world, prior):
    world.queue(record(1, "C1", "Old"))
    world.faults.add("before mark", fakes.refuse("Imaging"), times=1)
    world.run("keywords")
    del world.imaging.records[1]
    world.queue(record(2, "C1", "New"))
    world.run("keywords")
    world.queue(record(1, "C1", "Old", prior=prior))

    world.run("keywords").failed("Imaging may have restarted its ids")
    world.run("resend", "--record", 1, 2, "--reason", "Try").failed("may have restarted its ids")


def test_a_stuck_record_that_misses_one_listing_keeps_its_place(world):
    world.queue(record(1, "C1", "Old"), record(2, "C1", "New"))
    world.faults.add("before call", fakes.refuse("OnBase"), times=1)
    world.run("keywords")
    older = world.imaging.records.pop(1)
    world.run("keywords")
    world.queue(older)

    world.run("keywords").ok()
    assert (calls(world), problems(world)) == (["C1=NEW"], {})


@pytest.mark.parametrize("is_one_listing", [True, False])
def test_a_count_of_0_is_not_believed_for_a_key_that_an_earlier_record_gives(world, is_one_listing):
    world.documents.add(2, claim="C1")
    world.queue(renumbering(1, "C1", "C2"))
    if not is_one_listing:  # OnBase may not have applied the renumbering yet
        world.run("keywords").ok()
    world.queue(record(2, "C2 C3", "R", SECURED, documents=0))

    assert 'to "Y"' in world.run("keywords", "--dry-run").ok().stdout
    world.run("keywords").ok()
    assert calls(world) == ["C1=C2", "C2=Y"]
    assert world.documents.shown("C2", SECURED) == ["Y", "Y"]
    world.read("replay").ok()


def test_a_count_of_0_is_believed_for_a_key_that_only_a_later_record_gives(world):
    world.queue(record(1, "C2", "Old", documents=0), renumbering(2, "C1", "C2"))

    world.run("keywords").ok()
    assert calls(world) == ["C1=C2"]


def test_the_problem_of_a_key_change_names_the_newer_records_by_either_key(world):
    newer = record(2, "C1", "New"), record(3, "C2", "New", documents=0), record(4, "C3", "New")
    after_newer_ones(world, *newer)
    world.queue(renumbering(1, "C1", "C2"))
    world.run("keywords")

    [problem] = [item for item in world.status()["stuck"] if item["kind"] == "record"]
    assert "records 2 and 3" in problem["advice"]
