"""`replay` objects to an archive that no run should have made."""

from datetime import date

import pytest

from domain.journal.run import Identity, Job, Run
from domain.retention.batch import RetentionBatch
from domain.retention.claims import DueClaim
from domain.retention.dates import RetentionDate
from domain.retention.holds import LegalHold
from tests.world import renumbering

DAY = date(2025, 3, 3)


class History:
    """Writes what the aggregates allow, with no run to guard it."""

    def __init__(self, journal):
        self.journal = journal
        self.claims = 0

    def save(self, subject):
        self.journal.append([subject.new_events()])

    def start(self, approve=None, job=Job.RETENTION, release="2", **retention):
        settings = {"date": str(DAY), "retention": retention}
        self.run = Run.begin(job, Identity("me", "here", release), settings)
        self.save(self.run)
        if approve:
            day = self.journal.load(RetentionDate(DAY))
            day.approve(self.run.name, "me", approve)
            self.save(day)

    def attempt(self, count=1, closed="2019-03-01"):
        ids = range(self.claims + 1, self.claims + count + 1)
        self.claims += count
        batch = RetentionBatch(str(self.claims))
        batch.plan(self.run.name, DAY, count, [DueClaim(n, f"0{n}B", closed) for n in ids])
        batch.attempt(self.run.name, batch.numbers)
        self.save(batch)
        return batch

    def answer(self, batch):
        batch.confirm_archived(self.run.name, int(batch.name))
        self.save(batch)

    def archive(self, count=1, **details):
        self.answer(self.attempt(count, **details))

    def hold(self, action, number="1b"):
        hold = self.journal.load(LegalHold(number))
        getattr(hold, action)(self.run.name, "me", "Why not")
        self.save(hold)


@pytest.fixture
def history(world):
    with world.store.write() as journal:
        yield History(journal)


def objections(world):
    lines = world.read("replay").lines
    return [line.partition("impossible: ")[2] for line in lines if "impossible: " in line]


def test_an_archive_under_a_legal_hold(world, history):
    history.start(approve=1, max_claims=None)
    history.hold("place")
    history.archive()
    assert objections(world) == ["a legal hold was in force on 1B"]


def test_a_hold_that_came_too_late_or_was_lifted_is_no_objection(world, history):
    history.start(approve=2, max_claims=None)
    batch = history.attempt()
    history.hold("place")
    history.answer(batch)
    for action in ("place", "lift"):
        history.hold(action, "2B")
    history.archive()
    world.read("replay").ok()


@pytest.mark.parametrize("release", ["2.0.1", "3.0.0"])
@pytest.mark.parametrize("held", ["1", "777B"])
def test_the_wider_rule_for_holds_judges_only_its_own_release(world, history, release, held):
    world.queue(renumbering(1, "777B", "1B"))
    world.run("keywords").ok()
    history.start(approve=1, max_claims=None, release=release)
    history.hold("place", held)
    history.archive()
    assert objections(world) == [f"a legal hold was in force on {held}"] * (release == "3.0.0")


@pytest.mark.parametrize("release", ["2.0.1", "3.0.0"])
def test_the_later_reading_of_a_date_judges_only_its_own_release(world, history, release):
    history.start(approve=1, max_claims=None, release=release)
    history.archive(closed="12/01/2025")
    assert objections(world) == ["01B had not closed by 2025-03-03"] * (release == "3.0.0")


def test_a_first_archive_without_approval(world, history):
    history.start(max_claims=100)
    history.archive()
    assert objections(world) == ["it brings its run's claims to 1, past the brake of 0"]


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"approve": 2, "max_claims": 9}, 2),
        ({"max_claims": 3}, 3),
        ({"max_claims": None}, 600),
        ({}, 600),
    ],
)
def test_an_archive_past_the_brake(world, history, options, limit):
    history.start()  # of release 1, which had no brake
    history.archive(200)
    history.start(approve=700, max_claims=None)
    history.archive(700)
    history.start(**options)
    history.archive(limit)
    history.archive()
    assert objections(world) == [
        f"it brings its run's claims to {limit + 1}, past the brake of {limit}"
    ]


def test_an_archive_that_an_operator_found_counts_against_the_run_that_tried_it(world, history):
    history.start(approve=1, max_claims=None)
    batch = history.attempt(2)
    history.start(approve=9, max_claims=None)
    history.start(job=Job.RESOLVE)
    batch.resolve(history.run.name, "me", "Found it", 7)
    history.save(batch)
    assert objections(world) == ["it brings its run's claims to 2, past the brake of 1"]


def test_a_claim_that_had_not_closed(world, history):
    history.start()
    history.archive(closed="2031-01-01")  # release 1 did not read close dates
    history.start(max_claims=None)
    history.archive(closed="2031-01-01")
    assert objections(world) == ["02B had not closed by 2025-03-03"]
