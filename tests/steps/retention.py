"""Steps about the retention job."""

from datetime import date, datetime

from pytest_bdd import given, then, when

from tests import fakes
from tests.steps.language import items, numbers, phrase
from tests.world import due


@given(**phrase(r"(?P<count>\d+) claims? (is|are) due", count=int))
def _(world, count):
    world.imaging.claims = due(*(f"05{n:06}B" for n in range(1, count + 1)))


@given(**phrase('the claims "(?P<claims>.+)" are due', claims=items))
def _(world, claims):
    world.imaging.claims = due(*claims)


@given(**phrase('the batch size is "(?P<size>.*)"'))
def _(world, size):
    world.settings["retention"]["batch_size"] = size


@given("nobody has set the batch size")
def _(world):
    del world.settings["retention"]["batch_size"]


@given(**phrase('the audit user is "(?P<user>.+)"'))
def _(world, user):
    world.settings["retention"]["audit_user"] = user


@given("Imaging refuses to mark claims")
def _(world):
    world.faults.add("before mark", fakes.refuse("Imaging"))


@when("Imaging forgets its marks")
def _(world):
    world.imaging.retention_marks.clear()


@when(
    **phrase(
        r"an operator resolves the batch as (not archived|document (?P<document>\d+)), "
        'because "(?P<reason>.+)"'
    )
)
def _(world, document, reason):
    [batch] = world.status()["stuck"]
    finding = ("--archived", document) if document else ("--not-archived",)
    world.run("resolve", batch["id"], *finding, "--reason", reason)


@then(**phrase("Imaging is asked for the claims due (today|on (?P<day>.+))"))
def _(world, day):
    if day:
        assert world.imaging.days_asked == [date.fromisoformat(day)]
    else:
        started = datetime.fromisoformat(world.status()["jobs"]["retention"]["last_run"]["started"])
        assert world.imaging.days_asked == [started.astimezone().date()]


@then(**phrase('OnBase archives "(?P<batches>.+)"'))
def _(world, batches):
    assert world.onbase.archives == [items(batch) for batch in batches.split('" and "')]


@then(
    **phrase(
        "OnBase archives batches of (?P<sizes>.+) claims, with every claim once and in order",
        sizes=numbers,
    )
)
def _(world, sizes):
    assert [len(batch) for batch in world.onbase.archives] == sizes
    sent = [number for batch in world.onbase.archives for number in batch]
    assert sent == [claim.number for claim in world.imaging.claims]


@then("nothing is archived")
def _(world):
    assert world.onbase.archives == []


@then(**phrase('the order of work is "(?P<order>.+)"', order=items))
def _(world, order):
    names = {"call": "archive", "mark": "mark"}
    assert [names[step] for step in world.faults.trace if step in names] == order


@then(**phrase("only retention ids? (?P<ids>.+) (is|are) marked", ids=numbers))
def _(world, ids):
    assert world.imaging.retained == ids


@then(**phrase('Imaging records the mark under the user "(?P<user>.+)"'))
def _(world, user):
    assert [by for _, by in world.imaging.retention_marks] == [user]
