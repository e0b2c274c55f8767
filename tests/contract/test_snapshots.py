"""Loading a stuck record costs the same however often it has failed, on both stores."""

import pytest

from adapters.store.codec import EventMapper
from adapters.wiring.journal import store_at
from domain.keywords.sync import KeywordSync
from tests import fakes
from tests.doctor import sql
from tests.world import World, change


@pytest.fixture
def stuck(tmp_path, journal):
    world = World(tmp_path, journal)
    world.queue(change(1))
    world.faults.add("before call", fakes.bare_500, times=1)
    world.faults.add("before call", fakes.refuse("OnBase"))
    for _ in range(15):
        world.run("keywords").failed("record 1")
    return world


def test_a_few_events_are_read_and_give_what_all_would(stuck, monkeypatch):
    read, restore = [], EventMapper.restore
    monkeypatch.setattr(EventMapper, "restore", lambda *a: read.append(a) or restore(*a))
    with store_at(stuck.journal).read() as journal:
        [quick] = journal.outstanding_records()
        assert len(read) <= 10 < quick.version
        whole = journal.load(KeywordSync(1), quick.version)
    assert (quick.state, quick.trouble_since) == (whole.state, whole.trouble_since)

    stuck.faults.planned.clear()
    stuck.run("keywords").ok()
    assert "may be a duplicate" in stuck.read("history").stdout.splitlines()[-5]


@pytest.mark.parametrize(
    "doctored", ["""replace(state, '"dismissed":false', '"dismissed":true')""", "'x'"]
)
def test_a_doctored_snapshot_shows_and_is_dropped_with_the_index(stuck, doctored):
    stuck.read("verify").ok()
    sql(stuck.journal, f"UPDATE snapshots SET state = {doctored}")
    stuck.read("verify").failed("reindex", exit_code=4)

    stuck.run("reindex").ok()
    stuck.read("verify").ok()
