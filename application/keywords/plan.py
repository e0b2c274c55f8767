"""Which record comes next, and what is to be done for it. A run and its dry run both follow it."""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from application.keywords.backlog import Backlog
from application.keywords.failures import ID_REUSED, Failures
from application.keywords.log import KeywordLog
from application.keywords.newer_changes import NewerChanges
from domain.errors import RuleError
from domain.keywords.conflicts import Reach, reach_of
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import AFTER_A_RESTORE, Ruling
from domain.keywords.records import Record
from domain.keywords.sync import MARKS_HAD_NO_EFFECT, KeywordSync
from domain.keywords.urgency import ids_to_hurry


@dataclass(eq=False, slots=True)
class Work:
    """One record on its way through a run."""

    sync: KeywordSync
    record: Record
    reach: Reach
    is_listed: bool
    is_held: bool = False
    has_failed: bool = False


@dataclass
class Plan:
    backlog: Backlog
    settings: DecisionSettings
    failures: Failures
    log: KeywordLog
    urgent: Collection[str] = ()
    limit: int | None = None  # of listed records that are not held
    _order: deque[int] = field(default_factory=deque)
    _newer: NewerChanges | None = None
    _resent: set[int] = field(default_factory=set)
    _counted: int = 0
    _retried: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._order.extend(self.backlog.pending)
        self.revise()

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Work]:
        while self._order and not self.is_at_limit and not self.failures.ends_run:
            pending = self.backlog.take(self._order.popleft())
            yield Work(pending.sync, pending.record, reach_of(pending.record), pending.is_listed)

    @property
    def is_at_limit(self) -> bool:
        """A stuck record that fails again does not count, or it would starve the rest."""
        return self._counted - len(self._retried & self.failures.records) == self.limit

    def revise(self) -> None:
        """After each listing. Of records that a later one adds, only the hurried join this run."""
        pending, journal = self.backlog.pending, self.backlog.journal
        records = (p.record for p in pending.values())
        hurried = ids_to_hurry(records, self.urgent) if self.urgent else set()  # OPS-016
        others = (i for i in self._order if i in pending and i not in hurried)
        self._order = deque([*sorted(hurried), *sorted(others)])  # BR-OBKS-003
        resent = [
            (p.sync, self._calls_of(p.record))
            for p in pending.values()
            if p.sync.state.is_resend and not p.sync.state.dismissed
        ]
        self._resent = {sync.record_id for sync, _ in resent}
        self._newer = NewerChanges(journal, resent, self.backlog.current) if journal else None

    def calls_for(self, work: Work) -> list[Instruction]:
        """Holds, decides, skips or fails the record, and says so. What is returned may be sent."""
        sync, state = work.sync, work.sync.state
        calls, was_stuck = [], state.failure is not None or state.is_withdrawn_unsent
        if state.is_withdrawn_unsent:
            self.log.failed(work.record, ID_REUSED)
            self.failures.id_reused(sync.record_id, work.reach)
            work.has_failed = True
        elif work.is_listed and state.marks_have_no_effect:
            sync.fail_for_returning(self.backlog.run)
            self.log.failed(work.record, MARKS_HAD_NO_EFFECT)
            self.failures.returned(sync.record_id)
            work.has_failed = True
        elif state.is_settled:
            self.log.settled(sync, work.record)
        elif (behind := self.failures.hold(work.reach)) is not None:
            sync.hold(self.backlog.run, work.record, behind)
            self.log.held(work.record, behind)
            work.is_held = True
        else:
            calls = self._decide(work)
        if self.limit and work.is_listed and not work.is_held:
            self._counted += 1
            if was_stuck:
                self._retried.add(sync.record_id)
        return calls

    def _decide(self, work: Work) -> list[Instruction]:
        sync, run, rulings = work.sync, self.backlog.run, list[Ruling]()
        try:
            if not sync.state.is_repair:
                sync.decide(run, work.record, self.settings)  # OP-004
            if self._newer:
                sync.keep_order(run, rulings := list(self._newer.rulings(sync, sync.unsent)))
                if sync.state.calls.due and self._newer.is_barred_by_restore(sync):
                    sync.fail_order(run, AFTER_A_RESTORE)
        except RuleError as error:
            self.log.failed(work.record, str(error))
            rivals = {ruling.newer.record_id for ruling in rulings if not ruling.is_skip}
            is_alone = sync.state.is_resend and not rivals <= self._resent
            self.failures.undecidable(sync.record_id, work.reach, error, is_resent_alone=is_alone)
            work.has_failed = True
            return []
        self.log.decided(sync, work.record, rulings)
        return sync.unsent

    def _calls_of(self, record: Record) -> frozenset[Instruction]:
        try:
            return frozenset(decide(record, self.settings).instructions)
        except RuleError:  # it fails at its turn
            return frozenset()
