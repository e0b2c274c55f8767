"""The report's Runs sheet: whether the jobs ran throughout, and which runs went wrong."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from application.ports.journal import JournalReader
from application.views.runs import RunViews
from application.wording import without_commands
from domain.journal.run import SCHEDULED_JOBS, Job, Run, RunStatus

_BY_JOB = "A run counts in the period in which it started. A stopped one was asked to stop."
_UNANSWERED = (
    " After a clearing with no answer, Imaging may have dropped records that the journal never saw."
)
_STATUSES = (
    RunStatus.SUCCEEDED,
    RunStatus.STOPPED,
    RunStatus.FAILED,
    RunStatus.INTERRUPTED,
    RunStatus.RUNNING,
)
_GAPS = "In an old copy of the journal, the last gap may be only the age of the copy."
_GAP_COLUMNS = ("Job", "Without", "Longest gap", "From", "To")
_BAD = "Runs of a job that ended alike, with no success between them, share a row."
_BAD_COLUMNS = ("First run", "Job", "Runs", "From", "To", "Ending", "First error")


@dataclass(slots=True)
class _NotSucceeded:
    """A run of the period that has not succeeded, or not yet."""

    job: Job
    started: datetime
    after_successes: int
    status: RunStatus = RunStatus.RUNNING
    error: str | None = None
    unanswered_clearings: int = 0


@dataclass
class _Starts:
    """When one job's runs of the period started."""

    times: list[datetime] = field(default_factory=list)
    successes: list[datetime] = field(default_factory=list)
    has_run_before: bool = False


class RunCounts:
    """Counts the runs that started in the period.

    Give it the later events too, since a run that began in the period may end after it.
    """

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self._not_succeeded: dict[str, _NotSucceeded] = {}
        self._unanswered_in_successes: Counter[Job] = Counter()
        self._starts: defaultdict[Job, _Starts] = defaultdict(_Starts)

    def add(self, dated: Dated) -> None:
        step, time, place = dated
        if not (isinstance(run := step.view, Run) and run.started):
            return
        job = run.started.job
        starts = self._starts[job]
        if run.is_open and not step.before.is_open:
            starts.has_run_before |= place is Place.BEFORE
            if place is Place.WITHIN:
                starts.times.append(time)
                self._not_succeeded[run.name] = _NotSucceeded(job, time, len(starts.successes))
        elif known := self._not_succeeded.get(run.name):
            known.status, known.error = run.status, run.finished.error if run.finished else None
            known.unanswered_clearings = run.unanswered_clearings
            if run.status is RunStatus.SUCCEEDED:
                starts.successes.append(self._not_succeeded.pop(run.name).started)
                self._unanswered_in_successes[job] += run.unanswered_clearings

    def in_words(self) -> str:
        told = (
            f"{job}: {', '.join(f'{count:,} {status}' for status, count in statuses.most_common())}"
            for job in Job
            if (statuses := +self._statuses(job))
        )
        return "; ".join(told) or "none"

    def part(self, since: datetime | None, end: datetime) -> Section:
        gaps = [row for job in SCHEDULED_JOBS for row in self._gaps(job, since, end)]
        tables = [
            self._by_job(),
            Table("Longest gaps", _GAPS, _GAP_COLUMNS, gaps),
            Table("Runs that went wrong", _BAD, _BAD_COLUMNS, self._streaks()),
        ]
        return Section("Runs", tables)

    @cached_property
    def _others(self) -> dict[str, _NotSucceeded]:
        """The runs that did not succeed. Read it only after the last event.

        The events cannot show whether an unfinished run is still alive, so this asks the journal.
        """
        views = RunViews(self._journal)
        for name, run in self._not_succeeded.items():
            if run.status is RunStatus.RUNNING and (view := views.named(name)):
                run.status = view.status
        return self._not_succeeded

    def _statuses(self, job: Job) -> Counter[RunStatus]:
        statuses = Counter(run.status for run in self._others.values() if run.job is job)
        statuses[RunStatus.SUCCEEDED] += len(self._starts[job].successes)
        return statuses

    def _by_job(self) -> Table:
        unanswered = Counter(self._unanswered_in_successes)
        for run in self._others.values():
            unanswered[run.job] += run.unanswered_clearings
        rows: list[tuple[Cell, ...]] = [
            (job.value, statuses.total(), *(statuses[s] for s in _STATUSES), unanswered[job])
            for job in Job
            if (statuses := self._statuses(job)).total() or job in (Job.KEYWORDS, Job.RETENTION)
        ]
        columns = ("Job", "Runs", *(s.capitalize() for s in _STATUSES), "Unanswered clearings")
        return Table("By job", _BY_JOB + (_UNANSWERED if +unanswered else ""), columns, rows)

    def _streaks(self) -> list[tuple[Cell, ...]]:
        """Gives one row to each series of runs that ended alike.

        One stuck record fails every run, and all those rows would bury the one run that was killed.
        """
        streaks: dict[tuple[object, ...], list[tuple[str, _NotSucceeded]]] = {}
        for name, run in self._others.items():
            if run.status.went_wrong:
                alike = run.job, run.after_successes, run.status, run.error
                streaks.setdefault(alike, []).append((name, run))
        return [_row_of(runs) for runs in streaks.values()]

    def _gaps(self, job: Job, since: datetime | None, end: datetime) -> list[tuple[Cell, ...]]:
        """Finds the longest time with no run, and with no success, since the job's first run."""
        starts, rows = self._starts[job], list[tuple[Cell, ...]]()
        if start := since if starts.has_run_before else min(starts.times, default=None):
            for what, times in (("a run", starts.times), ("a successful run", starts.successes)):
                stretches = pairwise(sorted([start, *times, max(start, end)]))
                from_, to = max(stretches, key=lambda stretch: stretch[1] - stretch[0])
                rows.append((job.value, what, to - from_, from_, to))
        return rows


def _row_of(alike: list[tuple[str, _NotSucceeded]]) -> tuple[Cell, ...]:
    (name, first), (_, last) = alike[0], alike[-1]
    when, error = (first.started, last.started), first.error and without_commands(first.error)
    return (Reference("run", name), first.job.value, len(alike), *when, first.status.value, error)
