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


def test_a_later_period_is_told_that_holds_may_be_missing(restored):
    since = "--since", restored.days[4]
    report = restored.read("report", "--output", restored.folder / "r.xlsx", *since).ok()
    assert "held at the end. A restore before" in report.stdout
    assert restored.read("history", "--key", "05000009B", *since).ok().lines[0].startswith(NOTE)


def test_a_restore_shows_before_anyone_has_adopted_it(world):
    world.queue(change(1))
    world.run("keywords").ok()
    backup = journals.back_up(world.journal)
    world.imaging.claims = due("05000003B")
    world.run("retention").ok()
    note = "The journal was restored or replaced, and has not been adopted."
    assert note not in world.read("verify").ok().stdout

    journals.restore(world.journal, backup)
    assert world.read("history", "--key", "05000003B").ok().lines[0].startswith(note)
    assert note in world.read("verify").ok().stdout
    report = world.read("report", "--output", world.folder / "r.xlsx").ok()
    assert report.lines[1].startswith(f"  Note: {note}")
    assert "1 problem was open at the period's end, of which 1 needed a person" in report.stdout
    assert note in world.read("export", "--output", world.folder / "e.csv").ok().stdout


def test_a_script_finds_it_in_the_summary(restored):
    file = restored.folder / "e.jsonl"
    restored.read("export", "--output", file).ok()
    [caveat] = json.loads(file.read_text().splitlines()[-1])["caveats"]
    assert caveat.startswith(NOTE)
