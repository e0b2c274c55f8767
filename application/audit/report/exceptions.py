"""The report's exceptions: each problem that was open during the period, and how it was closed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from application.ports.journal import JournalReader, Search
from application.sentences import describe
from application.views.fold import view_of
from application.views.problems import (
    Problem,
    in_order,
    problem_of_journal,
    problem_of_runs,
    problems_of,
)
from application.views.runs import RunView, RunViews
from application.wording import without_commands
from domain.journal.history import JournaledAggregate
from domain.journal.run import SCHEDULED_JOBS, Adopted, Job, Run, RunCause, RunStatus
from domain.journal.standing import Trouble
from domain.renumberings import claims_renumbered_by
from domain.retention.batch import RetentionBatch
from domain.retention.holds import LegalHold, LegalHolds

_NOTE = (
    "Everything that went wrong, or whose outcome was unknown, as it stood at the period's end. "
    "Open ones come first. The age runs until it was closed, or to the period's end."
)
_COLUMNS = (
    "About",
    "State",
    "Key",
    "Keyword",
    "Cause",
    "Since",
    "Age",
    "Closed",
    "Closed by",
    "Why",
)


class _Closing(NamedTuple):
    """When a problem was closed, by whom, and why."""

    time: datetime
    by: str
    why: str


@dataclass(slots=True)
class _Case:
    """One problem, from when it began. Its cause may change before it is put right."""

    problem: Problem
    first_cause: str

    def cells(self, end: datetime, closing: _Closing | None = None) -> tuple[Cell, ...]:
        problem = self.problem
        first, latest = map(without_commands, (self.first_cause, problem.in_full))
        return (
            Reference(problem.about, str(problem.name)),
            "closed" if closing else "open",
            Reference("key", problem.key.value) if problem.key else None,
            problem.keyword,
            first if latest == first else f"{first} Latest: {latest}",
            problem.since,
            max(end - problem.since, timedelta()),
            *(closing or (None, None, None)),
        )


class Exceptions:
    """Follows each problem from the event that opened it to the one that closed it.

    It finds both by comparing an aggregate's problems before and after every event.
    """

    def __init__(self, journal: JournalReader, holds: LegalHolds) -> None:
        """The caller applies the holds' own events to `holds`."""
        self._journal = journal
        self._runs = RunViews(journal)
        self._holds = holds
        self._cases: dict[object, dict[str, _Case]] = {}  # by aggregate or job, then by subject
        self._closed: list[tuple[datetime, tuple[Cell, ...]]] = []
        self._unfinished_run: dict[Job, str] = {}
        self._failed_runs: dict[Job, tuple[RunView, RunView]] = {}  # the first, and the last

    def add(self, dated: Dated) -> None:
        step, view = dated.step, dated.step.view
        if renumbered := claims_renumbered_by(step.event):
            self._holds.connected.connect(renumbered)
            if self._holds.covering(renumbered[0]):
                self._compare_batches_of(renumbered, dated)
        # Even under the same trouble, the record or the status may have changed.
        if step.before.trouble or step.after.trouble or isinstance(view, RetentionBatch):
            self._compare(view, dated)
        elif isinstance(view, Run):
            self._follow_run(view, dated)
        elif isinstance(view, LegalHold):
            self._compare_batches_of([view.number], dated)

    def add_open(self, problem: Problem) -> None:
        """Adds a problem of which the events themselves know nothing."""
        self._cases[problem.subject] = {problem.subject: _Case(problem, problem.in_full)}

    def open_problems(self, end: Search) -> list[Problem]:
        """Call it once, after the last event. `end` is the period's end, as a moment."""
        for job, name in self._unfinished_run.items():
            if not self._runs.is_in_hand(Trouble(RunCause.INTERRUPTED, in_hand_of=name), end):
                self._note_failure(job, self._runs.named(name))
        for cases in self._cases.values():
            for subject in [s for s, c in cases.items() if self._runs.is_in_hand(c.problem, end)]:
                del cases[subject]
        return in_order(case.problem for case in self._open_cases())

    @property
    def closed(self) -> int:
        return len(self._closed)

    def part(self, end: datetime) -> Section:
        open_ = sorted(self._open_cases(), key=lambda case: case.problem.since)
        closed = (cells for _, cells in sorted(self._closed, key=lambda pair: pair[0]))
        rows = [*(case.cells(end) for case in open_), *closed]
        return Section("Exceptions", [Table("Exceptions", _NOTE, _COLUMNS, rows)])

    def _open_cases(self) -> list[_Case]:
        return [case for cases in self._cases.values() for case in cases.values()]

    def _compare_batches_of(self, numbers: list[str], dated: Dated) -> None:
        """A hold or a renumbering can open or close a problem of a batch that left long ago."""
        now = Search(last_position=dated.step.stored.position)
        claims = self._holds.connected.claims_of(numbers)
        for batch in self._journal.batches_with_claims(claims.numbers):
            self._compare(view_of(self._journal, RetentionBatch(batch.name), now), dated)

    def _compare(self, view: JournaledAggregate, dated: Dated) -> None:
        before, after = self._cases.pop(view.id, {}), dict[str, _Case]()
        for problem in problems_of(view, self._holds):
            earlier = before.pop(problem.subject, None)
            was_problem = earlier and self._was_a_problem(earlier.problem, dated)
            first_cause = earlier.first_cause if earlier and was_problem else problem.in_full
            after[problem.subject] = _Case(problem, first_cause)
        for case in before.values():
            if self._was_a_problem(case.problem, dated):
                self._close(case, dated)
        if after:
            self._cases[view.id] = after

    def _was_a_problem(self, problem: Problem, dated: Dated) -> bool:
        """Returns False if its run was still dealing with it when this event came."""
        if problem.in_hand_of == dated.step.event.run:
            return False
        return not self._runs.is_in_hand(problem, Search(last_position=dated.step.stored.position))

    def _close(self, case: _Case, dated: Dated, why: str | None = None) -> None:
        if dated.place is not Place.WITHIN:
            return
        event = dated.step.event
        # An event names an account of its own exactly when a person decided it.
        by = getattr(event, "account", None) or f"a run, as {self._runs.account_of(event.run)}"
        closing = _Closing(dated.time, by, why or describe(event))
        self._closed.append((case.problem.since, case.cells(dated.time, closing)))

    def _follow_run(self, run: Run, dated: Dated) -> None:
        event, start = dated.step.event, run.started
        if isinstance(event, Adopted) and event.causes:
            # A job that is stopped writes nothing, so the journal learns of the stop only now.
            problem = problem_of_journal("adopted", "; ".join(event.causes), dated.time)
            self._close(_Case(problem, problem.in_full), dated)
        if not (start and start.job in SCHEDULED_JOBS and start.is_set_up):
            return

        job = start.job
        if run.is_open and not dated.step.before.is_open:
            if killed := self._unfinished_run.get(job):
                self._note_failure(job, self._runs.named(killed))
            self._unfinished_run[job] = run.name
        elif run.finished and self._unfinished_run.get(job) == run.name:
            del self._unfinished_run[job]
            if run.status.went_wrong:
                self._note_failure(job, RunView(run, start, run.status))
            elif run.status is RunStatus.SUCCEEDED and job in self._failed_runs:
                del self._failed_runs[job]
                for case in self._cases.pop(job).values():
                    self._close(case, dated, f"Run {run.name} succeeded.")

    def _note_failure(self, job: Job, run: RunView | None) -> None:
        if run is not None:
            first, _ = self._failed_runs.get(job, (run, run))
            self._failed_runs[job] = first, run
            case = _Case(problem_of_runs(first, run), problem_of_runs(first, first).in_full)
            self._cases[job] = {"its runs": case}
