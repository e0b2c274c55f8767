"""Which record comes next, and what is to be done for it. A run and its dry run both follow it."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from application.keywords.failures import ID_REUSED, Failures
from application.keywords.log import KeywordLog
from application.keywords.newer_calls import NewerCalls
from application.keywords.resend_plan import ResendPlan
from application.ports.journal import JournalReader
from application.ports.remotes import KeywordService
from domain.errors import RuleError
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.flags import Flags
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import AFTER_A_PURGE, AFTER_A_RESTORE, Ruling
from domain.keywords.overtaking import Footprint, ids_to_hurry
from domain.keywords.records import Record
from domain.keywords.relation import KeyChanges
from domain.keywords.sync import MARKS_HAD_NO_EFFECT, KeywordSync

_A_WRITE = 1000  # records


@dataclass(slots=True)
class Pending:
    """A record that waits for its turn. One that is not listed is owed a mark, or is reopened."""

    sync: KeywordSync
    record: Record
    is_listed: bool


class PendingRecords:
    """`save` stores the subjects' new events; a dry run's drops them."""

    def __init__(
        self, run: str, journal: JournalReader | None, save: Callable[..., None], log: KeywordLog
    ) -> None:
        self.pending: dict[int, Pending] = {}
        self.run = run
        self.journal = journal
        self._save = save
        self.log = log
        self._taken: set[int] = set()
        outstanding = journal.outstanding_records() if journal else []
        self._unfinished = {sync.record_id: sync for sync in outstanding if sync.is_open}
        self._corrected = {sync.record_id for sync in outstanding if sync.state.calls.open_strays}
        for sync in self._unfinished.values():
            sync.note_interruptions(run)
        save(*self._unfinished.values())

    def take(self, record_id: int) -> Pending:
        """Each record has one turn in a run, however often it is listed."""
        self._taken.add(record_id)
        self._unfinished.pop(record_id, None)
        return self.pending.pop(record_id)

    def note_cleared(self, records: list[Record], flags: Flags) -> list[KeywordSync]:
        """Returns them unsaved."""
        cleared = self._recall([record.id for record in records])
        for sync, record in zip(cleared, records, strict=True):
            self.log.cleared(record)
            sync.clear(self.run, record, flags)
            self.pending.pop(record.id, None)
            self._unfinished.pop(record.id, None)
        return cleared

    def note_listing(self, records: list[Record], flags: Flags) -> None:
        if self.journal and not self._taken:
            waiting = self.journal.waiting_records()
            self._unfinished = {sync.record_id: sync for sync in waiting} | self._unfinished
        records = [record for record in records if not self._waits_for_a_resend(record)]
        fresh = iter(sorted((r for r in records if r.id not in self._taken), key=lambda r: r.id))
        while chunk := list(islice(fresh, _A_WRITE)):
            syncs = self._recall([record.id for record in chunk])
            for sync, record in zip(syncs, chunk, strict=True):
                sync.note_listed(self.run, record, flags)
                if sync.state.stray_calls:
                    self._corrected.add(record.id)
                self._add(Pending(sync, record, is_listed=True))
            self._save(*syncs)

        # Last, so that what this listing shows has appeared before what it withdraws has finished.
        listed = {record.id for record in records}
        for sync in [s for s in self._unfinished.values() if s.record_id not in listed]:
            self._note_unlisted(sync)

    def note_reopened(self, syncs: Iterable[KeywordSync]) -> None:
        for sync in syncs:
            self._note_unlisted(sync)

    def note_replaced_strays(self) -> None:
        """Ends the problem of each stray call whose target a newer call has set since.

        It reads the records anew, so all of the run's events must be stored first.
        """
        if not self._corrected:
            return
        newer = NewerCalls(self.journal)
        for sync in map(newer.record, sorted(self._corrected)):
            for call in list(sync.state.calls.open_strays):
                if later := newer.replacement_of(sync.state.effect_of(call)):
                    sync.note_stray_replaced(self.run, call, later.record_id)
            self._save(sync)

    def _waits_for_a_resend(self, record: Record) -> bool:
        """Another change under its id would end the resend, and leave an older value standing."""
        sync = self._unfinished.get(record.id)
        if not sync or not sync.state.is_resend or record.is_same_change(sync.state.record):
            return False
        if waits := not sync.state.is_settled:
            self.log.put_off(record)
        return waits

    def _note_unlisted(self, sync: KeywordSync) -> None:
        state = sync.state
        if state.record and (state.is_settled or state.reopened):
            self._add(Pending(sync, state.record, is_listed=False))
            return
        sync.withdraw(self.run)
        self.log.withdrawn(sync)
        self._save(sync)
        self.pending.pop(sync.record_id, None)
        del self._unfinished[sync.record_id]

    def _add(self, pending: Pending) -> None:
        self.pending[pending.record.id] = pending
        self._unfinished[pending.record.id] = pending.sync

    def _recall(self, record_ids: list[int]) -> list[KeywordSync]:
        blanks = {i: KeywordSync(i) for i in record_ids if i not in self._unfinished}
        if self.journal:
            self.journal.load_each(list(blanks.values()))
        return [blanks.get(i) or self._unfinished[i] for i in record_ids]


@dataclass(eq=False)
class Work:
    """One record on its way through a run."""

    sync: KeywordSync
    record: Record
    settings: DecisionSettings
    is_listed: bool
    is_held: bool = False
    has_failed: bool = False

    @cached_property
    def footprint(self) -> Footprint:
        """Not needed at all while calls go one at a time, and nothing has failed."""
        return Footprint.of(self.record, self.settings)


@dataclass
class KeywordPlan:
    backlog: PendingRecords
    settings: DecisionSettings
    failures: Failures
    log: KeywordLog
    urgent: Collection[str] = ()
    limit: int | None = None  # of listed records that are not held
    _order: deque[int] = field(default_factory=deque)
    _newer: NewerCalls = field(init=False)
    _resend: ResendPlan = field(init=False)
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
            yield Work(pending.sync, pending.record, self.settings, pending.is_listed)

    @property
    def key_changes(self) -> KeyChanges:
        return self._newer.key_changes

    @property
    def is_at_limit(self) -> bool:
        """A stuck record that fails again does not count, or it would starve the rest."""
        return self._counted - len(self._retried & self.failures.records) == self.limit

    def revise(self) -> None:
        """After each listing. Of records that a later one adds, only the hurried join this run."""
        pending = self.backlog.pending
        self._newer = NewerCalls(self.backlog.journal, (p.sync for p in pending.values()))
        self.failures.blockers.reconsider(self.key_changes)

        hurried: set[int] = set()
        if self.urgent:  # OPS-016
            records = (p.record for p in pending.values())
            hurried = ids_to_hurry(records, self.urgent, self.settings, self.key_changes)
        others = (i for i in self._order if i in pending and i not in hurried)
        self._order = deque([*sorted(hurried), *sorted(others)])  # BR-OBKS-003

        resent = (p for p in pending.values() if p.sync.state.is_resend)
        self._resend = ResendPlan.of(
            self._newer, [(p.sync, self._calls_left(p.sync, p.record)) for p in resent]
        )

    def calls_for(self, work: Work) -> list[Instruction]:
        """Holds, decides, skips or fails the record, and says so. What is returned may be sent."""
        sync, state = work.sync, work.sync.state
        calls, was_stuck = [], state.failure is not None or state.is_withdrawn_unsent
        if state.is_withdrawn_unsent:
            self.log.failed(work.record, ID_REUSED)
            self.failures.id_reused(work.footprint)
            work.has_failed = True
        elif work.is_listed and state.marks_have_no_effect:
            sync.fail_for_returning(self.backlog.run)
            self.log.failed(work.record, MARKS_HAD_NO_EFFECT)
            self.failures.returned(sync.record_id)
            work.has_failed = True
        elif state.is_settled:
            self.log.settled(sync, work.record)
        elif (behind := self._hold(work)) is not None:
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

    def _hold(self, work: Work) -> int | None:
        return self.failures.hold(work.footprint) if self.failures.blockers else None

    def _decide(self, work: Work) -> list[Instruction]:
        sync, run = work.sync, self.backlog.run
        try:
            if not sync.state.is_repair:
                sync.decide(run, work.record, self._settings_for(work.record))  # OP-004
            sync.keep_order(run, rulings := self._rulings_on(sync))  # OPS-013
            if sync.state.calls.due and self._newer.is_barred_by_restore(sync):
                sync.fail_order(run, AFTER_A_RESTORE)
            if sync.state.calls.due and self._newer.is_barred_by_purge(sync.record_id):
                sync.fail_order(run, AFTER_A_PURGE)
        except RuleError as error:
            self.log.failed(work.record, str(error))
            self.failures.undecidable(work.footprint, error)
            work.has_failed = True
            return []
        self.log.decided(sync, work.record, rulings)
        return sync.unsent

    def _rulings_on(self, sync: KeywordSync) -> list[Ruling]:
        if not sync.state.is_resend:
            return self._newer.rulings(sync, sync.unsent)
        planned = self._resend.rulings[sync.record_id]
        return [ruling for ruling in planned if sync.state.calls[ruling.call].due]

    def _settings_for(self, record: Record) -> DecisionSettings:
        return self.settings.with_changed_keys_of(record, self.key_changes)

    def _calls_left(self, sync: KeywordSync, record: Record) -> list[Instruction]:
        """What a resend of the record has still to send, under today's settings."""
        try:
            calls = (
                ()
                if sync.state.is_settled
                else decide(record, self._settings_for(record)).instructions
            )
        except RuleError:  # it fails at its turn
            return []
        return [call for call in calls if not sync.state.calls[call].accepted]


def show_plan(plan: KeywordPlan, onbase: KeywordService) -> Counter[str]:
    """Builds and logs each call. Counts what would be sent, be marked, and fail."""
    would: Counter[str] = Counter()
    for work in plan:
        for instruction in plan.calls_for(work):
            onbase.prepare(instruction)
            plan.log.would_send(work.record.id, instruction)
            would["send"] += 1
        plan.log.end(work.record.id)
        would["fail"] += work.has_failed
        would["mark"] += not (work.has_failed or work.is_held or work.sync.state.reopened)
    return would
