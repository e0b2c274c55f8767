"""This module says which record comes next, and what is to be done for it.

A run, a resend and their dry runs all follow the same plan, so a dry run shows what a run would do.
"""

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

_RECORDS_PER_WRITE = 1000


@dataclass(slots=True)
class Pending:
    """A pending record waits for its turn.

    One that Imaging does not list either still needs its mark, or was reopened to be sent again.
    """

    sync: KeywordSync
    record: Record
    is_listed: bool


class PendingRecords:
    """This compares Imaging's listing with what earlier runs left unfinished (OPS-006).

    It journals what is new, corrected or withdrawn, and keeps the records that still need a turn.
    `save` stores the new events of the aggregates that it is given. A dry run's `save` does
    nothing.
    """

    def __init__(
        self, run: str, journal: JournalReader | None, save: Callable[..., None], log: KeywordLog
    ) -> None:
        self.by_id: dict[int, Pending] = {}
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
        return self.by_id.pop(record_id)

    def note_cleared(self, records: list[Record], flags: Flags) -> list[KeywordSync]:
        """Notes that Imaging cleared these records, and returns them for the caller to save."""
        cleared = self._load([record.id for record in records])
        for sync, record in zip(cleared, records, strict=True):
            self.log.cleared(record)
            sync.clear(self.run, record, flags)
            self.by_id.pop(record.id, None)
            self._unfinished.pop(record.id, None)
        return cleared

    def note_listing(self, records: list[Record], flags: Flags) -> None:
        if self.journal and not self._taken:
            waiting = self.journal.waiting_records()
            self._unfinished = {sync.record_id: sync for sync in waiting} | self._unfinished
        records = [record for record in records if not self._waits_for_a_resend(record)]
        fresh = iter(sorted((r for r in records if r.id not in self._taken), key=lambda r: r.id))
        while chunk := list(islice(fresh, _RECORDS_PER_WRITE)):
            syncs = self._load([record.id for record in chunk])
            for sync, record in zip(syncs, chunk, strict=True):
                sync.note_listed(self.run, record, flags)
                if sync.state.stray_calls:
                    self._corrected.add(record.id)
                self._add(Pending(sync, record, is_listed=True))
            self._save(*syncs)

        # Withdrawals are journaled last. Otherwise a record of this same listing would seem to
        # have appeared after a withdrawn one had ended, and be taken for a late id (see `rule_on`).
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
        """Whether this is a new change under the id of a record that is still being resent.

        Taking it now would cut the resend short, which could leave an older value on the documents.
        """
        sync = self._unfinished.get(record.id)
        if not sync or not sync.state.is_resend or record.is_same_change(sync.state.record):
            return False
        if waits := not sync.state.is_settled:
            self.log.waits_for_resend(record)
        return waits

    def _note_unlisted(self, sync: KeywordSync) -> None:
        state = sync.state
        if state.record and (state.is_settled or state.reopened):
            self._add(Pending(sync, state.record, is_listed=False))
            return
        sync.withdraw(self.run)
        self.log.withdrawn(sync)
        self._save(sync)
        self.by_id.pop(sync.record_id, None)
        del self._unfinished[sync.record_id]

    def _add(self, pending: Pending) -> None:
        self.by_id[pending.record.id] = pending
        self._unfinished[pending.record.id] = pending.sync

    def _load(self, record_ids: list[int]) -> list[KeywordSync]:
        blanks = {i: KeywordSync(i) for i in record_ids if i not in self._unfinished}
        if self.journal:
            self.journal.load_each(list(blanks.values()))
        return [blanks.get(i) or self._unfinished[i] for i in record_ids]


@dataclass(eq=False)
class Work:
    """This is one record on its way through a run, from its turn to its mark."""

    sync: KeywordSync
    record: Record
    settings: DecisionSettings
    is_listed: bool
    is_held: bool = False
    has_failed: bool = False

    @cached_property
    def footprint(self) -> Footprint:
        """The record's footprint, made lazily since only failures and overlapping calls need it."""
        return Footprint.of(self.record, self.settings)


@dataclass
class KeywordPlan:
    """The plan gives the records their turns: urgent ones first, and otherwise by ascending id.

    Iterate over it to take each record, and ask `calls_for` what is to be sent for that record.
    """

    pending: PendingRecords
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
        self._order.extend(self.pending.by_id)
        self.revise()

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Work]:
        while self._order and not self.is_at_limit and not self.failures.ends_run:
            taken = self.pending.take(self._order.popleft())
            yield Work(taken.sync, taken.record, self.settings, taken.is_listed)

    @property
    def key_changes(self) -> KeyChanges:
        return self._newer.key_changes

    @property
    def is_at_limit(self) -> bool:
        """A stuck record that fails again does not count, or a few could use up the limit."""
        return self._counted - len(self._retried & self.failures.records) == self.limit

    def revise(self) -> None:
        """Orders the records again after a listing.

        Of the records that a later listing adds, only the urgent ones and those that they depend on
        join this run.
        """
        by_id = self.pending.by_id
        self._newer = NewerCalls(self.pending.journal, (p.sync for p in by_id.values()))
        self.failures.blockers.reconsider(self.key_changes)

        hurried: set[int] = set()
        if self.urgent:  # OPS-016
            records = (p.record for p in by_id.values())
            hurried = ids_to_hurry(records, self.urgent, self.settings, self.key_changes)
        others = (i for i in self._order if i in by_id and i not in hurried)
        self._order = deque([*sorted(hurried), *sorted(others)])  # BR-OBKS-003

        resent = (p for p in by_id.values() if p.sync.state.is_resend)
        self._resend = ResendPlan.of(
            self._newer, [(p.sync, self._calls_left(p.sync, p.record)) for p in resent]
        )

    def calls_for(self, work: Work) -> list[Instruction]:
        """Fails, holds or decides the record, logs that, and returns the calls that may be sent."""
        sync, state = work.sync, work.sync.state
        calls, was_stuck = [], state.failure is not None or state.is_withdrawn_unsent
        if state.is_withdrawn_unsent:
            self.log.failed(work.record, ID_REUSED)
            self.failures.id_reused(work.footprint)
            work.has_failed = True
        elif work.is_listed and state.marks_have_no_effect:
            sync.fail_for_ignored_marks(self.pending.run)
            self.log.failed(work.record, MARKS_HAD_NO_EFFECT)
            self.failures.mark_ignored(sync.record_id)
            work.has_failed = True
        elif state.is_settled:
            self.log.settled(sync, work.record)
        elif (behind := self._hold(work)) is not None:
            sync.hold(self.pending.run, work.record, behind)
            self.log.held(work.record, behind)
            work.is_held = True
        else:
            calls = self._decide(work)
        if self.limit and work.is_listed and not work.is_held:
            self._counted += 1
            if was_stuck:
                self._retried.add(sync.record_id)
        return calls

    def release(self, work: Work) -> None:
        """Frees a record that has been marked, so that a long run does not keep them all."""
        self._newer.release(work.record.id)

    def _hold(self, work: Work) -> int | None:
        return self.failures.hold(work.footprint) if self.failures.blockers else None

    def _decide(self, work: Work) -> list[Instruction]:
        sync, run = work.sync, self.pending.run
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
        """Returns what a resend of the record has still to send, under today's settings."""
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
    """Follows the plan for a dry run, building and logging each call without sending it.

    Returns how many calls would be sent, and how many records would be marked or fail.
    """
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
