"""Finds in the journal what the ordering rule must know: the changes of higher record ids."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

from application.ports.journal import JournalReader
from domain.keys import QUERY_TYPES
from domain.keywords.conflicts import Blockers, reach_of
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import (
    Change,
    Older,
    Ruling,
    changes_of,
    has_lost_its_key,
    is_barred_by_restore,
    is_rival,
    rule_on,
)
from domain.keywords.renames import keys_among
from domain.keywords.sync import KeywordSync
from domain.text import canonical

Resending = tuple[KeywordSync, Collection[Instruction]]  # with the calls of today's settings


class NewerChanges:
    """Reads each history once, so it serves one listing, in which conflicts keep their order."""

    def __init__(
        self,
        journal: JournalReader,
        resent: Iterable[Resending] = (),
        current: Callable[[KeywordSync], KeywordSync] = lambda stored: stored,
    ) -> None:
        self._journal = journal
        self._current = current
        self._highest = journal.highest_record()
        self._keys_read: set[str] = set()
        self._by_key: defaultdict[str, list[Change]] = defaultdict(list)
        self._by_record: dict[int, list[Change]] = {}
        oldest_first = sorted(resent, key=lambda pair: pair[0].record_id)
        for sync, calls in oldest_first:
            self._file(sync, calls)
        # The run that reopened each record that will go.
        self._resent_in = {s.record_id: r.run for s, _ in oldest_first if (r := s.state.reopened)}
        while self._rule_out_any_of(oldest_first):
            pass

    def _rule_out_any_of(self, resent: Sequence[Resending]) -> bool:
        """One that fails holds later ones, for want of which earlier ones may fail in turn."""
        blockers, going = Blockers(), len(self._resent_in)
        for sync, calls in resent:
            assert sync.state.record
            reach = reach_of(sync.state.record)
            if not (
                calls
                and sync.record_id in self._resent_in
                and blockers.ahead_of(reach) is None
                and all(ruling.is_skip for ruling in self.rulings(sync, list(calls)))
            ):
                blockers.add(reach, sync.record_id)
                self._resent_in.pop(sync.record_id, None)
        return len(self._resent_in) < going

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
        return max((stored.position for stored, _ in self._journal.restores()), default=None)

    def rulings(self, sync: KeywordSync, calls: Sequence[Instruction]) -> Iterator[Ruling]:
        """One for each of the record's calls that must not be sent."""
        if not calls or self._highest is None or sync.record_id >= self._highest:
            return  # an ordinary record, for which nothing is looked up
        appeared_at = self._journal.position_of(sync, sync.state.appeared)
        older = Older.of(sync.record_id, sync.state, appeared_at)
        self._read_keys({tag for call in calls for tag in _tags_of(call)})
        by_other_keys: dict[tuple[str, str], list[Change]] = {}
        for call in dict.fromkeys(calls):
            trait = canonical(call.keyword), call.key.type
            if trait not in by_other_keys:
                by_other_keys[trait] = list(self._by_other_types_of_key(call, older))
            filed = [change for tag in _tags_of(call) for change in self._by_key[tag]]
            same_key = self._as_they_count(filed, older)
            changes = [*same_key, *by_other_keys[trait]]
            if ruling := rule_on(call, older, changes):
                yield ruling

    def _by_other_types_of_key(self, call: Instruction, older: Older) -> Iterator[Change]:
        """Any such change may share documents with the call, so the newest of each type will do."""
        journal, kinds = self._journal, sorted(QUERY_TYPES - {call.key.type})
        callers = [journal.newer_callers(older.record_id, call.keyword, kind) for kind in kinds]
        for record_ids in (*callers, journal.newer_dismissals(older.record_id)):
            for record_id in record_ids:
                if record_id not in self._by_record:
                    self._file(self._current(self._journal.load(KeywordSync(record_id))))
                changes = self._as_they_count(self._by_record[record_id], older)
                others = (self._by_its_key(c) for c in changes if c.key.type is not call.key.type)
                if rival := next((c for c in others if is_rival(c, call, older)), None):
                    yield rival
                    break

    def _as_they_count(self, changes: list[Change], older: Older) -> Iterator[Change]:
        """An earlier call counts in full, unless its record will follow in the same resend."""
        together = self._resent_in.get(older.record_id, "")
        for change in changes:
            follows = self._resent_in.get(change.record_id) == together
            yield change if follows or not change.resend else replace(change, resend=None)

    def _by_its_key(self, change: Change) -> Change:
        """Nor does it follow, if its key no longer finds the same documents."""
        if change.resend:
            self._read_keys({tag := canonical(change.key.value)})
            if has_lost_its_key(change, self._by_key[tag]):
                return replace(change, resend=None)
        return change

    def _read_keys(self, tags: set[str]) -> None:
        for sync in self._journal.records_naming(tags - self._keys_read):
            if sync.record_id not in self._by_record:
                self._file(self._current(sync))
        self._keys_read |= tags

    def _file(self, sync: KeywordSync, to_resend: Collection[Instruction] = ()) -> None:
        position_of = cache(partial(self._journal.position_of, sync))
        changes = list(changes_of(sync.record_id, sync.state, position_of, to_resend))
        self._by_record[sync.record_id] = changes
        for change in changes:
            renamed = keys_among(change.keyword, change.value, change.prior_value)
            for tag in {canonical(key.value) for key in (change.key, *renamed)}:
                self._by_key[tag].append(change)


def _tags_of(call: Instruction) -> list[str]:
    """Of the key that it goes by, and any that it gives."""
    return [canonical(key.value) for key in (call.key, *keys_among(call.keyword, call.value))]
