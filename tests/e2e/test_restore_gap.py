"""Whatever spans the time that a restored journal may have lost says so first."""

import json
from datetime import timedelta

import pytest

from tests import journals
from tests.world import change, due

NOTE = "The journal was restored or replaced, so it may lack what happened between"
DAY_S = timedelta(days=1).total_seconds()


@pytest.fixture
def restored(world):
    """A backup on the first day, a deletion on the second, and the restore on the third."""
    world.clock.error_s = -10 * DAY_S
    world.days = [(world.clock.now() + timedelta(days=n)).date() for n in range(-1, 5)]
    world.queue(change(1))
    world.run("keywords").ok()
    backup = journals.back_up(world.journal)
    world.clock.skipped_s += DAY_S
    world.imaging.claims = due("7000001A")
    world.run("retention").ok()
    world.clock.skipped_s += DAY_S
    journals.restore(world.journal, backup)
    world.run("legal-hold", "add", "9000009Z", "--reason", "Placed again")
    world.run("adopt", "--reason", "Restored for claim 9000009Z")
    return world


def test_a_claims_story_says_so_first_and_does_not_give_the_operators_reason(restored):
    story = restored.read("history", "--key", "7000001A").ok()
    assert story.lines[0].startswith(f"{NOTE} {restored.days[1]}")
    assert "9000009Z" not in story.stdout
    assert NOTE in restored.read("history", "--key", "7000001A", "--json").stderr


def test_a_claim_that_the_journal_has_lost_altogether_gets_the_note_too(restored):
    assert restored.read("history", "--key", "05000009B").ok().lines[0].startswith(NOTE)


@pytest.mark.parametrize("command", ["report", "export"])
def test_evidence_says_so_first_if_its_period_touches_the_gap(restored, command):
    def first_line(day):
        dates = "--since", day, "--until", day
        return restored.read(command, "--output", restored.folder / "e.xlsx", *dates).ok().lines[1]

    has_note = [first_line(day).startswith(f"  Note: {NOTE}") for day in restored.days]
    assert has_note == [False, True, True, True, False, False]


def test_a_script_finds_it_in_the_summary(restored):
    file = restored.folder / "e.jsonl"
    restored.read("export", "--output", file).ok()
    [caveat] = json.loads(file.read_text().splitlines()[-1])["caveats"]
    assert caveat.startswith(NOTE)
