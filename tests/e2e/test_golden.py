"""Journals stored by earlier releases open, whole."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bootstrap
from domain.catalogue import EVENTS
from tests.doctor import sql
from tests.world import World

FOLDER = Path(__file__).parents[1] / "golden"
GOLDEN = sorted(FOLDER.glob("*.db"))


@pytest.fixture(params=GOLDEN, ids=lambda path: path.stem)
def golden(request, tmp_path):
    world = World(tmp_path, Path(shutil.copy(request.param, tmp_path)))
    world.seal = request.param.with_suffix(".txt").read_text().strip()
    return world


def test_together_they_hold_every_kind_of_event(tmp_path):
    copies = (Path(shutil.copy(journal, tmp_path)) for journal in GOLDEN)
    topics = {topic for copy in copies for (topic,) in sql(copy, "SELECT topic FROM stored_events")}
    assert topics == set(EVENTS)


def test_it_opens_replays_and_verifies(golden, tmp_path):
    [(stored,)] = sql(golden.journal, "SELECT COUNT(*) FROM stored_events")
    assert len(golden.read("history", "--json").objects) == stored
    golden.read("replay").ok()
    golden.read("verify", "--seal", golden.seal).ok()
    golden.read("export", "--output", tmp_path / "evidence.xlsx").ok()


@pytest.mark.parametrize("golden", [FOLDER / "format-1.db"], indirect=True)
def test_a_job_carries_on_from_it(golden):
    assert {item["kind"] for item in golden.status()["stuck"]} == {"record", "batch"}
    golden.run("keywords").ok()
    golden.run("retention").failed("in doubt")
    golden.read("verify", "--seal", golden.seal).ok()


def test_it_verifies_in_another_time_zone(golden):
    command = [sys.executable, bootstrap.__file__, "verify", "--journal", golden.journal]
    verified = subprocess.run(command, env=os.environ | {"TZ": "PST8"}, capture_output=True)
    assert verified.returncode == 0
