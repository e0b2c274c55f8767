"""Steps about losing, restoring, repointing, adopting and backing up the journal."""

import os
import shutil
import subprocess
import sys

from pytest_bdd import given, then, when

import bootstrap
from tests import fakes, journals
from tests.doctor import sql
from tests.program import invoke
from tests.steps.language import (
    expect,
    expect_text,
    mismatch,
    phrase,
)
from tests.world import NEVER_CALLED, World, change, due

ADOPT = 'onbase-sync adopt --reason "..."'


def first_seal(world):
    query = "SELECT MIN({position}) FROM stored_events WHERE topic = 'Journal.Sealed'"
    return sql(world.journal, query)[0][0]


def replace_by_a_longer_one(world):
    (world.folder / "other").mkdir()
    other = World(world.folder / "other")
    other.queue(*map(change, range(1, 20)))
    other.run("keywords").ok()
    journals.restore(world.journal, other.journal)


FATES = {
    "moved away": lambda world: world.journal.rename(world.folder / "elsewhere.db"),
    "deleted": lambda world: journals.delete(world.journal),
    "emptied": lambda world: journals.empty(world.journal),
    "cleared of its events": lambda world: journals.cut_back(world.journal, 0),
    "cut back to its first seal": lambda world: journals.cut_back(world.journal, first_seal(world)),
    "replaced by the backup": lambda world: journals.restore(world.journal, world.backup),
    "replaced by a longer one": replace_by_a_longer_one,
}
FATE = f"(?P<fate>{'|'.join(FATES)})"


@given(**phrase("the journal is on (?P<store>SQLite|PostgreSQL)"))
def _(world, request, store):
    if store == "PostgreSQL":
        world.journal = world.settings["journal"]["url"] = request.getfixturevalue("postgres_url")


@given("a backup is taken")
def _(world, request):
    world.backup = journals.back_up(world.journal)
    request.addfinalizer(lambda: journals.discard_backup(world.journal))


@given("a trace is also kept on another machine")
def _(world, tmp_path_factory):
    world.settings["journal"]["trace_file"] = str(tmp_path_factory.mktemp("share") / "host.trace")


@given("the machine's disk is copied")
def _(world):
    world.snapshot = journals.snapshot(world.folder)


@when("the machine is rolled back to that copy")
def _(world):
    journals.roll_back(world.folder, world.snapshot)


@given("a batch was archived, and its mark failed")
def _(world):
    world.imaging.claims = due("05000001B", "05000002B")
    world.faults.add("before mark", fakes.refuse("Imaging"), times=1)
    world.run("retention").failed("It is archived")
    [world.batch] = [item["id"] for item in world.status()["stuck"] if item["kind"] == "batch"]


@given("a run was killed just after OnBase archived a batch")
def _(world):
    world.imaging.claims = due("05000001B")
    world.faults.add("after call", fakes.crash, times=1)
    expect(world.run("retention").exit_code, None)


@given("a change is waiting")
def _(world):
    world.queue(change(1))


@given("a record has failed")
def _(world):
    world.queue(change(1, dtg="UNKNOWN"))
    world.run("keywords").failed("UNKNOWN")


@given(**phrase(f'the journal is {FATE} during the call for "(?P<key>.+)"', fate=FATES.get))
def _(world, fate, key):
    world.faults.add("after call", lambda: fate(world), key, times=1)


@when(**phrase(f"the journal is {FATE}", fate=FATES.get))
def _(world, fate):
    fate(world)


@when("the trace is damaged")
def _(world):
    (world.folder / ".journal.db.trace").write_text("Not what it was. " * 20)


@when(**phrase("the settings name (?P<which>another Imaging|the first Imaging again)"))
def _(world, which):
    world.settings["imaging"]["url"] = NEVER_CALLED + "production" * ("another" in which)


@when("the settings name another OnBase for retention")
def _(world):
    world.settings["retention"]["url"] = NEVER_CALLED + "production"


@when("the standby host takes over")
def _(world, monkeypatch):
    world.first_host = os.environ[journals.STATE_VARIABLE]
    monkeypatch.setenv(journals.STATE_VARIABLE, str(world.folder / "standby"))


