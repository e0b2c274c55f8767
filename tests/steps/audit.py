"""Steps about what an auditor reads."""

import csv
import re
from datetime import UTC, datetime

from pytest_bdd import given, then, when

from domain.keywords import flags
from tests.doctor import sql
from tests.steps.language import (
    KEY,
    expect,
    expect_among,
    expect_text,
    items,
    mismatch,
    phrase,
)


@then(
    **phrase(
        rf"the history of (record (?P<record>\d+)|{KEY}) "
        '(?P<verb>says|does not say) "(?P<text>.+)"'
    )
)
def _(world, record, key, verb, text):
    history = world.read("history", *(("--record", record) if record else ("--key", key))).ok()
    expect_text(history.stdout, "No events match", present=False)
    expect_text(history.stdout, text, present=verb == "says")


@then(**phrase(r'the history of record (?P<record>\d+) is "(?P<events>.+)"', events=items))
def _(world, record, events):
    expect(world.events("--record", record), events)


@then(**phrase(r"record (?P<record>\d+) still waits"))
def _(world, record):
    expect(world.events("--record", record), ["Listed"])


@given("the auditor notes the time", target_fixture="noted")
def _():
    return datetime.now(UTC).isoformat(timespec="microseconds")


@then(**phrase(r'at the noted time, record (?P<record>\d+) stood as "(?P<standing>.+)"'))
def _(world, noted, record, standing):
    history = world.read("history", "--record", record, "--until", noted).ok()
    expect(history.lines[-1], f"  record {record}: {standing}")


@given('the code "T" no longer secures a claim')
def _(monkeypatch):
    """As if this release's rule were not the one that made the history."""
    monkeypatch.setattr(flags.Flag, "translate", lambda _, code: "Y" if code == "R" else "N")


@given(
    **phrase('someone changes "(?P<old>.+)" to "(?P<new>.+)" in the journal\'s record of a call')
)
def _(world, old, new):
    edit = f"UPDATE stored_events SET state = replace(state, '{old}', '{new}')"
    sql(world.journal, f"{edit} WHERE topic = 'KeywordSync.Sent'")


@given("the journal is replaced by a new one")
def _(world):
    world.journal.unlink()
    world.store.trace.discard()
    world.run("keywords").ok()


@when(**phrase('the auditor replays the journal( with the setting "(?P<what_if>.+)")?'))
def _(world, what_if):
    changes = ("--set", what_if) if what_if else ()
    world.outcome = world.read("replay", *changes)


@then(**phrase(r"the replay names only record (?P<record>\d+)"))
def _(world, record):
    expect(set(re.findall(r"^record (\d+)", world.outcome.stdout, re.MULTILINE)), {record})


@when(**phrase("the auditor verifies the journal(?P<against> against the seal in the log)?"))
def _(world, against):
    world.outcome = world.read("verify", *(("--seal", world.job_outcome.seal) if against else ()))


def export(world, *options):
    file = world.folder / "evidence.csv"
    world.read("export", "--format", "csv", "--output", file, *options).ok()
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader(text))


def records_in(evidence):
    return {row["record"] for row in evidence} - {""}


@when("the auditor exports the journal", target_fixture="evidence")
def _(world):
    return export(world)


@when("the auditor exports a sample of 4 with seed 7", target_fixture="evidence")
def _(world):
    return export(world, "--sample", 4, "--seed", 7)


@then(**phrase('the export says "(?P<text>.+)"'))
def _(evidence, text):
    summary = [row["description"] for row in evidence if row["event"] == "Summary"]
    expect_text("\n".join(summary), text)


@then("the export carries the seal in the log")
def _(world, evidence):
    expect_among([row["description"] for row in evidence], f"Last seal: {world.job_outcome.seal}")


@then(**phrase(r"the export holds the whole histories of (?P<count>\d+) records?", count=int))
def _(world, evidence, count):
    expect(len(records_in(evidence)), count)
    for record in records_in(evidence):
        exported = [row["event"] for row in evidence if row["record"] == record]
        expect(exported, world.events("--record", record))


@then("the same seed draws the same records again, and seed 8 draws others")
def _(world, evidence):
    expect(records_in(export(world, "--sample", 4, "--seed", 7)), records_in(evidence))
    if records_in(export(world, "--sample", 4, "--seed", 8)) == records_in(evidence):
        mismatch("other records for seed 8", "the same records")
