"""Steps about the order of keyword calls: stuck records, late calls, resends and urgency."""

import itertools
import time
from dataclasses import replace

from pytest_bdd import given, then, when

from application.errors import RejectedError, SignInRefusedError
from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests import fakes
from tests.steps import unstated
from tests.steps.keywords import RECORD, queue_changes, record_of
from tests.steps.language import (
    expect,
    items,
    mismatch,
    phrase,
    shown,
)

_REFERENCES = itertools.count(4711)
ANSWERS = {
    "a fault with a reference number": fakes.raising(
        lambda: RejectedError(f"Error, reference {next(_REFERENCES)}")
    ),
    "a bare 500": fakes.bare_500,
    "silence": fakes.lose_reply,
}
TROUBLES = {
    "cannot be reached": fakes.unreachable,
    "refuses the sign-in": fakes.raising(lambda: SignInRefusedError("OnBase refused the sign-in")),
    "answers nothing, not even a probe": fakes.lose_reply,
}
MEANWHILE = {
    "the job is killed": fakes.crash,
    "its reply is lost": fakes.lose_reply,
    "a proxy answers 503": fakes.forwarded_503,
}


@given(**phrase(f"OnBase (?P<trouble>{'|'.join(TROUBLES)})", trouble=TROUBLES.get))
def _(world, trouble):
    for point in ("before call", "before probe"):
        world.faults.add(point, trouble)


@given(
    **phrase(
        r"OnBase meets each of the first (?P<count>\d+) with (?P<answer>.+)",
        count=int,
        answer=ANSWERS.get,
    )
)
def _(world, count, answer):
    for record_id in range(1, count + 1):
        world.faults.add("before call", answer, world.imaging.records[record_id].keys.claim)


@given("record 1 has 10 updates, none of which gets through")
def _(world):
    claims = [f"8{n:06}A" for n in range(10)]
    updates = tuple(KeywordUpdate(Keys(claim=claim), 1) for claim in claims)
    world.queue(replace(record_of({"claim": unstated.claim(1)}, 1), updates=updates))
    for claim in claims:
        world.faults.add("before call", lambda: time.sleep(0.02), claim)
        world.faults.add("before call", fakes.unreachable, claim)


@given(**phrase(f"Imaging ignores the marks of {RECORD}", record_id=int))
@when(**phrase(f"Imaging ignores the marks of {RECORD}", record_id=int))
def _(world, record_id):
    ignored = world.imaging.ignores_marks_of  # only while the trouble lasts
    world.faults.add("before mark", lambda: ignored.add(record_id), record_id)
    world.faults.add("after mark", ignored.clear, record_id)


@given(**phrase(r"the keyword job has run (?P<times>\d+) times?", times=int))
def _(world, times):
    for _ in range(times):
        world.run("keywords")


@given(**phrase(r"the clock is (?P<seconds>-?\d+) seconds? wrong", seconds=int))
def _(world, seconds):
    world.clock.error_s = seconds


@given(**phrase(r"(?P<seconds>\d+) seconds? pass(es)?", seconds=int))
def _(world, seconds):
    world.clock.skipped_s += seconds


@given(**phrase(r"the timeout is (?P<seconds>\d+) seconds?", seconds=int))
def _(world, seconds):
    world.settings["keywords"]["timeout_s"] = seconds


@given(
    **phrase(
        r"OnBase spends (?P<seconds>\d+) seconds? on the next call, and (?P<meanwhile>.+)",
        seconds=int,
        meanwhile=MEANWHILE.get,
    )
)
def _(world, seconds, meanwhile):
    world.faults.add("before call", world.onbase.late(seconds, meanwhile), times=1)


@given(**phrase('the urgent (keywords are|keyword is) "(?P<keywords>.+)"', keywords=items))
def _(world, keywords):
    world.settings["keywords"]["urgent"] = keywords


@given(**phrase(r"each call takes OnBase (?P<seconds>\d+) seconds?", seconds=int))
def _(world, seconds):
    world.faults.add("after call", lambda: world.shutdown.sleep(seconds))


@given("these changes are queued during the first call:")
def _(world, datatable):
    world.faults.add("before call", lambda: queue_changes(world, datatable), times=1)


@given("the journal is backed up")
def _(world):
    world.run("backup", world.folder / "backup.db").ok()


@given("that backup is restored and adopted")
def _(world):
    (world.folder / "backup.db").replace(world.journal)
    world.run("adopt", "--reason", "Restored").ok()


@given("every listing but the first fails")
def _(world):
    world.faults.add("before list", fakes.shut_out, skip=1)


@when(**phrase('an operator resends the last run, because "(?P<reason>.+)"'))
def _(world, reason):
    run = world.status()["jobs"]["keywords"]["last_run"]["run"]
    world.run("resend", "--run", run, "--reason", reason)


@then(**phrase(f"{RECORD} (?P<fate>is sent|is skipped|fails)"))
def _(world, record_id, fate):
    endings = {
        "is sent": ["Sent", "Processed"],
        "is skipped": ["Skipped", "Processed"],
        "fails": ["Decided", "Failed"],
    }
    expect(world.events("--record", record_id)[-2:], endings[fate])


@then(**phrase(f"{RECORD} is sent only once"))
def _(world, record_id):
    expect(world.events("--record", record_id).count("Attempted"), 1)


@then(**phrase(r"the job (did not wait|waited up to (?P<most>\d+) seconds?)"))
def _(world, most):
    waits = world.shutdown.slept
    if len(waits) != bool(most) or sum(waits) > int(most or 0):
        mismatch(f"one wait of up to {most} seconds" if most else "no wait", shown(waits))


@then(
    **phrase('the custom query "(?P<query>.+)" is sent the values? "(?P<values>.+)"', values=items)
)
def _(world, query, values):
    expect([sent.value for sent in world.instructions if sent.custom_query == query], values)


@then(**phrase('claim "(?P<first>.+)" is sent before claim "(?P<second>.+)"'))
def _(world, first, second):
    keys = [sent.key.value for sent in world.instructions]
    expect([key for key in dict.fromkeys(keys) if key in (first, second)], [first, second])


@then("the journal replays and verifies")
def _(world):
    for command in ("replay", "verify"):
        world.read(command).ok()
