"""No command writes its output over a file that the jobs, or the command itself, depend on."""

import pytest

from tests.fake_documents import read_back_settings
from tests.world import change

WANTED = "Doc Type Group,Keyword,Value,Claim Number\nCLAIMS,ADJUSTER,Lee,C1\n"


@pytest.fixture
def site(world, monkeypatch):
    monkeypatch.chdir(world.folder)
    world.settings["readback"] = read_back_settings(world.folder)
    world.settings["retention"]["legal_hold_file"] = "holds.xlsx"
    world.queue(change(1))
    (world.folder / "run.log").write_text(world.run("keywords").ok().stdout)
    (world.folder / "holds.xlsx").write_text("Claim Number\n05000001B\n")
    (world.folder / "wanted.csv").write_text(WANTED)
    return world


def contents(folder):
    files = (file for file in folder.iterdir() if not file.name.endswith(("-wal", "-shm")))
    return {file.name: file.read_bytes() for file in files}


EXPORT = ("export", "--format", "csv", "--log", "run.log", "--output")
RECONCILE = ("reconcile", "wanted.csv", "--output")


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (RECONCILE, "journal.db"),
        (RECONCILE, "journal.db-wal"),
        (RECONCILE, ".journal.db.trace"),
        (RECONCILE, "settings.toml"),
        (RECONCILE, "holds.xlsx"),
        (EXPORT, "journal.db.keywords.lock"),
        (EXPORT, "run.log"),
        (("report", "--output"), "holds.xlsx"),
        (("backup",), "journal.db-journal"),
        (("backup",), "journal.db.retention.lock"),
    ],
)
def test_a_file_that_is_in_use_is_refused(site, command, output):
    before = contents(site.folder)
    site.run(*command, output).failed("would replace", exit_code=1)
    assert contents(site.folder) == before


@pytest.mark.parametrize("command", [EXPORT, RECONCILE])
def test_an_earlier_output_is_replaced(site, command):
    (output := site.folder / "out.csv").write_text("earlier")
    assert "Wrote out.csv" in site.run(*command, output.name).stdout
    assert "earlier" not in output.read_text("utf-8")
