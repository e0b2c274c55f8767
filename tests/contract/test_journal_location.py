"""A journal on a Windows share, and one that two jobs write at once."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from adapters.store import sqlite_file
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


def write_runs(journal, number):
    for _ in range(number):
        journal.append([Run.begin(Job.KEYWORDS, Identity("me", "here", "3"), {}).new_events()])


def test_no_other_job_can_write_during_a_checkpoint(tmp_path):
    """That overlap can corrupt a WAL database in SQLite before 3.51.3."""
    file, refusals = tmp_path / "journal.db", []

    with store_at(file).write() as journal, closing(sqlite3.connect(file, timeout=0)) as other_job:
        pragma = journal._database.pragma
        assert pragma("wal_autocheckpoint")[0][0] == 0

        def try_to_write_first(setting):
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                other_job.execute("BEGIN IMMEDIATE")
            refusals.append(setting)
            return pragma(setting)

        journal._database.pragma = try_to_write_first
        write_runs(journal, 1)

    assert refusals == ["wal_checkpoint(PASSIVE)"]


def test_the_write_ahead_log_stops_growing_in_a_long_run(tmp_path):
    log = tmp_path / "journal.db-wal"

    with store_at(tmp_path / "journal.db").write() as journal:
        write_runs(journal, 200)
        early = log.stat().st_size
        write_runs(journal, 600)

        assert log.stat().st_size < 2 * early