@when("the first host takes over again")
def _(world, monkeypatch):
    monkeypatch.setenv(journals.STATE_VARIABLE, world.first_host)


@when("an operator places a legal hold")
def _(world):
    world.run("legal-hold", "add", "05000009B", "--reason", "Litigation")


@given("a legal hold was placed")
def _(world):
    world.run("legal-hold", "add", "05000001B", "--reason", "Litigation").ok()


@when("an operator gives that record up")
def _(world):
    world.run("dismiss", 1, "--reason", "Set by hand")


@given(**phrase('an operator adopts the journal, because "(?P<reason>.+)"'))
@when(**phrase('an operator adopts the journal, because "(?P<reason>.+)"'))
def _(world, reason):
    expect_text(world.run("adopt", "--reason", reason).ok().stdout, "Warning", present=False)


@then(**phrase('both jobs stop, again and again, because "(?P<cause>.+)"'))
def _(world, cause):
    world.faults.trace.clear()
    for _ in range(2):
        for outcome in (world.run("keywords"), world.run("retention")):
            expect(outcome.failed(cause).error[-len(ADOPT) :], ADOPT)
            expect_text(outcome.stdout, "Seal:", present=False)
    expect(world.faults.trace, [])


@then("both jobs run")
def _(world):
    for outcome in (world.run("keywords"), world.run("retention")):
        expect_text(outcome.ok().stdout, "Warning", present=False)
    if not world.status()["healthy"]:
        mismatch("healthy", world.status_text())


@then(**phrase('the check, the dry runs and the status all say "(?P<text>.+)"'))
def _(world, text):
    for command in (["check"], ["keywords", "--dry-run"], ["retention", "--dry-run"]):
        outcome = world.run(*command)
        expect(outcome.exit_code, 5)
        expect_text(outcome.stdout + outcome.stderr, text)
    for outcome in (world.run("status"), world.read("status")):
        expect_text(outcome.stdout + outcome.stderr, text)
        expect_text(outcome.stdout + outcome.stderr, ADOPT)
    monitor = world.read("status", "--json")
    if monitor.exit_code != 5 and monitor.objects[0]["healthy"]:
        mismatch("not healthy", monitor.stdout)


@then("nothing can be resent")
def _(world):
    for dry_run in ((), ("--dry-run",)):
        outcome = world.run("resend", "--record", 1, "--reason", "Lost", *dry_run)
        outcome.failed("may be the wrong one")
    expect(len(world.onbase.updates), 1)


@then("the operator is told to look for that batch")
def _(world):
    world.run("retention").failed(f"not marked (the last tried was batch {world.batch}")


@then("no seal is printed")
def _(world):
    expect_text(world.outcome.stdout, "Seal:", present=False)


# Backups


@given(**phrase('a backup is taken during the call for "(?P<key>.+)"'))
def _(world, key):
    arguments = ["backup", world.folder / "backup.db", "--journal", world.journal]
    command = [sys.executable, bootstrap.__file__, *arguments]
    world.faults.add("after call", lambda: subprocess.run(command, check=True), key)


@given(**phrase('someone changes "(?P<old>.+)" to "(?P<new>.+)" throughout the journal'))
def _(world, old, new):
    altered = f"CAST(replace(CAST(state AS TEXT), '{old}', '{new}') AS BLOB)"
    sql(world.journal, f"UPDATE stored_events SET state = {altered}")


@when("the operator asks for a backup")
def _(world):
    world.files = set(world.folder.iterdir())
    world.run("backup", world.folder / "backup.db")


@then("no file is left behind")
def _(world):
    expect(set(world.folder.iterdir()), world.files)


@then(**phrase('an auditor who has only the backup can verify it, and finds "(?P<key>.+)" in it'))
def _(world, tmp_path_factory, key):
    copy = shutil.copy(world.folder / "backup.db", tmp_path_factory.mktemp("auditor"))
    invoke("verify", "--journal", copy).ok()
    expect_text(invoke("history", "--key", key, "--journal", copy).ok().stdout, key)
    expect_text(invoke("status", "--journal", copy).ok().stdout, "adopt", present=False)
