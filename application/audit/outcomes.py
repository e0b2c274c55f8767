"""The whole journal's roll-forward, day by day, for the console's overview. Nothing is verified."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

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
from application.views.fold import Fold
from application.views.runs import RunViews
from domain.catalogue import outcome_of
from domain.journal.run import Job, Run
from domain.journal.seal import Stored

FAILED, STILL_OPEN, CALLS_SENT = "failed", "still open", "calls sent"
RUNS, FAILED_RUNS = "runs", "failed runs"
_KIND_OF = {Job.KEYWORDS: WorkKind.RECORDS, Job.RETENTION: WorkKind.BATCHES}


@dataclass(frozen=True)
class JobOutcomes:
    """`days` has each UTC day on which the job did anything, oldest first.

    All counts are of records or of batches, apart from the calls and the runs.
    """

    work: WorkKind
    balance: Balance
    days: dict[date, Counter[str]]

    @property
    def outcomes(self) -> tuple[str, ...]:
        return (*ENDINGS[self.work], FAILED)

    @property
    def columns(self) -> dict[str, str]:
        """The heading of each count."""
        of_work = (NEW, *ENDINGS[self.work], STILL_OPEN, FAILED)
        calls = (CALLS_SENT,) if self.work is WorkKind.RECORDS else ()
        headings = {name: f"{self.work} {name}" for name in of_work}
        return headings | {name: name for name in (*calls, RUNS, FAILED_RUNS)}


class Outcomes:
    """Each reading goes on from the last, so only the first takes long."""

    def __init__(self) -> None:
        self._dating, self._roll_forward = Dating(Period()), RollForward()
        self._counts: Counter[tuple[date, WorkKind, str]] = Counter()
        self._last_failed: dict[str, date] = {}
        self._unfinished: dict[str, tuple[date, WorkKind]] = {}
        self._last: Stored | None = None

    def is_continued_by(self, journal: JournalReader) -> bool:
        """Not if the journal was replaced since the last reading."""
        if self._last is None:
            return True
        same_place = journal.entries(Search(first_position=self._last.position), limit=1)
        return [entry.stored for entry in same_place] == [self._last]

    def read_on(self, journal: JournalReader, advance: Advance) -> list[JobOutcomes]:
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
        counts = self._roll_forward.by_day + self._counts + interrupted
        return [self._of(kind, counts) for kind in WorkKind]

    def _add(self, dated: Dated) -> None:
        self._roll_forward.add(dated)
        step, day = dated.step, dated.time.date()
        if kind := work_kind_of(step):
            outcome, subject = outcome_of(step.event), step.event.subject
            if outcome == "sent":
                self._counts[day, kind, CALLS_SENT] += 1
            elif outcome == FAILED and self._last_failed.get(subject) != day:
                self._counts[day, kind, FAILED] += 1
                self._last_failed[subject] = day
        elif isinstance(run := step.view, Run) and run.started and run.started.job in _KIND_OF:
            if run.is_open and not step.before.is_open:
                start = self._unfinished[run.name] = day, _KIND_OF[run.started.job]
                self._counts[*start, RUNS] += 1
            elif run.finished and run.name in self._unfinished:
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
