"""Read-back on a journal that release 2 wrote, and on one with years of calls that nobody read."""

import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.doctor import sql
from tests.fake_documents import findings, read_back_settings
from tests.world import World, change

GOLDEN = Path(__file__).parents[1] / "golden" / "format-2.db"
WRITTEN = datetime(2026, 12, 31, 4, 38, tzinfo=UTC)
AFTER_ITS_LAST_CONFIRM = 177
AFTER_ITS_FIRST_CONFIRM = 148  # when these records' calls were still lost:
LOST = (12, 13, 17)
DOUBLED, CHANGED, UNKNOWN, CONFIRMED = 14, 15, 16, 11


def claim_of(record_id):
    return f"7{record_id:06}A"


def release_2(folder, age, *, up_to=None):
    world = World(folder, Path(shutil.copy(GOLDEN, folder)))
    if up_to:
        sql(world.journal, f"DELETE FROM stored_events WHERE rowid > {up_to}")
    world.clock.skipped_s = (WRITTEN + age - datetime.now(UTC)).total_seconds()
    world.settings["readback"] = read_back_settings(folder)
    return world


def records_with_read_back_problems(world):
    stuck = world.status()["stuck"]
    return [each["id"] for each in stuck if "onbase-sync confirm" in " ".join(each["commands"])]


def test_old_findings_show_and_are_counted_but_not_judged(tmp_path):
    world = release_2(tmp_path, timedelta(hours=1))

    story = world.read("history", "--record", CHANGED).ok().stdout

    assert '"NOBODY" on document 1' in story
    assert "made under earlier rules" in story
    assert "14 read-back findings made under earlier rules" in world.read("replay").ok().stdout
    assert records_with_read_back_problems(world) == []


def test_the_last_seven_days_calls_that_have_no_proof_are_read_again(tmp_path):
    world = release_2(tmp_path, timedelta(days=6), up_to=AFTER_ITS_LAST_CONFIRM)
    for record_id, shown in {DOUBLED: "OKAFOR", CHANGED: "NOBODY", UNKNOWN: "LEE"}.items():
        world.documents.add(2, {"ADJUSTER": shown}, claim=claim_of(record_id))

    world.run("confirm")

    assert findings(world, UNKNOWN) == ["Unknown", "Lost"]
    assert findings(world, DOUBLED) == ["Doubled", "Confirmed"]
    assert findings(world, CHANGED) == ["Changed", "Changed"]
    closed = {claim_of(record_id) for record_id in (CONFIRMED, *LOST)}  # repaired, waived, replaced
    assert closed.isdisjoint(world.documents.keys_read)
    world.read("replay").ok()
    world.read("verify").ok()


def test_of_older_calls_only_those_that_are_still_lost_are_read(tmp_path):
    world = release_2(tmp_path, timedelta(days=900), up_to=AFTER_ITS_FIRST_CONFIRM)
    for record_id in LOST:
        world.documents.add(2, {"ADJUSTER": "LEE"}, claim=claim_of(record_id))
    assert records_with_read_back_problems(world) == list(LOST)

    world.run("confirm", "--repair").ok()
    world.run("confirm").ok()

    assert set(world.documents.keys_read) == set(map(claim_of, LOST))
    assert [findings(world, record_id)[-1] for record_id in LOST] == ["Confirmed"] * 3
    assert records_with_read_back_problems(world) == []
    world.read("replay").ok()


def test_calls_that_release_2_has_read_do_not_count_as_waiting_for_confirm(tmp_path):
    world = release_2(tmp_path, timedelta(days=3), up_to=AFTER_ITS_FIRST_CONFIRM)
    assert "waited to be read back" not in world.status_text()


@pytest.mark.parametrize("reads_back", [False, True])
def test_years_of_calls_raise_no_problem(world, reads_back):
    world.documents.hidden.update(map(claim_of, range(1, 13)))  # so reading one would be a problem
    for record_id in range(1, 13):
        world.queue(change(record_id))
        world.run("keywords").ok()
        world.clock.skipped_s += timedelta(days=100).total_seconds()
    world.queue(change(13))
    world.run("keywords").ok()
    if reads_back:
        world.settings["readback"] = read_back_settings(world.folder)
    assert "Healthy" in world.run("status").ok().stdout

    if reads_back:
        world.run("confirm").ok()
        world.run("confirm").ok()
        assert world.documents.keys_read == [claim_of(13)]
    world.clock.skipped_s += timedelta(hours=3).total_seconds()
    world.run("keywords").ok()
    assert world.status()["stuck"] == []


def test_a_call_that_has_waited_too_long_for_confirm_is_critical(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.run("keywords").ok()
    world.clock.skipped_s += timedelta(hours=3).total_seconds()
    world.run("keywords").ok()
    assert "A call has waited to be read back for 3 hours" in world.run("status").stdout

    world.run("confirm").ok()

    assert "Healthy" in world.run("status").ok().stdout
