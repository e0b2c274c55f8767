"""The files around a SQLite journal: links to it, its locks, its traces and its backups."""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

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
