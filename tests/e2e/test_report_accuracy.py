"""What the report must not claim: of release 1, of its runs, and of their settings."""

import shutil
from pathlib import Path

import openpyxl

import bootstrap
from tests.e2e.test_key_standing import GOLDEN
from tests.steps.periods import table_of
from tests.steps.seals import sign_with
from tests.world import World, change


def report(world):
    file = world.folder / "report.xlsx"
    world.outcome = world.read("report", "--output", file).ok()
    return openpyxl.load_workbook(file)


def changes(world):
    return [row["Change"] for row in table_of(report(world), "Changes of settings")]


def test_release_1_took_accounts_from_the_environment_and_timed_nothing(tmp_path):
    world = World(tmp_path, Path(shutil.copy(GOLDEN, tmp_path)))
    workbook = report(world)
    for title in ("Runs by account", "Operators' actions"):
        assert {
            row["Account"].endswith("(self-declared)") for row in table_of(workbook, title)
        } == {True}
    rows = table_of(workbook, "From queued to sent")
    assert {(row["Records"] == row["Not timed"], row["Longest"]) for row in rows} == {(True, "")}


def test_runs_are_counted_by_job(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "Gone").ok()
    accounts = table_of(report(world), "Runs by account")
    assert "keywords: 1 failed; dismiss: 1 succeeded" in world.outcome.stdout
    assert {row["Account"] for row in accounts} == {"night_operator"}


def test_a_default_that_is_written_out_and_a_run_without_settings_change_nothing(world):
    world.run("keywords").ok()
    world.settings["keywords"]["timeout_s"] = "soon"
    assert "timeout_s" in world.run("keywords").stderr
    for seconds in (60, 90.5):
        world.settings["keywords"]["timeout_s"] = seconds
        world.run("keywords").ok()
    assert changes(world) == ["keywords.timeout_s changed from 60 to 90.5."]


def test_an_upgrade_changes_no_setting(tmp_path):
    world = World(tmp_path, Path(shutil.copy(GOLDEN, tmp_path)))
    before = len(changes(world))
    world.settings["keywords"] |= {"timeout_s": 60, "asynchronous": True, "count_documents": False}
    world.run("keywords").ok()
    assert changes(world)[before:] == [f"The release changed from 1.0.0 to {bootstrap.VERSION}."]


def test_the_start_and_end_of_signing_are_changes(world):
    world.run("keywords").ok()
    sign_with(world, "site")
    world.run("keywords").ok()
    del world.settings["journal"]["signing_key_file"]
    world.run("keywords").ok()
    assert changes(world) == ["The signing of seals began.", "The signing of seals ended."]
