"""Steps about trouble, runs and their logs, for either job."""

from pytest_bdd import given, then, when

from adapters.sandbox.backlog import Backlog
from adapters.settings.sources import setting_named
from domain.journal.run import Job
from tests import fakes
from tests.site import SIGN_IN_PAGE
from tests.steps.language import VALUE, items, numbers, phrase, value

JOBS = {"keyword": Job.KEYWORDS, "retention": Job.RETENTION}
JOB = "(?P<job>keyword|retention)"


@given(**phrase(f'the legacy setting "(?P<name>.+?)" is (?P<text>{VALUE})', text=value))
def _(world, name, text):
    section, key = setting_named(name)
    del world.settings[section][key]
    world.settings[name] = text


@given(**phrase('OnBase refuses calls for "(?P<keys>.+)"', keys=items))
def _(world, keys):
    for key in keys:
        world.faults.add("before call", fakes.refuse("OnBase"), key)


@given("OnBase refuses every call")
def _(world):
    world.faults.add("before call", fakes.refuse("OnBase"))


@given(**phrase('OnBase\'s reply for "(?P<key>.+)" is lost'))
def _(world, key):
    world.faults.add("after call", fakes.lose_reply, key)


@given(**phrase(r"OnBase is unavailable for (?P<calls>\d+) calls", calls=int))
def _(world, calls):
    world.faults.add("before call", fakes.unavailable(), times=calls)


@given(**phrase(r"OnBase is unavailable once, and asks for (?P<wait>\d+) seconds", wait=int))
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


@given("the listing fails in a way that nobody foresaw")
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
    assert world.outcome.exit_code == code, world.outcome.stderr


@then(**phrase('the error says "(?P<text>.+)"'))
def _(world, text):
    lines = world.outcome.stderr.splitlines()
    assert any(line.startswith("Error: ") and text in line for line in lines), lines


@then(**phrase('the error does not say "(?P<text>.+)"'))
def _(world, text):
    assert text not in world.outcome.stderr


@then(**phrase('the log has the line "(?P<line>.+)"'))
def _(world, line):
    assert line in world.outcome.lines


@then(**phrase('the log says "(?P<text>.+)"'))
def _(world, text):
    assert text in world.outcome.stdout


@then(**phrase("there is (?P<article>a|no) warning"))
def _(world, article):
    assert ("Warning: " in world.outcome.stdout) == (article == "a")


@then(**phrase("the job waited (?P<seconds>.+) seconds", seconds=numbers))
def _(world, seconds):
    assert world.shutdown.slept == seconds


@then("Imaging is not called")
def _(world):
    assert not {"clear", "list", "mark"} & set(world.faults.trace)


@then("nothing was changed in Imaging or OnBase")
def _(world):
    assert world.faults.trace == ["list"]


@then("there is no journal")
def _(world):
    assert [file.name for file in world.folder.iterdir()] == ["settings.toml"]


@then(**phrase('the status says "(?P<text>.+)"'))
def _(world, text):
    assert text in world.status_text()


@then(**phrase("a monitor is told that the jobs are (?P<negation>not )?healthy"))
def _(world, negation):
    assert world.status()["healthy"] is (not negation)
