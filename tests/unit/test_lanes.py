"""What overlaps and what never does. A fake holds each reply until the overlap has happened."""

import threading
from itertools import pairwise
from time import perf_counter
from types import SimpleNamespace

import pytest

from tests import fakes
from tests.world import change

PATIENCE_S = 20  # only ever used up by a test that is failing


def asynchronously(world, *records, **settings):
    world.settings["keywords"] |= {"asynchronous": True, **settings}
    world.queue(*records)


def hold(world, point, about, until):
    def wait():
        assert until.wait(PATIENCE_S)

    world.faults.add(point, wait, about)


def signal_at(world, point, about):
    event = threading.Event()
    world.faults.add(point, event.set, about)
    return event


def most_at_once(updates):
    return max(sum(u.arrived <= at.arrived < u.answered for u in updates) for at in updates)


def test_replies_out_of_order_leave_the_marks_and_the_log_in_order(world):
    asynchronously(world, *map(change, (1, 2, 3)))
    hold(world, "after call", "7000001A", until=signal_at(world, "after call", "7000003A"))

    lines = world.run("keywords").ok().lines

    assert world.imaging.marks == [1, 2, 3]
    kept = [line for line in lines if line.startswith(("image_keyword_sync", "Update:"))]
    assert [line.split()[-1] if "ID" in line else line.split()[3] for line in kept] == [
        "1", "7000001A,", "2", "7000002A,", "3", "7000003A,",
    ]  # fmt: skip


def test_no_more_calls_overlap_than_allowed(world):
    asynchronously(world, *map(change, range(1, 10)), max_in_flight=3)
    together = threading.Barrier(3, timeout=PATIENCE_S)
    world.faults.add("after call", together.wait)

    world.run("keywords").ok()

    assert most_at_once(world.onbase.updates) == 3


def test_conflicting_calls_never_overlap(world):
    asynchronously(world, *(change(n, claim="7000001A") for n in range(1, 6)))
    world.faults.add("after call", lambda: threading.Event().wait(0.005))

    world.run("keywords").ok()

    assert most_at_once(world.onbase.updates) == 1


def test_sends_run_sixteen_records_ahead_of_the_marks_and_no_further(world):
    world.queue(*map(change, range(1, 31)))
    hold(world, "before mark", 1, until=signal_at(world, "after call", "7000016A"))
    world.faults.add("before mark", lambda: threading.Event().wait(0.05), 1)

    world.run("keywords").ok()

    work = [step for step in world.faults.trace if step in ("call", "mark")]
    assert work.index("mark") == 16


def test_a_failure_stops_new_sends_and_what_was_settled_is_still_marked(world):
    asynchronously(world, change(1), change(2), change(3, claim="7000001A"), change(4))
    hold(world, "before call", "7000001A", until=signal_at(world, "after call", "7000002A"))
    world.faults.add("before call", fakes.refuse("OnBase"), "7000001A")

    world.run("keywords").failed("record 1: OnBase said no")

    assert world.imaging.marks == [2]
    assert world.events("--record", 3) == world.events("--record", 4) == ["Listed"]


def test_a_failed_mark_keeps_a_conflicting_record_unmarked_although_it_was_sent(world):
    world.queue(change(1), change(2, claim="7000001A", to="Patel"), change(3))
    hold(world, "before mark", 1, until=signal_at(world, "after call", "7000003A"))
    world.faults.add("before mark", fakes.refuse("Imaging"), 1)

    world.run("keywords", "--keep-going").failed("record 1: Imaging said no")

    assert world.imaging.marks == [3]
    assert world.events("--record", 2) == ["Listed", "Decided", "Attempted", "Sent"]


def test_five_failed_marks_in_a_row_are_an_outage(world):
    world.queue(*map(change, range(1, 41)))
    world.faults.add("before mark", fakes.shut_out)

    outcome = world.run("keywords", "--keep-going")

    assert "Imaging failed 5 times in a row" in outcome.stderr
    assert world.events("--record", 40) == ["Listed"]


def test_marks_that_imaging_rejects_are_no_outage(world):
    world.queue(*map(change, range(1, 41)))
    world.faults.add("before mark", fakes.refuse("Imaging"), times=30)

    world.run("keywords", "--keep-going")

    assert world.imaging.marks == list(range(31, 41))


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_pause_holds_although_the_adapter_ignores_the_pace(world, asynchronous):
    world.settings["keywords"] |= {"asynchronous": asynchronous, "sleep_ms": 40}
    world.queue(*map(change, (1, 2, 3)))
    arrivals = []
    heedless = SimpleNamespace(
        prepare=lambda _: lambda _: arrivals.append(perf_counter()), probe=list
    )
    world.onbase.keyword_service = lambda **_: heedless

    world.run("keywords").ok()

    assert [later - earlier >= 0.04 for earlier, later in pairwise(arrivals)] == [True, True]
