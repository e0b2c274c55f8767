"""Steps about the retention job."""

import re
import shlex
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from pytest_bdd import given, then, when

from adapters.wiring.journal import store_at
from domain.journal.run import Identity, Job, Run
from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from tests import fakes
from tests.steps import unstated
from tests.steps.language import (
    expect,
    expect_among,
    items,
    numbers,
    phrase,
)


@given(**phrase(r"(?P<count>\d+) claims? (is|are) due", count=int))
def _(world, count):
    world.imaging.claims = []
    add_made_up_claims(world, count)


@given(**phrase('the claims? "(?P<claims>.+)" (is|are) due', claims=items))
@when(**phrase('Imaging corrects the claims? to "(?P<claims>.+)"', claims=items))
def _(world, claims):
    """Their retention ids are 1, 2 and so on. They replace any claims that were due."""
    world.imaging.claims = []
    add_claims(world, claims)


def add_claims(world, claim_numbers, day=None):
    imaging = world.imaging
    for claim_id, number in enumerate(claim_numbers, start=len(imaging.claims) + 1):
        imaging.claims.append(DueClaim(claim_id, number, unstated.CLOSE_DATE))
        if day:
            imaging.due_on[claim_id] = day


def add_made_up_claims(world, count):
    add_claims(world, [unstated.claim(len(world.imaging.claims) + n) for n in range(count)])


@given(**phrase(r"(?P<count>\d+) more claims? (is|are) due", count=int))
def _(world, count):
    add_made_up_claims(world, count)


@given(**phrase('1 more claim is due, numbered "(?P<number>.+)"'))
def _(world, number):
    add_claims(world, [number])


@given(
    **phrase(
        'the claims? "(?P<claims>.+)" falls? due on (?P<day>.+)',
        claims=items,
        day=date.fromisoformat,
    )
)
def _(world, claims, day):
    add_claims(world, claims, day)


@given(**phrase('claim "(?P<number>.+)" closes on "(?P<text>.+)"'))
def _(world, number, text):
    claims = world.imaging.claims
    expect_among([claim.number for claim in claims], number)
    claims[:] = [replace(c, close_date=text) if c.number == number else c for c in claims]


@given(**phrase("Imaging lists (?P<manner>by exact date|cumulatively)"))
def _(world, manner):
    world.imaging.lists_exact_date = manner == "by exact date"


@given(**phrase("today is (?P<day>.+)", day=date.fromisoformat))
def _(world, day):
    noon = datetime.combine(day, time(12)).astimezone()
    world.clock.error_s += (noon - world.clock.now()) / timedelta(seconds=1)


@given("no run is approved unless a step says so")
def _(world):
    world.approves_first_runs = False


@given(**phrase(r"the most claims for one run is set to (?P<limit>\d+)", limit=int))
def _(world, limit):
    world.settings["retention"]["max_claims"] = limit


@given(**phrase('earlier runs archived "(?P<runs>.+)" claims?', runs=items))
def _(world, runs):
    for count, *approved in map(str.split, runs):
        add_made_up_claims(world, int(count))
        world.run("retention", *(("--approve", count) if approved else ())).ok()


@given(**phrase(r"the retention job has run (?P<times>\d+) times? more", times=int))
def _(world, times):
    for _ in range(times):
        world.run("retention").ok()


@given(**phrase('the program was started with "(?P<arguments>.+)"'))
def _(world, arguments):
    world.run(*arguments.split())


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


@given(**phrase(r"Imaging refuses to mark retention id (?P<claim_id>\d+)", claim_id=int))
def _(world, claim_id):
    world.faults.add("before mark", fakes.refuse("Imaging"), claim_id)


@given(**phrase("Imaging refuses to list (?P<day>.+)", day=date.fromisoformat))
def _(world, day):
    world.faults.add("before list", fakes.refuse("Imaging"), day)


@given(**phrase("Imaging (?P<verb>accepts|heeds) the marks of claims(, and ignores them| again)"))
def _(world, verb):
    world.imaging.ignores_marks_of = {c.id for c in world.imaging.claims if verb == "accepts"}


@given("the job crashes just after it marks claims")
def _(world):
    world.faults.add("after mark", fakes.crash)


