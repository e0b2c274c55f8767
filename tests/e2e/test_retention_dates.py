"""A date that a run began is finished by the next, and none stays open without claims."""

import shlex
from datetime import timedelta

import pytest

from domain.retention.claims import DueClaim
from tests import fakes

DAY_S = 86_400


def today(world):
    return world.clock.now().astimezone().date()


def a_day_later(world, *numbers, days=1):
    """Those claims fall due on the new day."""
    world.clock.error_s += days * DAY_S
    for claim_id, number in enumerate(numbers, start=len(world.imaging.claims) + 1):
        world.imaging.claims.append(DueClaim(claim_id, number, "2019-03-01"))
        world.imaging.due_on[claim_id] = today(world)


def stop_at(world, moment):
    world.faults.add(moment, lambda: setattr(world.shutdown, "requested", True), times=1)


def archived(world):
    return [number for batch in world.onbase.archives for number in batch]


def stuck(world):
    return [(item["kind"], item["id"]) for item in world.status()["stuck"]]


@pytest.fixture
def site(world):
    """Imaging lists by exact date, and the journal's first archive is behind it."""
    world.imaging.lists_exact_date = True
    world.settings["retention"]["batch_size"] = 1
    a_day_later(world, "1B")
    world.run("retention").ok()
    return world


def stopped_after_one_of(world, *numbers):
    a_day_later(world, *numbers)
    stop_at(world, "after call")
    world.run("retention").failed("The next run does the rest")
    return today(world)


@pytest.mark.parametrize("is_exact", [True, False])
def test_the_next_night_finishes_a_date_that_was_stopped(site, is_exact):
    site.imaging.lists_exact_date = is_exact
    stopped_after_one_of(site, "2B", "3B")
    a_day_later(site, "4B")
    assert "would archive 1 claim: 3B" in site.run("retention", "--dry-run").ok().stdout
    assert "2 claims to archive" in site.run("check").stdout
    site.run("retention").ok()
    assert (archived(site), stuck(site)) == (["1B", "2B", "3B", "4B"], [])
    site.read("replay").ok()


@pytest.mark.parametrize(
    ("moment", "fault"),
    [
        ("before probe", fakes.unreachable),
        ("before call", fakes.shut_out),
        ("after probe", fakes.crash),
    ],
)
def test_the_next_night_finishes_a_date_that_failed(site, moment, fault):
    a_day_later(site, "2B")
    site.faults.add(moment, fault, times=1)
    assert site.run("retention").exit_code != 0
    a_day_later(site, "3B")
    site.run("retention").ok()
    assert (archived(site), stuck(site)) == (["1B", "2B", "3B"], [])


def test_the_next_night_finishes_a_date_that_was_stopped_while_it_was_being_listed(site):
    a_day_later(site, "2B", days=2)
    stop_at(site, "after list")
    site.run("retention").failed("The next run does the rest")
    a_day_later(site)
    site.run("retention").ok()
    assert (archived(site), stuck(site)) == (["1B", "2B"], [])
    site.read("replay").ok()


@pytest.mark.parametrize("source", ["error", "status"])
def test_the_brake_counts_a_begun_date_with_today(site, source):
    stopped_after_one_of(site, "2B", "3B", "4B")
    site.settings["retention"]["max_claims"] = 2
    a_day_later(site, "5B")
    commands = [site.run("retention").failed("would archive 3 claims").error]
    assert archived(site) == ["1B", "2B"]

    if source == "status":
        commands = [c for item in site.status()["stuck"] for c in item["commands"]]
    approval = next(command for command in commands if "--approve" in command)
    site.run(*shlex.split(approval.rpartition("onbase-sync ")[2])).ok()
    assert (archived(site), stuck(site)) == (["1B", "2B", "3B", "4B", "5B"], [])


def test_a_begun_date_with_an_unsafe_claim_does_not_hold_up_today(site):
    a_day_later(site, "2*")
    site.run("retention").failed("wildcard")
    a_day_later(site, "3B")
    site.run("retention").failed("wildcard")
    assert archived(site) == ["1B", "3B"]


def test_a_date_that_the_brake_stopped_still_needs_a_person(site):
    a_day_later(site, "2B", "3B")
    site.run("retention", "--approve", 1).failed("the brake")
    a_day_later(site)
    site.run("retention").failed("--catch-up")
    assert archived(site) == ["1B"]


def test_a_run_for_another_date_leaves_a_begun_date_to_the_next_night(site):
    begun = stopped_after_one_of(site, "2B", "3B")
    site.run("retention", "--date", begun - timedelta(days=1)).ok()
    assert (archived(site), stuck(site)) == (["1B", "2B"], [("date", str(begun))])
    a_day_later(site)
    site.run("retention").ok()
    assert (archived(site), stuck(site)) == (["1B", "2B", "3B"], [])


@pytest.mark.parametrize("fate", ["held", "no longer listed", "listed for the later date"])
def test_a_run_for_another_date_completes_one_that_has_nothing_left(site, fate):
    stopped_after_one_of(site, "2B", "3B")
    if fate == "held":
        site.run("legal-hold", "add", "3B", "--reason", "Audit").ok()
    elif fate == "no longer listed":
        site.imaging.claims.pop()
    else:
        site.imaging.lists_exact_date = False
    a_day_later(site)
    site.run("retention", "--date", today(site)).ok()
    assert stuck(site) == []


@pytest.mark.parametrize("is_exact", [True, False])
def test_dates_that_were_begun_under_a_clock_a_year_ahead_are_closed_unsent(site, is_exact):
    site.imaging.lists_exact_date = is_exact
    a_day_later(site, "2B", days=360)
    a_day_later(site, "3B", days=5)
    site.faults.add("before call", fakes.shut_out, times=1)
    assert site.run("retention").exit_code == 5

    site.clock.error_s -= 365 * DAY_S
    assert "dates in the future" in site.run("retention").ok().stdout
    assert (archived(site), stuck(site)) == (["1B"], [])
    site.read("replay").ok()

    a_day_later(site, days=366)
    site.run("retention", "--catch-up").ok()
    assert "3B" in archived(site)
