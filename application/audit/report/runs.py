"""Whether the jobs ran throughout the period, and which runs failed or were interrupted."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from application.audit.period.dating import Dated, Place
from application.audit.report.tables import Cell, Named, Part, Table
from domain.journal.run import ClearingAnswered, ClearingAsked, Finished, Job, Started

SUCCEEDED, FAILED, INTERRUPTED = "succeeded", "failed", "interrupted"
UNFINISHED = "unfinished"

_SCHEDULED = (Job.KEYWORDS, Job.RETENTION, Job.CONFIRM)
_BY_JOB = (
    "A run counts in the period in which it started. It was interrupted if it recorded no ending, "
    "and a later run has had its lock. An unfinished one may still be at work. After a clearing "
    "with no answer, Imaging may have dropped records that the journal never saw."
)
_BY_JOB_COLUMNS = (
    "Job", "Runs", "Succeeded", "Failed", "Interrupted", "Unfinished", "Unanswered clearings",
)  # fmt: skip
_GAPS = (
    "The longest stretch of the period, after the job's first run ever, in which no such run "
    "started. In an old copy of the journal, the last stretch may be only the age of the copy."
)
_GAP_COLUMNS = ("Job", "Without", "Longest gap", "From", "To")
_BAD = "Runs of a job that ended alike, with no success between them, share a row."
_BAD_COLUMNS = ("First run", "Job", "Runs", "From", "To", "Ending", "Exit code", "First error")


@dataclass(slots=True)
class _Run:
    name: str
    job: Job
    started: datetime
    account: str
    place: Place
    after_successes: int = 0
    ending: str = UNFINISHED
    exit_code: int | None = None
    error: str | None = None


@dataclass
class _Starts:
    times: list[datetime] = field(default_factory=list)
    successes: list[datetime] = field(default_factory=list)
    has_run_before: bool = False


class Runs:
    """Takes the events after the period too: a run that began in it may end there."""

    def __init__(self) -> None:
        self._unfinished: dict[str, _Run] = {}
        self._latest: dict[Job, _Run] = {}
        self._not_succeeded: dict[str, _Run] = {}
        self._unanswered: Counter[Job] = Counter()
        self._starts: defaultdict[Job, _Starts] = defaultdict(_Starts)

    def add(self, dated: Dated) -> None:
        event, time, place = dated
        if isinstance(event, Started):
            self._start(_Run(event.run, event.job, time, event.identity.account, place))
        elif isinstance(event, ClearingAsked | ClearingAnswered):
            if (run := self._unfinished.get(event.run)) and run.place is Place.WITHIN:
                self._unanswered[run.job] += 1 if isinstance(event, ClearingAsked) else -1
        elif isinstance(event, Finished) and (run := self._unfinished.pop(event.run, None)):
            run.ending = FAILED if event.exit_code else SUCCEEDED
            run.exit_code, run.error = event.exit_code, event.error
            if not event.exit_code and run.name in self._not_succeeded:
                del self._not_succeeded[run.name]
                self._starts[run.job].successes.append(run.started)

    def _start(self, run: _Run) -> None:
        if (last := self._latest.get(run.job.lock)) and last.ending == UNFINISHED:
            last.ending = INTERRUPTED
        self._latest[run.job.lock] = self._unfinished[run.name] = run
        if run.place is Place.WITHIN:
            self._starts[run.job].times.append(run.started)
            run.after_successes = len(self._starts[run.job].successes)
            self._not_succeeded[run.name] = run
        elif run.place is Place.BEFORE:
            self._starts[run.job].has_run_before = True

    def account_of(self, name: str) -> str:
        """Of a run that is under way."""
        return self._unfinished[name].account if name in self._unfinished else "unknown"

    def in_words(self) -> str:
        by_job = {job: (+self._endings(job)).most_common() for job in Job}
        told = (
            f"{job}: {', '.join(f'{count:,} {ending}' for ending, count in endings)}"
            for job, endings in by_job.items()
            if endings
        )
        return "; ".join(told) or "none"

    def _endings(self, job: Job) -> Counter[str]:
        endings = Counter(run.ending for run in self._not_succeeded.values() if run.job is job)
        endings[SUCCEEDED] = len(self._starts[job].successes)
        return endings

    def part(self, since: datetime | None, end: datetime) -> Part:
        by_job: list[tuple[Cell, ...]] = []
        for job in Job:
            if (endings := self._endings(job)).total() or job in (Job.KEYWORDS, Job.RETENTION):
                counts = (endings[e] for e in (SUCCEEDED, FAILED, INTERRUPTED, UNFINISHED))
                by_job.append((job.value, endings.total(), *counts, self._unanswered[job]))
        gaps = [row for job in _SCHEDULED for row in self._gaps(job, since, end)]
        tables = [
            Table("By job", _BY_JOB, _BY_JOB_COLUMNS, by_job),
            Table("Longest gaps", _GAPS, _GAP_COLUMNS, gaps),
            Table("Runs that did not succeed", _BAD, _BAD_COLUMNS, self._streaks()),
        ]
        return Part("Runs", tables)

    def _streaks(self) -> list[tuple[Cell, ...]]:
        """One stuck record fails every run, which must not bury the run that was killed."""
        streaks: dict[tuple[object, ...], list[_Run]] = {}
        for run in self._not_succeeded.values():
            alike = run.job, run.after_successes, run.ending, run.exit_code, run.error
            streaks.setdefault(alike, []).append(run)
        return [_row_of(runs) for runs in streaks.values()]

    def _gaps(self, job: Job, since: datetime | None, end: datetime) -> list[tuple[Cell, ...]]:
        starts, rows = self._starts[job], list[tuple[Cell, ...]]()
        if start := since if starts.has_run_before else min(starts.times, default=None):
            for what, times in (("a run", starts.times), ("a successful run", starts.successes)):
                stretches = pairwise(sorted([start, *times, max(start, end)]))
                from_, to = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
                rows.append((job.value, what, to - from_, from_, to))
        return rows


def _row_of(alike: list[_Run]) -> tuple[Cell, ...]:
    first, when = alike[0], (alike[0].started, alike[-1].started)
    ending = first.ending, first.exit_code, first.error
    return (Named("run", first.name), first.job.value, len(alike), *when, *ending)
