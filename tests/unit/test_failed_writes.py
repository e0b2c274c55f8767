"""Whichever write fails, before or after it is stored, the journal stays whole."""

import pytest

from tests import fakes
from tests.fake_documents import read_back_settings
from tests.world import change, due


@pytest.mark.parametrize("moment", ["before write", "after write"])
@pytest.mark.parametrize(
    ("job", "write"),
    [
        (job, n)
        for job, writes in (("keywords", 6), ("retention", 5), ("confirm", 2))
        for n in range(writes)
    ],
)
def test_the_next_run_carries_on(world, job, write, moment):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.run("keywords").ok()
    world.queue(change(2))
    world.imaging.claims = due("1B")
    world.faults.add(moment, fakes.disk_full, skip=write, times=1)

    world.run(job).failed("the disk is full")

    for command in ("status", "verify", "replay"):
        world.read(command).ok()
    world.run("keywords").ok()
