"""What is stored does not follow the code: classes can be renamed, and the index can change."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

import bootstrap
from adapters.store import index
from domain import catalogue
from domain.catalogue import EVENTS
from domain.keywords.events import RecordEvent
from domain.keywords.sync import KeywordSync, RecordState
from tests import fakes
from tests.doctor import sql
from tests.e2e.test_golden import GOLDEN
from tests.pages import pages
from tests.program import write_settings
from tests.world import World, change, due

SOURCE = Path(bootstrap.__file__).parent
# Each is a class's name wherever it stands outside quotes. Stored names are all in quotes.
RENAMED = re.compile(r"""("[^"\n]*")|\b(RetentionBatch|KeywordSync|Planned|Attempted|Decided)\b""")


@pytest.fixture(scope="module")
def renamed(tmp_path_factory):
    """Runs a copy of the program in which two aggregates and four events have other names."""
    folder = tmp_path_factory.mktemp("renamed")
    for package in ("domain", "application", "adapters"):
        shutil.copytree(SOURCE / package, folder / package, ignore=shutil.ignore_patterns("*.pyc"))
    shutil.copy(bootstrap.__file__, folder)
    for file in folder.rglob("*.py"):
        source = file.read_text("utf-8")
        file.write_text(RENAMED.sub(lambda m: m[1] or f"Other{m[2]}", source), "utf-8")
    assert "class OtherRetentionBatch(" in (folder / "domain/retention/batch.py").read_text("utf-8")

    def run(*arguments):
        command = [sys.executable, folder / "bootstrap.py", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return run


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda path: path.stem)
def test_renamed_classes_read_a_released_journal_as_before(golden, renamed, tmp_path):
    world = World(tmp_path, Path(shutil.copy(golden, tmp_path)))
    assert renamed("history", "--journal", world.journal) == world.read("history").ok().stdout
    assert "Every seal holds" in renamed("verify", "--journal", world.journal)


def test_renamed_classes_still_know_of_a_batch_in_doubt(world, renamed):
    world.imaging.claims = due("05000001B")
    world.faults.add("after call", fakes.lose_reply)
    world.run("retention").failed("in doubt")
    config = write_settings(world.folder / "other.toml", world.settings)

    assert "whether OnBase archived the batch" in renamed("status", "--config", config)
    assert "Every seal holds" in renamed("verify", "--config", config)


@pytest.fixture
def next_release(monkeypatch):
    """One whose index has another tag on every event."""

    def install():
        tags_of = index._tags_of
        monkeypatch.setattr(index, "_tags_of", lambda event: [*tags_of(event), "another"])
        monkeypatch.setattr(index, "INDEX_VERSION", index.INDEX_VERSION + 1)

    return install


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda path: path.stem)
def test_an_outdated_index_is_no_tampering(golden, next_release, tmp_path):
    world = World(tmp_path, Path(shutil.copy(golden, tmp_path)))
    history = world.read("history").ok().stdout
    next_release()

    world.read("verify").ok()
    world.read("backup", tmp_path / "copy.db").ok()
    assert world.read("history").ok().stdout == history
    assert world.journal.read_bytes() == golden.read_bytes()


def test_a_run_rebuilds_an_outdated_index(tmp_path, journal, next_release):
    world = World(tmp_path, journal)
    world.queue(change(1), change(2, dtg="LEGAL"))
    world.run("keywords")
    next_release()
    if isinstance(journal, str):  # a database server's journal has no private copy
        world.read("status").failed("run: onbase-sync reindex")

    assert "Rebuilding the journal's index" in world.run("keywords").stdout

    assert sql(journal, "SELECT version FROM index_version") == [(index.INDEX_VERSION,)]
    assert [problem["id"] for problem in world.status()["stuck"]] == [2]
    assert len(world.instructions) == 1
    world.read("verify").ok()


def test_reindex_brings_an_outdated_journal_up_to_date(tmp_path, journal, next_release):
    world = World(tmp_path, journal)
    world.run("keywords").ok()
    next_release()
    world.run("reindex").ok()
    assert sql(journal, "SELECT version FROM index_version") == [(index.INDEX_VERSION,)]
    world.read("verify").ok()


def test_a_private_copy_follows_its_journal(world, next_release):
    """The console reads an outdated journal for each page, while an old release writes it."""
    world.run("keywords").ok()
    store = world.store
    positions = []
    for _ in range(2):
        world.run("keywords").ok()
        with patch.object(index, "INDEX_VERSION", index.INDEX_VERSION + 1), store.read() as copy:
            positions.append(copy.last_position())
    assert (
        positions[0]
        < positions[1]
        == sql(world.journal, "SELECT COUNT(*) FROM stored_events")[0][0]
    )


class Noted(RecordEvent):
    """An event of a later release, which leaves its record as it was."""

    TOPIC = "KeywordSync.Noted"


@pytest.mark.parametrize("group", ["CLAIMS", "LEGAL"])
def test_a_new_event_that_changes_nothing_needs_no_change_to_any_view(world, monkeypatch, group):
    """It needs only its place in the catalogue, in its aggregate, and among the sentences."""
    world.queue(change(1, dtg=group))
    world.run("keywords")

    def views():
        standing = world.read("history", "--key", "7000001A").ok().stdout.partition("\n\n")[0]
        report = world.read("report", "--output", world.folder / "r.xlsx").ok().lines
        totals = [line for line in report if line.startswith(("  Records", "  Exceptions"))]
        stuck = [(p["id"], p["code"], p["since"]) for p in world.status()["stuck"]]
        return standing, totals, stuck

    before, apply = views(), RecordState._apply
    monkeypatch.setitem(EVENTS, Noted.TOPIC, Noted)
    monkeypatch.setattr(catalogue, "AnyRecordEvent", catalogue.AnyRecordEvent | Noted)
    monkeypatch.setattr(KeywordSync, "objection", lambda *_: None)
    monkeypatch.setattr(RecordState, "_apply", lambda s, e: isinstance(e, Noted) or apply(s, e))
    with world.store.write() as journal:
        sync = journal.load(KeywordSync(1))
        sync._note(Noted, "a-later-run")
        journal.seal("a-later-run", [sync.new_events()])

    assert views() == before
    assert "record 1" in pages(world, "search?key=7000001A")[0].lower()
