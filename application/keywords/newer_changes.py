"""Finds in the journal what the ordering rule must know: the changes of higher record ids."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from application.index import GIVEN_UP, RESTORE_TAG, call_trait, key_tag
from application.ports.journal import JournalReader, Selection
from domain.keys import QUERY_TYPES
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import (
    Change,
    Older,
    Ruling,
    changes_of,
    is_barred_by_restore,
    is_rival,
    rule_on,
)
from domain.keywords.sync import KeywordSync
from domain.text import canonical


class NewerChanges:
    """Reads each history once, so it serves one listing, in which conflicts keep their order.

    `resent` holds the records of a resend, each with the calls that today's settings give it.
    """

    def __init__(
        self,
        journal: JournalReader,
        resent: Iterable[tuple[KeywordSync, Collection[Instruction]]] = (),
        current: Callable[[KeywordSync], KeywordSync] = lambda stored: stored,
    ) -> None:
        self._journal = journal
        self._current = current
        self._highest = journal.highest_record()
        self._keys_read: set[str] = set()
        self._by_key: defaultdict[str, list[Change]] = defaultdict(list)
        self._by_record: dict[int, list[Change]] = {}
        self._resent_in: dict[int, str] = {}  # the run that reopened each record that will go
        newest_first = sorted(resent, key=lambda pair: pair[0].record_id, reverse=True)
        for sync, calls in newest_first:
            self._file(sync, calls)
        for sync, calls in newest_first:
            if reopened := sync.state.reopened:
                self._resent_in[sync.record_id] = reopened.run
                if not calls or not all(r.is_skip for r in self.rulings(sync, list(calls))):
                    del self._resent_in[sync.record_id]

    def is_barred_by_restore(self, sync: KeywordSync, lost: Sequence[Instruction] = ()) -> bool:
        """`lost` holds the calls of a repair. A resend is an operator's own word."""
        state = sync.state
        if lost:
            version = min(state.calls[call].reached or 0 for call in lost)
        elif state.listed > state.appeared and not state.reopened:
            version = state.appeared
        else:
            return False
        return is_barred_by_restore(self._journal.position_of(sync, version), self._restored_at)

    @cached_property
    def _restored_at(self) -> int | None:
        restores = self._journal.entries(Selection(tag=RESTORE_TAG), newest_first=True, limit=1)
        return next((stored.position for stored, _ in restores), None)

    def rulings(self, sync: KeywordSync, calls: Sequence[Instruction]) -> Iterator[Ruling]:
        """One for each of the record's calls that must not be sent."""
        if not calls or self._highest is None or sync.record_id >= self._highest:
            return  # an ordinary record, for which nothing is looked up
        appeared_at = self._journal.position_of(sync, sync.state.appeared)
        older = Older(sync.record_id, appeared_at, sync.state.is_resend)
        self._read_keys({key_tag(call.key.value) for call in calls})
        by_other_keys: dict[str, list[Change]] = {}
        for call in dict.fromkeys(calls):
            trait = call_trait(call.keyword, call.key.type)
            if trait not in by_other_keys:
                by_other_keys[trait] = list(self._by_other_types_of_key(call, older))
            same_key = self._as_they_count(self._by_key[key_tag(call.key.value)], older)
            changes = [*same_key, *by_other_keys[trait]]
            if ruling := rule_on(call, older, changes):
                yield ruling

    def _by_other_types_of_key(self, call: Instruction, older: Older) -> Iterator[Change]:
        """Any such change may share documents with the call, so the newest of each type will do."""
        traits = [call_trait(call.keyword, kind) for kind in sorted(QUERY_TYPES - {call.key.type})]
        for trait in (*traits, GIVEN_UP):
            for record_id in self._journal.records_above(older.record_id, trait):
                if record_id not in self._by_record:
                    self._file(self._current(self._journal.recall(KeywordSync(record_id))))
                changes = self._as_they_count(self._by_record[record_id], older)
                others = (c for c in changes if c.key.type is not call.key.type)
                if rival := next((c for c in others if is_rival(c, call, older)), None):
                    yield rival
                    break

    def _as_they_count(self, changes: list[Change], older: Older) -> Iterator[Change]:
        """An earlier call counts in full, unless its record will follow in the same resend."""
        together = self._resent_in.get(older.record_id, "")
        for change in changes:
            follows = self._resent_in.get(change.record_id) == together
            yield change if follows or not change.resend else replace(change, resend=None)

    def _read_keys(self, tags: set[str]) -> None:
        for sync in self._journal.tagged(KeywordSync, list(tags - self._keys_read)):
            if sync.record_id not in self._by_record:
                self._file(self._current(sync))
        self._keys_read |= tags

    def _file(self, sync: KeywordSync, to_resend: Collection[Instruction] | None = None) -> None:
        position_of = cache(partial(self._journal.position_of, sync))
        changes = list(changes_of(sync.record_id, sync.state, position_of, to_resend))
        self._by_record[sync.record_id] = changes
        for change in changes:
            self._by_key[key_tag(change.key.value)].append(change)
            if change.value and canonical(change.keyword) in QUERY_TYPES:
                self._by_key[key_tag(change.value)].append(change)
