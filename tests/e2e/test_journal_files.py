"""The files around a SQLite journal: links to it, its locks, its traces and its backups."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests import journals
from tests.program import invoke, write_settings
from tests.world import World, change, due

SERVICE = 65534  # the account "nobody"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX links and accounts")


@contextmanager
def as_the_service_account():
    os.setresgid(SERVICE, SERVICE, 0)
    os.setresuid(SERVICE, SERVICE, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)


@pytest.fixture
def service(world):
    """A site whose folder belongs to the service account, while the test runs as root."""
    if os.geteuid():
        pytest.skip("only root can act as two accounts")
    for command in ("keywords", "retention", "check"):
        world.run(command)  # loads the modules, which the service account may be unable to read
    with TemporaryDirectory() as folder:
        settings = Path(folder, "settings.toml")
        settings.touch()
        for path in (folder, settings):
            os.chown(path, SERVICE, SERVICE)
        site = World(Path(folder))
        site.queue(change(1))
        site.imaging.claims = due("05000001B")
        yield site


def test_an_adoption_under_sudo_shuts_nobody_out(service):
    with as_the_service_account():
        service.run("keywords").ok()
    service.run("adopt", "--reason", "Checked").ok()
    with as_the_service_account():
        service.run("retention").ok()
    assert service.onbase.archives == [["05000001B"]]


def test_a_backup_that_is_asked_to_stop_leaves_nothing(world):
    world.run("keywords").ok()
    before = set(world.folder.iterdir())

    @contextmanager
    def signalled():
        world.shutdown.requested = True
        yield

    world.shutdown.listening = signalled
    world.run("backup", world.folder / "night.db").failed("asked to stop")
    assert set(world.folder.iterdir()) == before


def test_a_backup_removes_the_draft_that_a_killed_one_left(world, monkeypatch):
    world.run("keywords").ok()
    before = set(world.folder.iterdir())
    if (child := os.fork()) == 0:
        monkeypatch.setattr("application.operations.backup.verify", lambda *_: os._exit(9))
        world.run("backup", world.folder / "monday.db")
    os.waitpid(child, 0)
    assert len(list(world.folder.glob("unfinished-backup-*/journal.db"))) == 1

    world.run("backup", world.folder / "tuesday.db").ok()
    left = {file.name for file in set(world.folder.iterdir()) - before}
    assert left - {"journal.db-wal", "journal.db-shm"} == {"tuesday.db"}


def test_a_backup_leaves_the_draft_of_a_live_one(world):
    world.run("keywords").ok()
    with world.store.copy(world.folder / "monday.db"):
        world.run("backup", world.folder / "tuesday.db").ok()
    invoke("verify", "--journal", world.folder / "monday.db").ok()


def test_a_journal_that_sudo_creates_belongs_to_the_owner_of_its_folder(service):
    service.run("legal-hold", "add", "05000001B", "--reason", "Audit").ok()
    with as_the_service_account():
        service.run("retention").ok()
    assert service.onbase.archives == []


@pytest.mark.parametrize("name", ["journal.db.retention.lock", ".journal.db.trace"])
def test_check_fails_on_a_file_that_stops_every_run(service, name):
    service.run("adopt", "--reason", "Checked").ok()
    os.chown(service.folder / name, 0, 0)
    (service.folder / name).chmod(0o644)
    with as_the_service_account():
        service.run("retention").failed(name)
        [line] = [line for line in service.run("check").lines if "journal:" in line]
    assert line.startswith("FAIL")
    assert name in line


# A link to the settings


@pytest.fixture
def link(world):
    """A link, in another folder, to settings that name their journal by a relative path."""
    world.settings["journal"]["url"] = "journal.db"
    (world.folder / "etc").mkdir()
    link = world.folder / "etc" / "onbase-sync.toml"
    link.symlink_to(write_settings(world.folder / "settings.toml", world.settings))
    return link


def hold_through(link):
    return invoke("legal-hold", "add", "05000001B", "--reason", "Audit", "--config", link)


@pytest.mark.parametrize("has_run", [True, False])
def test_a_link_to_the_settings_leads_to_the_journal_beside_them(world, link, has_run):
    if has_run:
        world.run("keywords").ok()
    [line] = [line for line in hold_through(link).ok().lines if line.startswith("Journal: ")]
    assert (str(world.journal) in line, "created" in line) == (True, not has_run)
    world.imaging.claims = due("05000001B")
    world.run("retention").ok()
    assert (world.onbase.archives, list(link.parent.iterdir())) == ([], [link])


def test_a_journal_beside_the_link_is_used_and_missed_there(world, link):
    beside = World(link.parent)
    beside.run("keywords").ok()
    assert f"Journal: {beside.journal}" in hold_through(link).ok().lines
    journals.delete(beside.journal)
    invoke("retention", "--config", link).failed("missing or empty")
    assert not world.journal.exists()


def test_a_journal_in_both_folders_stops_the_command(world, link):
    world.run("keywords").ok()
    World(link.parent).run("keywords").ok()
    hold_through(link).failed(f"{link.parent / 'journal.db'} or {world.journal}")


# A link to the journal


@pytest.mark.parametrize("restore", ["in place of the link", "at a new target", "at the old one"])
def test_the_restore_of_a_linked_journal_stops_the_jobs(world, restore):
    target, new_target = world.folder / "disk" / "data.db", world.folder / "restored.db"
    target.parent.mkdir()
    world.journal.symlink_to(target)
    world.run("keywords").ok()
    backup = journals.back_up(target)
    world.run("legal-hold", "add", "05000001B", "--reason", "Audit").ok()

    places = {"in place of the link": world.journal, "at a new target": new_target}
    journals.restore(places.get(restore, target), backup)
    if restore == "at a new target":
        world.journal.unlink()
        world.journal.symlink_to(new_target)
    world.imaging.claims = due("05000001B")
    world.run("retention").failed("restored, rewritten or replaced")
    assert world.onbase.archives == []

    world.run("adopt", "--reason", "Read the logs").ok()
    world.run("retention").ok()


# A trace on another machine


@pytest.fixture
def share(world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("share")
    world.settings["journal"]["trace_file"] = str(folder / "host.trace")
    return folder


def test_a_trace_elsewhere_shows_that_the_machine_was_rolled_back(world, share):
    world.run("keywords").ok()
    snapshot = journals.snapshot(world.folder)
    world.run("legal-hold", "add", "05000001B", "--reason", "Audit").ok()
    journals.roll_back(world.folder, snapshot)

    world.imaging.claims = due("05000001B")
    world.run("legal-hold", "add", "05000002B", "--reason", "Audit").ok()
    for command in ("retention", "keywords"):
        world.run(command).failed(f"(see {share / 'host.trace'})")
    assert not world.status()["healthy"]
    world.run("adopt", "--reason", "Placed the holds again").ok()
    world.run("retention").ok()
    assert world.status()["healthy"]


def test_naming_a_trace_file_does_not_end_a_stop(world, tmp_path_factory):
    world.run("keywords").ok()
    backup = journals.back_up(world.journal)
    world.run("keywords").ok()
    journals.restore(world.journal, backup)
    world.settings["journal"]["trace_file"] = str(tmp_path_factory.mktemp("share") / "host.trace")
    world.run("legal-hold", "add", "05000002B", "--reason", "Audit").ok()
    world.run("retention").failed("restored, rewritten or replaced")


def test_a_share_that_is_down_stops_retention_alone(world, share):
    world.run("keywords").ok()
    world.queue(change(1))
    world.imaging.claims = due("05000001B")
    away = share.rename(share.with_name("away"))

    assert "cannot be reached" in world.run("keywords").ok().stdout
    world.run("legal-hold", "add", "05000002B", "--reason", "Audit").ok()
    for command in (["retention"], ["retention", "--dry-run"]):
        assert "adopt" not in world.run(*command).failed("cannot be reached").error
    assert "FAIL journal" in world.run("check").stdout
    assert not world.status()["healthy"]
    assert (len(world.onbase.updates), world.onbase.archives, share.exists()) == (1, [], False)

    away.rename(share)
    world.run("retention").ok()
    assert world.status()["healthy"]


def test_a_trace_file_that_is_some_other_file_is_left_as_it_is(world):
    world.run("keywords").ok()
    world.settings["journal"]["trace_file"] = str(world.journal)
    world.run("retention").failed("cannot be read")
    assert "Warning" in world.run("adopt", "--reason", "Hoping").stdout
    invoke("verify", "--journal", world.journal).ok()