@given("OnBase is down")
def _(world):
    for point in ("before probe", "before call"):
        world.faults.add(point, fakes.unreachable)


@when("the operator runs the last command of the error")
def _(world):
    world.run(*shlex.split(world.outcome.stderr.rpartition("onbase-sync ")[2]))


@when("the operator runs the command that the error gives for after the correction")
def _(world):
    world.run(*re.search("then run: onbase-sync ([^;]+)", world.outcome.error)[1].split())


@when("the operator runs the last command of the status")
def _(world):
    world.run(*world.status()["stuck"][-1]["commands"][-1].split()[1:])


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
    [batch] = [item for item in world.status()["stuck"] if item["kind"] == "batch"]
    finding = ("--archived", document) if document else ("--not-archived",)
    world.run("resolve", batch["id"], *finding, "--reason", reason)


@then(**phrase("Imaging is asked for the claims due (today|on (?P<day>.+))"))
def _(world, day):
    if day:
        expect(world.imaging.days_asked, [date.fromisoformat(day)])
    else:
        started = datetime.fromisoformat(world.status()["jobs"]["retention"]["last_run"]["started"])
        expect(world.imaging.days_asked, [started.astimezone().date()])


@then(**phrase('OnBase archives "(?P<batches>.+)"'))
def _(world, batches):
    expect(world.onbase.archives, [items(batch) for batch in batches.split('" and "')])


@then(
    **phrase(
        "OnBase archives batches of (?P<sizes>.+) claims, with every claim once and in order",
        sizes=numbers,
    )
)
def _(world, sizes):
    expect([len(batch) for batch in world.onbase.archives], sizes)
    sent = [number for batch in world.onbase.archives for number in batch]
    expect(sent, [claim.number for claim in world.imaging.claims])


@then("nothing is archived")
def _(world):
    expect(world.onbase.archives, [])


@then(**phrase('the order of work is "(?P<order>.+)"', order=items))
def _(world, order):
    names = {"call": "archive", "mark": "mark"}
    expect([names[step] for step in world.faults.trace if step in names], order)


@then(**phrase("only retention ids? (?P<ids>.+) (is|are) marked", ids=numbers))
def _(world, ids):
    expect(world.imaging.retained, ids)


@then(**phrase('Imaging records the mark under the user "(?P<user>.+)"'))
def _(world, user):
    expect([by for _, by in world.imaging.retention_marks], [user])


@then("nothing was sent or marked")
def _(world):
    expect([step for step in world.last_trace if step in ("call", "mark")], [])


@then(**phrase('Imaging was last asked for "(?P<days>.+)"', days=items))
def _(world, days):
    asked = world.imaging.days_asked[-world.last_trace.count("list") :]
    expect(list(map(str, asked)), days)


@then(**phrase('the error has the code "(?P<code>.+)"'))
def _(world, code):
    name = re.search("^Run: (.+)$", world.outcome.stdout, re.MULTILINE)[1]
    events = world.read("history", "--json", "--run", name).ok().objects
    expect([e["stored"]["code"] for e in events if e["event"] == "Finished"], [code])


@then("the journal replays")
def _(world):
    world.read("replay").ok()
    world.read("verify").ok()


@given(
    **phrase(
        r"release 1 ran for (?P<day>\S+), and archived (?P<count>\d+) claims?",
        day=date.fromisoformat,
        count=int,
    )
)
def _(world, day, count):
    """It wrote nothing of dates or of the brake."""
    settings = {"date": str(day), "retention": {"audit_user": "OB3P"}}
    run = Run.begin(Job.RETENTION, Identity("svc", "batch01", "1.0.0"), settings)
    batch = RetentionBatch(run.name)
    batch.plan(run.name, day, count, (DueClaim(-n, f"{n}X", "") for n in range(1, count + 1)))
    batch.attempt(run.name, batch.numbers)
    batch.confirm_archived(run.name, 1)
    batch.confirm_marked(run.name, batch.ids, "OB3P")
    with store_at(world.journal).write() as journal:
        journal.append([run.new_events(), batch.new_events()])
        run.finish(dict.fromkeys(("planned", "attempted", "archived", "marked"), 1), 0)
        journal.seal(run.name, [run.new_events()])
