"""Counts what the jobs did on each day, and in each run of one day, for the console.

Both are counted from the same events in the same way, so a day's runs add up to the day. Unlike a
report, these counts are not verified.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from application.audit.filters import Filters
from application.audit.period import (
    ENDINGS,
    NEW,
    Balance,
    Dated,
    Dating,
    Period,
    RollForward,
    WorkKind,
    work_kind_of,
)
from application.ports.journal import JournalReader, Search
from application.ports.system import Advance
from application.views.fold import Fold, Transition
from application.views.gaps import Gap, gaps_in
from application.views.runs import RunView, RunViews
from domain.catalogue import outcome_of
from domain.journal.purge import Purged
from domain.journal.run import Job, Run, RunStatus
from domain.journal.seal import Stored

FAILED, STILL_OPEN, CALLS_SENT = "failed", "still open", "calls sent"
RUNS, FAILED_RUNS = "runs", "failed runs"
_KIND_OF = {Job.KEYWORDS: WorkKind.RECORDS, Job.RETENTION: WorkKind.BATCHES}


# What an event counts as


class _Work:
    """Says what each event adds to the counts of records or of batches."""

    def __init__(self) -> None:
        self._last_failed: dict[str, date] = {}

    def counted_in(self, step: Transition, day: date) -> Iterator[str]:
        """Yields the counts that the event adds to. Repeated failures count once a day."""
        if step.has_opened:
            yield NEW
        if ending := step.closed_as:
            yield ending
        outcome, subject = outcome_of(step.event), step.event.subject
        if outcome == "sent":
            yield CALLS_SENT
        elif outcome == FAILED and self._last_failed.get(subject) != day:
            self._last_failed[subject] = day
            yield FAILED


def _kind_of_run_begun(step: Transition) -> WorkKind | None:
    """Returns the job's kind of work if the event starts a keyword or retention run."""
    run = step.view
    if isinstance(run, Run) and run.started and run.is_open and not step.before.is_open:
        return _KIND_OF.get(run.started.job)
    return None


def _headings(kind: WorkKind, *more: str) -> dict[str, str]:
    """The heading of each count, which says what it counts: "records sent", or "calls sent"."""
    headings = {name: f"{kind} {name}" for name in (NEW, *ENDINGS[kind], FAILED, *more)}
    return headings | ({CALLS_SENT: CALLS_SENT} if kind is WorkKind.RECORDS else {})


# Every day


@dataclass(frozen=True)
class JobOutcomes:
    """One job's counts. `days` has each UTC day on which it did anything, oldest first."""

    work: WorkKind
    balance: Balance
    days: dict[date, Counter[str]]

    @property
    def outcomes(self) -> tuple[str, ...]:
        return (*ENDINGS[self.work], FAILED)

    @property
    def columns(self) -> dict[str, str]:
        return _headings(self.work, STILL_OPEN) | {RUNS: RUNS, FAILED_RUNS: FAILED_RUNS}


class Outcomes:
    """The counts of every day. Each reading goes on from the last, so only the first takes long."""

    def __init__(self) -> None:
        self._dating, self._roll_forward, self._work = Dating(Period()), RollForward(), _Work()
        self._counts: Counter[tuple[date, WorkKind, str]] = Counter()
        self._unfinished: dict[str, tuple[date, WorkKind]] = {}
        self._last: Stored | None = None
        self._purge: Purged | None = None

    def is_continued_by(self, journal: JournalReader) -> bool:
        """Returns False if the journal was replaced or purged since the last reading."""
        if self._last is None:
            return True
        same_place = journal.entries(Search(first_position=self._last.position), limit=1)
        is_there = [entry.stored for entry in same_place] == [self._last]
        return is_there and journal.last_purge() == self._purge

    def read_on(self, journal: JournalReader, advance: Advance) -> list[JobOutcomes]:
        self._purge = journal.last_purge()
        rest = Search(first_position=self._last and self._last.position + 1)
        for step in map(Fold.over(journal), journal.entries(rest)):
            self._add(self._dating(step))
            self._last = step.stored
            advance(1)
        runs = RunViews(journal)
        interrupted = Counter(
            (*start, FAILED_RUNS)
            for name, start in self._unfinished.items()
            if (run := runs.named(name)) and run.status.went_wrong
        )
        return [self._of(kind, self._counts + interrupted) for kind in WorkKind]

    def _add(self, dated: Dated) -> None:
        self._roll_forward.add(dated)
        step, day = dated.step, dated.time.date()
        if kind := work_kind_of(step):
            for what in self._work.counted_in(step, day):
                self._counts[day, kind, what] += 1
        elif kind := _kind_of_run_begun(step):
            self._unfinished[step.event.run] = day, kind
            self._counts[day, kind, RUNS] += 1
        elif isinstance(run := step.view, Run) and run.finished and run.name in self._unfinished:
            self._counts[*self._unfinished.pop(run.name), FAILED_RUNS] += run.status.went_wrong

    def _of(self, kind: WorkKind, counts: Counter[tuple[date, WorkKind, str]]) -> JobOutcomes:
        days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        for (day, of_kind, what), count in counts.items():
            if of_kind is kind:
                days[day][what] += count
        in_order, still_open = dict(sorted(days.items())), 0
        for of_day in in_order.values():
            still_open += of_day[NEW] - sum(of_day[ending] for ending in ENDINGS[kind])
            of_day[STILL_OPEN] = still_open
        return JobOutcomes(kind, self._roll_forward.balance(kind), in_order)


# The runs of one day


@dataclass(frozen=True)
class JobRuns:
    """What each run did on the day, even one that was killed or that went on past midnight."""

    work: WorkKind
    runs: list[tuple[RunView, Counter[str]]]
    idle_runs: int  # those that succeeded with nothing to do, which `runs` leaves out
    total: Counter[str]

    @property
    def columns(self) -> dict[str, str]:
        return _headings(self.work)


@dataclass(frozen=True)
class Day:
    """The runs of one day, for each job that ran on it."""

    gaps: list[Gap]
    jobs: list[JobRuns]


def runs_of_day(journal: JournalReader, day: date, advance: Advance) -> Day:
    period, work = Filters(since=str(day), until=str(day)).period(), _Work()
    by_run: dict[WorkKind, dict[str, Counter[str]]] = {kind: {} for kind in WorkKind}
    for step in map(Fold.over(journal), journal.entries(period)):
        if kind := work_kind_of(step):
            by_run[kind].setdefault(step.event.run, Counter()).update(work.counted_in(step, day))
        elif kind := _kind_of_run_begun(step):
            by_run[kind][step.event.run] = Counter()
        advance(1)
    views = RunViews(journal)
    jobs = [_job_runs(kind, counts, views) for kind, counts in by_run.items() if counts]
    return Day(gaps_in(journal, period), jobs)


def _job_runs(kind: WorkKind, by_run: dict[str, Counter[str]], views: RunViews) -> JobRuns:
    runs = [(run, counts) for name, counts in by_run.items() if (run := views.named(name))]
    busy = [(run, counts) for run, counts in runs if counts or run.status != RunStatus.SUCCEEDED]
    return JobRuns(kind, busy, len(runs) - len(busy), sum(by_run.values(), Counter()))
