"""A format 1 journal with work of every kind left open, on both stores."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.wiring.journal import store_at
from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests.doctor import sql
from tests.world import World, change, due

GOLDEN = Path(__file__).parents[1] / "golden" / "format-1-open-work.db"
SEAL = GOLDEN.with_suffix(".txt").read_text().strip()
TABLES = {
    "stored_events": "originator_id, originator_version, topic, state, {position}",
    "event_index": "position, topic, run, micros",
    "event_tags": "position, tag",
    "unfinished": "stream, kind",
}


def copy_to_postgres(file, url):
    """The library's table is the same in every format. The index has gained and changed tables."""
    import psycopg

    with store_at(url).write():
        pass
    sql(
        url,
        "DROP TABLE record_changes, snapshots, outstanding, index_version",
        "CREATE TABLE unfinished (stream TEXT PRIMARY KEY, kind TEXT NOT NULL)",
    )
    with psycopg.connect(url) as connection:
        for table, columns in TABLES.items():
            rows = sql(file, f"SELECT {columns} FROM {table}")
            names, places = (
                columns.format(position="notification_id"),
                ", ".join(["%s"] * len(rows[0])),
            )
            connection.cursor().executemany(
                f"INSERT INTO {table} ({names}) VALUES ({places})", rows
            )
    last = "(SELECT MAX(notification_id) FROM stored_events)"
    sql(url, f"SELECT setval('stored_events_notification_id_seq', {last})")
    sql(url, "UPDATE journal_format SET version = 1")


@pytest.fixture
def old(tmp_path, journal):
    """Imaging lists what it did then, with record 5's wrong key corrected to record 6's claim."""
    file = Path(shutil.copy(GOLDEN, tmp_path / "journal.db"))
    if journal != file:
        copy_to_postgres(file, journal)
    world = World(tmp_path, journal)
    both = tuple(KeywordUpdate(Keys(claim=claim), 1) for claim in ("A1", "A2"))
    world.queue(
        replace(change(1, claim="A1"), updates=both),  # half sent
        change(2, to="Patel", claim="A2"),  # held
        change(3, dtg="LEGAL"),  # dismissed
        change(4, claim="B4"),  # in doubt
        change(5, to="Old", claim="C6"),
        change(7),  # sent, and its mark failed
    )
    world.imaging.claims = due("05000001B", "05000002B")  # the first is archived, and not marked
    return world


def test_a_job_upgrades_it_unasked(old):
    old.run("keywords").ok()
    assert sql(old.journal, "SELECT version FROM journal_format") == [(3,)]
    old.read("verify", "--seal", SEAL).ok()


def test_its_work_is_finished_with_nothing_repeated(old):
    is_file = isinstance(old.journal, Path)
    if not is_file:
        old.read("verify").failed("onbase-sync reindex")
        old.run("reindex").ok()
    for command in (["verify", "--seal", SEAL], ["replay"]):
        old.read(*command).ok()
    promised = old.run("keywords", "--dry-run").ok().stdout.count("Would ask")
    assert sql(old.journal, "SELECT version FROM journal_format") == [(1 if is_file else 3,)]

    old.run("keywords").ok()
    old.run("retention", "--date", "2026-03-01").ok()

    calls = [(call.key.value, call.value) for call in old.instructions]
    assert calls == [("A2", "OKAFOR"), ("A2", "PATEL"), ("B4", "OKAFOR")]
    assert promised == len(calls)
    assert (old.imaging.marks, old.imaging.retained) == ([1, 2, 3, 4, 5, 7], [1, 2])
    assert old.onbase.archives == [["05000002B"]]
    assert old.status()["stuck"] == []
    for command in (["verify", "--seal", SEAL], ["replay"]):
        old.read(*command).ok()


def test_an_upgrade_that_fails_leaves_the_journal_as_it_was(old):
    sql(old.journal, "UPDATE stored_events SET topic = 'Unknown' WHERE {position} = 20")
    before = [sql(old.journal, f"SELECT * FROM {table}") for table in ("journal_format", *TABLES)]

    old.run("keywords").failed("damaged")

    assert [sql(old.journal, f"SELECT * FROM {t}") for t in ("journal_format", *TABLES)] == before
