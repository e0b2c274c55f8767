"""Steps about what is shown to someone who asks about one key."""

from pytest_bdd import then, when

from tests.steps.language import (
    expect,
    expect_text,
    items,
    phrase,
)


@when(**phrase('the auditor asks about "(?P<key>[^"]+)"'))
def _(world, key):
    world.outcome = world.read("history", "--key", key).ok()


@then(**phrase("the answer opens with:"))
def _(world, datatable):
    opening = world.outcome.lines[1 : world.outcome.lines.index("")]
    expect([line.strip() for line in opening], [line for [line] in datatable])


@then(**phrase('the answer says "(?P<text>.+)"'))
def _(world, text):
    expect_text(world.outcome.stdout, text)


@then(**phrase('the answer does not name "(?P<keys>.+)"', keys=items))
def _(world, keys):
    expect_text(world.outcome.stdout, "No events match", present=False)
    expect([key for key in keys if key in world.outcome.stdout], [])


@then(**phrase('the history of the batch of claim "(?P<claim>.+?)" says "(?P<text>.+)"'))
def _(world, claim, text):
    rows = world.read("history", "--json", "--key", claim).objects
    first = next(row["batch"] for row in rows if row["batch"])
    expect_text(world.read("history", "--batch", first).ok().stdout, text)
