"""Imaging's listing, set against what earlier runs left unfinished (OPS-006)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from application.keywords.log import KeywordLog
from application.keywords.newer_calls import NewerCalls
from application.ports.journal import JournalReader
from domain.keywords.flags import Flags
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync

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
