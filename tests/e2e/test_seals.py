"""Tampering shows, on both stores."""

import hashlib
import json

import pytest

from tests import fakes
from tests.doctor import sql
from tests.world import World, change, due

AT = "WHERE {position} ="
COLUMNS = "originator_id, originator_version, topic, state"
COPY = f"INSERT INTO stored_events ({COLUMNS}, {{position}}) SELECT originator_id, 99, topic, state"
TAMPERING = {
    "edit": [f"UPDATE stored_events SET state = (SELECT state FROM stored_events {AT} 3) {AT} N"],
    "garble": [f"UPDATE stored_events SET state = 'x' {AT} N"],
    "retitle": [f"UPDATE stored_events SET topic = 'os:system' {AT} N"],
    "renumber": [f"UPDATE stored_events SET originator_version = 77 {AT} N"],
    "rehome": [f"UPDATE stored_events SET originator_id = '{'0' * 32}' {AT} N"],
    "remove": [f"DELETE FROM stored_events {AT} N"],
    "insert": [
        "UPDATE stored_events SET {position} = {position} + 1000 WHERE {position} >= N",
        f"{COPY}, N FROM stored_events {AT} 1",
    ],
    "reorder": [
        f"UPDATE stored_events SET {{position}} = {new} {AT} {old}"
        for old, new in (("N", 0), (3, "N"), (0, 3))
    ],
}


@pytest.fixture
def sealed(tmp_path, journal):
    """Events 1 to 10 are a keyword run and its seal, and 11 to 20 a retention run and its seal."""
    world = World(tmp_path, journal)
    world.queue(change(1))
    world.imaging.claims = due("05000001B")
    world.seals = [world.run(job).ok().seal for job in ("keywords", "retention")]
    return world


@pytest.mark.parametrize("kind", TAMPERING)
def test_tampering_with_any_event_shows(sealed, kind):
    sql(sealed.journal, "CREATE TABLE original AS SELECT *, {position} AS place FROM stored_events")
    restore = (
        f"INSERT INTO stored_events ({COLUMNS}, {{position}}) SELECT {COLUMNS}, place FROM original"
    )

    for position in set(range(1, 18)) - {3}:
        sql(sealed.journal, *(s.replace(" N", f" {position}") for s in TAMPERING[kind]))
        assert sealed.read("verify").exit_code == 4, position
        sql(sealed.journal, "DELETE FROM stored_events", restore)
    sealed.read("verify").ok()


def test_the_first_failing_seal_is_named_with_its_events(sealed):
    sql(sealed.journal, f"UPDATE stored_events SET originator_version = 77 {AT} 13")

    first = sealed.read("verify").stderr.splitlines()[0]

    assert first.startswith(f"Error: Seal 2 ({sealed.seals[1]})")
    assert "covers events 10 to 19" in first


@pytest.mark.parametrize(
    "doctoring",
    [
        "DELETE FROM event_tags WHERE tag = 'key:7000001A'",
        "INSERT INTO event_tags VALUES (4, 'key:7000002A')",
        "INSERT INTO event_tags VALUES (99, 'key:7000002A')",
        "DELETE FROM event_index WHERE position = 4",
        "UPDATE event_index SET micros = micros + 1 WHERE position = 4",
        "UPDATE event_index SET run = 'other' WHERE position = 4",
        "INSERT INTO outstanding VALUES ('0', 'KeywordSync', NULL, NULL)",
        "DELETE FROM record_changes",
        "UPDATE record_changes SET record = 0",
    ],
)
def test_a_doctored_index_shows_and_can_be_rebuilt(sealed, doctoring):
    sql(sealed.journal, doctoring)
    sealed.read("verify").failed("index", exit_code=4)

    sealed.run("reindex").ok()
    sealed.read("verify", "--seal", sealed.seals[1]).ok()


def test_hiding_unfinished_work_shows(sealed):
    sealed.queue(change(2, dtg="LEGAL"))
    sealed.run("keywords")
    sql(sealed.journal, "DELETE FROM outstanding")
    sealed.read("verify").failed("unfinished work", exit_code=4)


@pytest.mark.parametrize("kept", [7, 10, 13])
def test_a_journal_cut_short_or_sealed_again_shows_only_against_the_log(sealed, kept):
    sql(sealed.journal, f"DELETE FROM stored_events WHERE {{position}} > {kept}")
    sealed.run("reindex").ok()
    for _ in ("cut short", "sealed again"):
        sealed.read("verify").ok()
        sealed.read("verify", "--seal", f"Seal: {sealed.seals[1].upper()}").failed("no intact", 4)
        sealed.run("adopt", "--reason", "Nothing to see").ok()


def test_removing_the_seals_does_not_pass_for_a_crash(sealed):
    sql(sealed.journal, "DELETE FROM stored_events WHERE topic = 'Journal.Sealed'")
    sealed.run("reindex").ok()
    sealed.read("verify").failed("was removed", exit_code=4)


def test_an_older_seal_says_how_far_it_reaches(sealed):
    assert (
        "not for the 10 later events"
        in sealed.read("verify", "--seal", sealed.seals[0]).ok().stdout
    )


@pytest.mark.parametrize(
    "doctoring",
    [
        "UPDATE stored_events SET state = state || ' ' WHERE rowid = 17",
        "UPDATE stored_events SET state = replace(state, '+00:00', '+01:00') WHERE rowid = 17",
        "UPDATE stored_events SET topic = CAST(x'ff' AS TEXT) WHERE rowid = 2",
        "INSERT INTO event_tags VALUES ('x', 'key:1')",
        "ALTER TABLE event_index RENAME COLUMN run TO walk",
        "DROP TABLE event_tags",
    ],
)
def test_what_only_sqlite_would_let_through_shows_too(world, doctoring):
    world.queue(change(1))
    world.imaging.claims = due("05000001B")
    for job in ("keywords", "retention"):
        world.run(job).ok()
    sql(world.journal, doctoring)
    assert world.read("verify").exit_code == 4


def test_the_next_run_seals_a_crashs_tail(sealed):
    sealed.queue(change(2))
    sealed.faults.add("after call", fakes.crash, times=1)
    sealed.run("keywords")
    assert "6 events at the end still unsealed" in sealed.read("verify").ok().stdout

    sealed.run("keywords").ok()
    assert "unsealed" not in sealed.read("verify").ok().stdout


def test_the_recipe_in_the_manual_gives_the_printed_seals(sealed):
    rows = sql(
        sealed.journal,
        f"SELECT {{position}}, {COLUMNS} FROM stored_events ORDER BY 1",
    )
    digest, seals = hashlib.sha256(), []
    for position, stream, version, topic, state in rows:
        if topic == "Journal.Sealed":
            seal = json.loads(state)
            digest.update(f"{version} {seal['run']} {seal['timestamp']}".encode())
            seals.append(digest.hexdigest())
            digest = hashlib.sha256()
        stream = str(stream).replace("-", "")
        digest.update(f"{position} {stream} {version} {topic} {len(state)}\n".encode() + state)
    assert seals == sealed.seals
