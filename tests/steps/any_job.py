"""Steps about trouble, runs and their logs, for either job."""

import math

from pytest_bdd import given, then, when

from adapters.sandbox.backlog import Backlog
from adapters.settings.sources import setting_named
from application.errors import RejectedError
from domain.journal.run import Job
from tests import fakes
from tests.site import SIGN_IN_PAGE
from tests.steps import unstated
from tests.steps.language import (
    VALUE,
    expect,
    expect_among,
    expect_text,
    items,
    mismatch,
    numbers,
    phrase,
    value,
)

JOBS = {"keyword": Job.KEYWORDS, "retention": Job.RETENTION}
JOB = "(?P<job>keyword|retention)"
SAYING = '(, saying "(?P<saying>.+)")?'


def pytest_bdd_before_scenario(request):
    world = request.getfixturevalue("world")
    world.account = unstated.ACCOUNT
    world.onbase.number_documents_from(unstated.FIRST_DOCUMENT_ID)


def refusal(saying):
    return fakes.raising(lambda: RejectedError(saying or unstated.REFUSAL))


@given(**phrase(f'the legacy setting "(?P<name>.+?)" is (?P<text>{VALUE})', text=value))
def _(world, name, text):
    section, key = setting_named(name)
    del world.settings[section][key]
    world.settings[name] = text


@given(**phrase(f'OnBase refuses calls for "(?P<keys>[^"]+)"{SAYING}', keys=items))
def _(world, keys, saying):
    for key in keys:
        world.faults.add("before call", refusal(saying), key)


@given(**phrase(f"OnBase refuses (every|(?P<once>the next)) call{SAYING}"))
def _(world, once, saying):
    world.faults.add("before call", refusal(saying), times=1 if once else math.inf)


@given(**phrase(r"OnBase numbers new documents from (?P<first>\d+)", first=int))
def _(world, first):
    world.onbase.number_documents_from(first)


@given(**phrase('the account in use is "(?P<account>.+)"'))
def _(world, account):
    world.account = account


@given(**phrase('OnBase\'s reply for "(?P<key>.+)" is lost'))
def _(world, key):
    world.faults.add("after call", fakes.lose_reply, key)


@given(**phrase(r"OnBase is unavailable for (?P<calls>\d+) calls?", calls=int))
def _(world, calls):
    world.faults.add("before call", fakes.unavailable(), times=calls)


@given(**phrase(r"OnBase is unavailable once, and asks for (?P<wait>\d+) seconds?", wait=int))
def _(world, wait):
    world.faults.add("before call", fakes.unavailable(wait), times=1)


@given(**phrase('the job crashes just (?P<moment>before|after) it calls OnBase for "(?P<key>.+)"'))
def _(world, moment, key):
    world.faults.add(f"{moment} call", fakes.crash, key)


@given(**phrase('a stop is requested during the call for "(?P<key>.+)"'))
def _(world, key):
    world.faults.add("before call", lambda: setattr(world.shutdown, "requested", True), key)


@given(**phrase('the journal becomes unwritable during the call for "(?P<key>.+)"'))
def _(world, key):
    world.faults.add("after call", lambda: world.faults.add("before write", fakes.disk_full), key)


@given(**phrase('the lock is lost during the call for "(?P<key>.+)"'))
def _(world, key):
    world.faults.add("after call", (world.folder / "journal.db.keywords.lock").unlink, key)


@given(**phrase("the listing fails in a way that nobody foresaw(, with a ZeroDivisionError)?"))
def _(world):
    world.faults.add("before list", lambda: 1 / 0)


@given("Imaging loses its reply to the first listing and to the first mark")
def _(world):
    for point in ("after list", "after mark"):
        world.faults.add(point, fakes.lose_reply, times=1)


@given("Imaging answers everything with a sign-in page")
def _(world, start_site):
    site = start_site(Backlog())
    site.answer("Imaging", SIGN_IN_PAGE)
    world.settings["imaging"] = site.settings["imaging"]


@given(**phrase(f"another {JOB} run is in progress", job=JOBS.get))
def _(world, stack, job):
    stack.enter_context(world.store.lock(job))


@when("the trouble is over")
def _(world):
    world.faults.planned.clear()


@given(**phrase(f"the {JOB} job has run(?P<keep_going> and kept going)?", job=JOBS.get))
@when(**phrase(f"the {JOB} job runs(?P<keep_going> and keeps going)?", job=JOBS.get))
def _(world, job, keep_going):
    world.job_outcome = world.run(job, *["--keep-going"] * bool(keep_going))


@when(**phrase('the program is started with "(?P<arguments>.*)"'))
def _(world, arguments):
    world.run(*arguments.split())


@then(**phrase(r"it ends with exit code (?P<code>\d)", code=int))
def _(world, code):
    if world.outcome.exit_code != code:
        mismatch(f"exit code {code}", world.outcome.ending)


@then(**phrase('the error says "(?P<text>.+)"'))
def _(world, text):
    lines = world.outcome.stderr.splitlines()
    expect_text("\n".join(line for line in lines if line.startswith("Error: ")), text)


@then(**phrase('the error does not say "(?P<text>.+)"'))
def _(world, text):
    expect_text(world.outcome.stderr, text, present=False)


@then(**phrase('the log has the line "(?P<line>.+)"'))
def _(world, line):
    expect_among(world.outcome.lines, line)


@then(**phrase('the log says "(?P<text>.+)"'))
def _(world, text):
    expect_text(world.outcome.stdout, text)


@then(**phrase("there is (?P<article>a|no) warning"))
def _(world, article):
    expect_text(world.outcome.stdout, "Warning: ", present=article == "a")


@then(**phrase("the job waited (?P<seconds>[\\d., ]+) seconds?", seconds=numbers))
def _(world, seconds):
    expect(world.shutdown.slept, seconds)


@then("Imaging is not called")
def _(world):
    expect([step for step in world.faults.trace if step in ("clear", "list", "mark")], [])


@then("nothing was changed in Imaging or OnBase")
def _(world):
    expect(world.faults.trace, ["list"])


@then("there is no journal")
def _(world):
    expect([file.name for file in world.folder.iterdir()], ["settings.toml"])


@then(**phrase('the status says "(?P<text>.+)"'))
def _(world, text):
    expect_text(world.status_text(), text)


@then(**phrase("a monitor is told that the jobs are (?P<negation>not )?healthy"))
def _(world, negation):
    if world.status()["healthy"] == bool(negation):
        mismatch(f"{negation or ''}healthy", world.status_text())
