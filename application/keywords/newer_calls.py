"""This module finds in the journal the newer calls that affect an older one (OPS-013).

The rules are in `domain.keywords.ordering`. The work here is to find the few newer calls that
matter without reading every record. An ordinary record has the highest id so far, and costs no
search at all.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from heapq import merge

from application.ports.journal import JournalReader
from domain.journal.purge import Purged
from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import (
    AFTER_A_PURGE,
    AFTER_A_RESTORE,
    PastEffect,
    Ruling,
    rule_on,
)
from domain.keywords.relation import Effect, Family, KeyChanges, Relation, is_key_keyword, relate
from domain.keywords.sync import KeywordSync

_Filed = dict[Key | Family, list[PastEffect]]
_Lists = dict[tuple[str, str | None], list[PastEffect]]  # by keyword and custom query; newest first


class NewerCalls:
    """This answers whether a call may be sent, repaired or resent, given all newer records.

    It reads each history once and remembers it, so one instance serves one listing, or one pass of
    `confirm`. Records in `in_hand` are used in place of the stored ones, since a dry run stores
    none of their new events. A dry run may also have no journal at all.
    """

    def __init__(self, journal: JournalReader | None, in_hand: Iterable[KeywordSync] = ()) -> None:
        self._journal = journal
        self._highest = journal.highest_record() if journal else None
        self._in_hand = {sync.record_id: sync for sync in in_hand}
        self._given = frozenset(self._in_hand)  # whose key changes are known without a look-up
        self._filed: dict[int, _Filed] = {}
        self._by_key: dict[Key, tuple[_UnreadIds, _Lists]] = {}
        self._by_family: dict[Family, tuple[_UnreadIds, list[PastEffect]]] = {}
        self._dismissals = _UnreadIds(journal.dismissed_records() if journal else iter(()))
        self._dismissed: _Filed = defaultdict(list)
        self._is_ignored: Callable[[Effect], bool] = lambda _: False
        self.key_changes = KeyChanges(_key_changes_of(self._in_hand.values()), self._look_up)

    def ignoring(self, is_ignored: Callable[[Effect], bool]) -> "NewerCalls":
        """Returns a view in which some calls were never made. It shares what has been read."""
        narrowed = copy(self)
        narrowed._is_ignored, narrowed._by_family = is_ignored, {}
        return narrowed

    def by_key(self, key: Key, after: int, keyword: str | None = None) -> Iterator[PastEffect]:
        """Yields what records above `after` sent or left unsent by this key, lowest id first.

        If a keyword is given, it yields only the effects on that keyword.
        """
        lists = self._lists_of(key, after).items()
        wanted = (_above(after, each) for (own, _), each in lists if keyword in (None, own))
        return merge(*wanted, key=lambda past: past.effect.record_id)

    def related_to(self, effect: Effect) -> Iterator[tuple[PastEffect, Relation]]:
        """Yields newer effects that are not independent of this one, at least one if any exists.

        Any with the same target come first. Of those by other types of key, only the newest are
        given. Some may come twice.
        """
        if self._highest is None or effect.record_id >= self._highest:
            return  # an ordinary record, for which nothing is looked up
        for past in self._candidates(effect):
            if past.effect.record_id > effect.record_id and not self._is_ignored(past.effect):
                relation = relate(effect, past.effect, self.key_changes)
                if relation is not Relation.INDEPENDENT:
                    yield past, relation

    def replacement_of(self, effect: Effect) -> Effect | None:
        """Returns a newer call with the same target that OnBase has accepted, if there is one."""
        for past in self._by_same_query(effect):
            if relate(effect, past.effect, self.key_changes) is not Relation.SAME_TARGET:
                break
            if past.is_accepted:
                return past.effect
        return None

    def records_by_either_key(self, effect: Effect) -> list[int]:
        """Returns the newer records that used the old or the new key of this key change.

        If the key change was lost, their calls may have missed its documents, or reached them
        wrongly. If one of them is itself a key change, the records that used its keys count too.
        """
        found: set[int] = set()
        keys = list(effect.key_change.keys if effect.key_change else ())
        for key in keys:  # which grows meanwhile
            dismissed = self._dismissed_above(effect.record_id, [key])
            for newer in (
                past.effect for past in (*self.by_key(key, effect.record_id), *dismissed)
            ):
                found.add(newer.record_id)
                changed = newer.key_change.keys if newer.key_change else ()
                keys += [each for each in changed if each not in keys]
        return sorted(found)

    def ruling_on(self, sync: KeywordSync, call: Instruction) -> Ruling | None:
        """Returns None if nothing newer stands in the call's way."""
        for newer, relation in self.related_to(sync.state.effect_of(call)):
            return rule_on(call, newer.effect, relation, is_late=self._had_finished(sync, newer))
        return None

    def rulings(self, sync: KeywordSync, calls: Iterable[Instruction]) -> list[Ruling]:
        """Returns a ruling for each of the record's calls that must not be sent."""
        rulings = (
            sync.state.unless_a_repeat(call, self.ruling_on(sync, call))
            for call in dict.fromkeys(calls)
        )
        return [ruling for ruling in rulings if ruling]

    def why_not_repair(self, sync: KeywordSync, call: Instruction) -> str | None:
        """A repair goes only if it is independent of every newer call."""
        effect = sync.state.effect_of(call)
        if sync.state.calls[call].stray:
            return f"Imaging has corrected the record since its call for {call.key}"
        if obstacle := self.why_never_again(effect):
            return obstacle
        if self._is_before_a_restore(sync, sync.state.calls[call].reached):
            return AFTER_A_RESTORE
        ruling = self.ruling_on(sync, call)
        return ruling.cause if ruling else None

    def why_never_again(self, effect: Effect) -> str | None:
        """Says why no repair or resend may ever send the call. A key change is one such call."""
        if self.is_barred_by_purge(effect.record_id):
            return AFTER_A_PURGE
        if effect.key_change:
            return f"it changes the {effect.keyword}, and its old key may find other documents now"
        if change := self.key_changes.outdating(effect):
            return (
                f"its call for {effect.key} is out of date, since record {change.record_id} "
                f"changes the {change.keyword} of {change.key}"
            )
        return None

    def is_barred_by_restore(self, sync: KeywordSync) -> bool:
        """Whether the record's due calls rest on a choice that a restore has put in doubt.

        That is so for a resend or a repair that began before the restore, and for a change from
        before it that has since been corrected or listed again. Any other change was listed all
        along, so the lost runs kept it in order.
        """
        state = sync.state
        if state.reopened:
            return self._is_before_a_restore(sync, state.reopened.originator_version)
        return state.listed > state.appeared and self.predates_a_restore(sync)

    def predates_a_restore(self, sync: KeywordSync) -> bool:
        """Whether calls that the journal lost in a restore may be newer than this record's."""
        return self._is_before_a_restore(sync, sync.state.appeared)

    def is_barred_by_purge(self, record_id: int) -> bool:
        return self._last_purge is not None and self._last_purge.may_have_removed_newer_than(
            record_id
        )

    def record(self, record_id: int) -> KeywordSync:
        blank = KeywordSync(record_id)
        return self._in_hand.get(record_id) or (
            self._journal.load(blank) if self._journal else blank
        )

    def release(self, record_id: int) -> None:
        """Lets go of a finished record. Its calls are stored, so they can be read if need be."""
        self._in_hand.pop(record_id, None)

    def _candidates(self, effect: Effect) -> Iterator[PastEffect]:
        """Yields the effects that could be related to this one, for `relate` to decide."""
        after, changed = effect.record_id, effect.key_change.keys if effect.key_change else ()
        keys = list(dict.fromkeys((effect.key, *changed)))
        yield from self._by_same_query(effect)
        for key in keys:
            yield from self.by_key(key, after, None if key in changed else effect.keyword)
        for change in self.key_changes.after(after, effect.key):
            yield from self._effects_of(change.record_id).get(change.key, ())
        families = [
            *effect.overlapping_families(self.key_changes),
            *effect.families_that_overwrite_its_key(),
        ]
        for family in families:
            yield from self._newest_of(family, after)
        yield from self._dismissed_above(after, (*keys, *families))

    def _by_same_query(self, effect: Effect) -> Iterator[PastEffect]:
        lists = self._lists_of(effect.key, effect.record_id)
        return _above(effect.record_id, lists.get((effect.keyword, effect.custom_query), []))

    def _lists_of(self, key: Key, after: int) -> _Lists:
        """Returns the effects by this key. They include those of every record above `after`."""
        if self._journal is None or self._highest is None or after >= self._highest:
            return {}
        if key not in self._by_key:
            self._by_key[key] = _UnreadIds(self._journal.callers(key)), defaultdict(list)
        unread, lists = self._by_key[key]
        for record_id in unread.above(after):
            for past in self._effects_of(record_id).get(key, ()):
                lists[past.effect.keyword, past.effect.custom_query].append(past)
        return lists

    def _newest_of(self, family: Family, after: int) -> list[PastEffect]:
        """Returns the family's newest effects, up to the second distinct value.

        Two values are enough, since an older call's value must differ from one of them.
        """
        assert self._journal
        if family not in self._by_family:
            self._by_family[family] = _UnreadIds(self._journal.callers(family)), []
        unread, kept = self._by_family[family]
        while len(kept) < 2 and (record_id := next(unread.above(after), None)) is not None:
            for past in self._effects_of(record_id).get(family, ()):
                is_another_value = all(past.effect.value != each.effect.value for each in kept)
                if is_another_value and not self._is_ignored(past.effect):
                    kept.append(past)
        return kept

    def _dismissed_above(self, after: int, places: Sequence[Key | Family]) -> Iterator[PastEffect]:
        """A dismissal does not name the record's keys, so the index cannot find it by them."""
        for record_id in self._dismissals.above(after):
            for place, effects in self._effects_of(record_id).items():
                self._dismissed[place] += (past for past in effects if not past.effect.custom_query)
        for place in places:
            yield from (p for p in self._dismissed.get(place, ()) if p.effect.record_id > after)

    def _effects_of(self, record_id: int) -> _Filed:
        if record_id not in self._filed:
            filed = self._filed[record_id] = defaultdict(list)
            for past in self.record(record_id).state.past_effects():
                filed[past.effect.key].append(past)
                for family in past.effect.families():
                    filed[family].append(past)
        return self._filed[record_id]

    def _look_up(self, key: Key) -> Iterator[Effect]:
        stored = self._journal.records_changing(key) if self._journal else ()
        return _key_changes_of(sync for sync in stored if sync.record_id not in self._given)

    def _had_finished(self, older: KeywordSync, newer: PastEffect) -> bool:
        """Whether the newer record had ended before the older one's change first appeared."""
        if self._journal is None or newer.finished is None:
            return False
        finished = self._journal.position_of(KeywordSync(newer.effect.record_id), newer.finished)
        appeared = self._journal.position_of(older, older.state.appeared)  # none in a dry run
        return finished is not None and (appeared is None or appeared > finished)

    def _is_before_a_restore(self, sync: KeywordSync, version: int | None) -> bool:
        if self._journal is None or self._last_restore is None or version is None:
            return False
        position = self._journal.position_of(sync, version)
        return position is not None and position < self._last_restore

    @cached_property
    def _last_purge(self) -> Purged | None:
        return self._journal.last_purge() if self._journal else None

    @cached_property
    def _last_restore(self) -> int | None:
        restores = self._journal.restores() if self._journal else []
        return restores[-1].stored.position if restores else None


class _UnreadIds:
    """This hands out record ids from the highest down, each once, and only as far as needed."""

    def __init__(self, record_ids: Iterator[int]) -> None:
        self._record_ids = record_ids
        self._next: int | None = None

    def above(self, record_id: int) -> Iterator[int]:
        while True:
            if self._next is None:
                self._next = next(self._record_ids, None)
            if self._next is None or self._next <= record_id:
                return
            taken, self._next = self._next, None
            yield taken


def _above(record_id: int, newest_first: list[PastEffect]) -> Iterator[PastEffect]:
    """Yields the effects of records with higher ids, lowest id first."""
    count = bisect_left(newest_first, -record_id, key=lambda past: -past.effect.record_id)
    return (newest_first[index] for index in reversed(range(count)))


def _key_changes_of(syncs: Iterable[KeywordSync]) -> Iterator[Effect]:
    """Yields the key changes that the records have made, and those that they still ask for."""
    for sync in syncs:
        state = sync.state
        made = [c.instruction for c in state.calls.entries if c.reached or c.is_unanswered]
        yield from (state.effect_of(call) for call in made if is_key_keyword(call.keyword))
        if state.record and is_key_keyword(state.record.keyword):
            yield from state.intended_effects
