"""The whole journal's roll-forward, day by day, for the console's overview. Nothing is verified."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from application.audit.period.dating import Dated, Dating, Period
from application.audit.period.movements import ENDINGS, Move, Work
from application.audit.period.roll_forward import Balance, RollForward
from application.ports.journal import JournalReader, Selection
from application.ports.system import Advance
from domain.catalogue import outcome_of
from domain.journal.run import Finished, Job, Started
from domain.journal.seal import Stored
from domain.keywords import events as record
from domain.retention import events as batch

FAILED, STILL_OPEN = "failed", "still open"
RUNS, FAILED_RUNS, UNFINISHED_RUNS = "runs", "failed runs", "unfinished runs"

_WORK_OF = {Job.KEYWORDS: Work.RECORDS, Job.RETENTION: Work.BATCHES}


@dataclass(frozen=True)
class JobOutcomes:
    """`days` has each UTC day on which the job did anything, oldest first."""

    work: Work
    balance: Balance
    days: dict[date, Counter[str]]

    @property
    def outcomes(self) -> tuple[str, ...]:
        return (*ENDINGS[self.work], FAILED)

    @property
    def columns(self) -> tuple[str, ...]:
        return (
            Move.NEW,
            *ENDINGS[self.work],
            STILL_OPEN,
            FAILED,
            RUNS,
            FAILED_RUNS,
            UNFINISHED_RUNS,
        )


class Outcomes:
    """Each reading goes on from the last, so only the first takes long."""

    def __init__(self) -> None:
        self._dating, self._roll_forward = Dating(Period()), RollForward()
        self._counts: Counter[tuple[date, Work, str]] = Counter()
        self._last_failed: dict[str, date] = {}
        self._unfinished: dict[str, tuple[date, Work]] = {}
        self._last: Stored | None = None

    def is_continued_by(self, journal: JournalReader) -> bool:
        """Not if the journal was replaced since the last reading."""
        if self._last is None:
            return True
        same_place = journal.entries(Selection(first_position=self._last.position), limit=1)
        return [entry.stored for entry in same_place] == [self._last]

    def read_on(self, journal: JournalReader, advance: Advance) -> list[JobOutcomes]:
        for entry in journal.entries(
            Selection(first_position=self._last and self._last.position + 1)
        ):
            self._add(self._dating(entry))
            self._last = entry.stored
            advance(1)
        return [self._of(work) for work in Work]

    def _add(self, dated: Dated) -> None:
        self._roll_forward.add(dated)
        event, day = dated.event, dated.time.date()
        if isinstance(event, record.Failed | batch.Failed) and outcome_of(event) == FAILED:
            work = Work.RECORDS if isinstance(event, record.Failed) else Work.BATCHES
            self._counts[day, work, FAILED] += self._last_failed.get(event.subject) != day
            self._last_failed[event.subject] = day
        elif isinstance(event, Started) and event.job in _WORK_OF:
            self._unfinished[event.run] = day, _WORK_OF[event.job]
            self._counts[day, _WORK_OF[event.job], RUNS] += 1
        elif isinstance(event, Finished) and (start := self._unfinished.pop(event.run, None)):
            self._counts[*start, FAILED_RUNS] += event.exit_code != 0

    def _of(self, work: Work) -> JobOutcomes:
        days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        unfinished = (((*start, UNFINISHED_RUNS), 1) for start in self._unfinished.values())
        counts = [*self._roll_forward.by_day.items(), *self._counts.items(), *unfinished]
        for (day, of_work, what), count in counts:
            if of_work is work:
                days[day][what] += count
        in_order, still_open = dict(sorted(days.items())), 0
        for of_day in in_order.values():
            still_open += of_day[Move.NEW] - sum(of_day[ending] for ending in ENDINGS[work])
            of_day[STILL_OPEN] = still_open
        return JobOutcomes(work, self._roll_forward.balance(work), in_order)
