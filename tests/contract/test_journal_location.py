"""A journal on a Windows share, and one that two jobs write at once."""

import shutil
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from eventsourcing.sqlite import SQLiteConnection

from adapters.store import sqlite_file
from adapters.store.file_lock import is_locked
from adapters.wiring.journal import store_at
from domain.journal.run import Identity, Job, Run
from tests.doctor import sql
from tests.program import invoke
from tests.site import backlog


@pytest.mark.parametrize(
    ("file", "uri"),
    [
        (PureWindowsPath(r"\\files\audit\Q1 #2.db"), "file:////files/audit/Q1%20%232.db?mode=ro"),
        (
            PureWindowsPath(r"C:\onbase-sync\journal.db"),
            "file:///C:/onbase-sync/journal.db?mode=ro",
        ),
        (PurePosixPath("/var/lib/100%.db"), "file:///var/lib/100%25.db?mode=ro"),
    ],
)
def test_sqlite_is_given_a_uri_with_no_host(file, uri):
    assert sqlite_file.uri_of(file, "mode=ro") == uri


@pytest.fixture
def share(tmp_path, monkeypatch):
    folder = tmp_path / "share"
    folder.mkdir()
    monkeypatch.setattr(sqlite_file, "is_on_share", lambda file: file.parent == folder)
    monkeypatch.setattr(sqlite_file, "uri_of", lambda file, mode: f"{file.as_uri()}?{mode}")
    monkeypatch.setattr("adapters.store.sqlite.uri_of", sqlite_file.uri_of)
    return folder


def test_a_job_on_a_share_uses_no_shared_memory(start_site, share):
    site = start_site(backlog(records=2), share / "journal.db")

    site.run("keywords").ok()

    assert sql(site.journal, "PRAGMA journal_mode") == [("delete",)]
    assert [row["record"] for row in site.history() if row["event"] == "Processed"] == [1, 2]


@pytest.mark.parametrize("parts", [("",), ("", "-wal", "-shm")], ids=["closed", "live"])
def test_another_hosts_journal_is_read_through_a_share_untouched(start_site, share, parts):
    site = start_site(backlog(records=2))
    site.run("keywords").ok()
    with store_at(site.journal).write():
        for suffix in parts:
            shutil.copy(f"{site.journal}{suffix}", share)
    before = {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in share.iterdir()}

    rows = invoke("history", "--json", "--journal", share / "journal.db").ok().objects

    assert [row["record"] for row in rows if row["event"] == "Processed"] == [1, 2]
    assert {f: (f.read_bytes(), f.stat().st_mtime_ns) for f in share.iterdir()} == before


def test_no_write_overlaps_another_connections_checkpoint(tmp_path, monkeypatch):
    """SQLite's own write lock is free by the time that a commit checkpoints. Ours is not."""
    store, seen = store_at(tmp_path / "journal.db"), []
    commit = SQLiteConnection.commit

    def commit_and_look(connection):
        commit(connection)
        seen.append(is_locked(tmp_path / "journal.db", "write"))

    with store.write() as journal:
        monkeypatch.setattr(SQLiteConnection, "commit", commit_and_look)
        journal.append([Run.begin(Job.KEYWORDS, Identity("me", "here", "3"), {}).new_events()])

    assert seen == [True]
    assert not is_locked(tmp_path / "journal.db", "write")
