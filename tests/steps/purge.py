"""Steps about purging."""

from datetime import timedelta

from pytest_bdd import given, then, when

from tests.steps.language import (
    expect,
    items,
    phrase,
)

DAY_S = 86_400
DAYS = {"two years": 730, "a month": 30}


def purge(world, *options, days_back=730):
    before = (world.clock.now() - timedelta(days=days_back)).date()
    return world.run("purge", "--before", before, "--reason", "Retention schedule", *options)


def bytes_on_disk(world):
    """Of every file that SQLite or the jobs keep for the journal."""
    return b"".join(file.read_bytes() for file in world.folder.glob(f"*{world.journal.name}*"))


@given("it is three years ago")
def _(world):
    world.clock.skipped_s -= 3 * 365 * DAY_S


@given("three years have passed")
def _(world):
    world.clock.skipped_s += 3 * 365 * DAY_S


@given("the operator has purged what ended more than two years ago")
def _(world):
    purge(world).ok()


@when(**phrase("the operator purges what ended more than (?P<days>.+) ago", days=DAYS.get))
def _(world, days):
    purge(world, days_back=days)


@then(**phrase('the journal holds nothing about "(?P<claims>.+)"', claims=items))
def _(world, claims):
    world.outcome.ok()
    expect([claim for claim in claims if claim.encode() in bytes_on_disk(world)], [])
