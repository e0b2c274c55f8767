"""A call that went out, and that its record no longer asks for since Imaging corrected it."""

import pytest

from tests import fakes
from tests.orders import SECURED, calls, problems, record, renumbering

STRAY = {1: "stray-call"}
FAILED_MARK = "before mark", fakes.refuse("Imaging")


def unsecuring(record_id, keys, to="O", **others):
    return record(record_id, keys, to, SECURED, prior="R", **others)


def corrected(world, first, then, fault=FAILED_MARK):
    world.settings["keywords"]["custom_queries"] = "CLAIMS|Claims Query~POLICY|Policy Query"
    world.queue(first)
    world.faults.add(*fault, times=1)
    world.run("keywords")
    world.queue(then)
    return world.run("keywords")


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (unsecuring(1, "C1"), unsecuring(1, "C2")),
        (unsecuring(1, "C1 C2"), unsecuring(1, "C2")),
        (unsecuring(1, "C1"), unsecuring(1, "C1", group="POLICY")),
        (unsecuring(1, "C1"), record(1, "C1", "Okafor")),
        (unsecuring(1, "C1"), unsecuring(1, "C1", to="T")),
        (renumbering(1, "C1", "C2"), renumbering(1, "C1", "C3")),
    ],
)
def test_it_is_a_problem_until_it_is_dismissed(world, first, then):
    world.settings["keywords"]["count_documents"] = False
    assert "no longer asks" in corrected(world, first, then).stdout
    world.run("keywords").ok()
    assert (world.imaging.marks, problems(world)) == ([1], STRAY)

    assert "C1" in world.run("dismiss", 1, "--reason", "Put right by hand").ok().stdout
    assert world.status()["healthy"]
    world.run("dismiss", 1, "--reason", "Again").failed("already finished")
    for command in ("replay", "verify"):
        world.read(command).ok()


@pytest.mark.parametrize("fault", [fakes.lose_reply, fakes.crash])
def test_a_call_in_doubt_counts_as_having_gone_out(world, fault):
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"), ("after call", fault))
    assert problems(world) == STRAY


def test_a_call_that_was_refused_does_not(world):
    refusal = "before call", fakes.refuse("OnBase")
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"), refusal).ok()
    assert problems(world) == {}


@pytest.mark.parametrize(
    "then",
    [
        unsecuring(1, "C1", to="T"),
        unsecuring(1, "C1 C2"),
        unsecuring(1, "C1/P1", documents=0),
        unsecuring(1, "c1"),
    ],
)
def test_it_is_none_if_the_record_still_asks_for_it_or_replaces_it(world, then):
    corrected(world, unsecuring(1, "C1"), then).ok()
    assert problems(world) == {}


def test_it_ends_if_imaging_corrects_the_record_back(world):
    world.faults.add("before mark", fakes.refuse("Imaging"), times=1)
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"))
    world.queue(unsecuring(1, "C1 C2"))

    world.run("keywords").ok()
    assert problems(world) == {}


@pytest.mark.parametrize(
    ("later", "left"),
    [
        ([record(2, "C1", "R", SECURED)], {}),
        ([record(2, "C1", "R", SECURED, group="POLICY")], STRAY),
        ([renumbering(2, "C1", "C5"), record(3, "C1", "R", SECURED)], STRAY),
    ],
)
def test_it_ends_when_a_later_call_has_the_same_target(world, later, left):
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"))
    world.queue(*later)

    world.run("keywords").ok()
    assert problems(world) == left
    world.read("replay").ok()


def test_dismissing_it_does_not_give_up_the_corrected_change(world):
    world.faults.add("before call", fakes.refuse("OnBase"), "C2", times=1)
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"))
    world.run("dismiss", 1, "--reason", "Secured again by hand").ok()
    assert problems(world) == {1: "call-refused"}

    world.run("keywords").ok()
    assert calls(world) == ["C1=N", "C2=N"]


def test_the_claim_that_it_hit_shows_the_problem(world):
    corrected(world, unsecuring(1, "C1"), unsecuring(1, "C2"))

    [problem] = world.status()["stuck"]
    assert (problem["key"], problem["level"]) == ("claim number C1", "critical")
    standing = world.read("history", "--key", "C1").ok().stdout
    assert "Open problem (record 1" in standing
    assert "C2" not in standing
    assert "Open problem" not in world.read("history", "--key", "C2").ok().stdout
