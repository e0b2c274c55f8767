"""This module says which records of one run must not overtake which (OPS-003, OPS-016).

A record overtakes an earlier one when that one has failed, or when it is itself urgent. That is
safe only if their effects are independent, which `relate` decides for a pair. A run may have
thousands of failed or urgent records, so `Conflicts` indexes their effects, and asks `relate` about
only the few that could matter.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from domain.keys import QUERY_TYPES, Key, danger_in
from domain.keywords.decision import DecisionSettings, value_sent
from domain.keywords.flags import resolve
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.keywords.relation import Effect, KeyChanges, Relation, relate_by_id, renamed_by
from domain.text import canonical, same_value


@dataclass(frozen=True, slots=True)
class Footprint:
    """A footprint lists all the effects that one record is to have, and all the keys it names.

    A record is vague if its keyword, or the key of an update, cannot be used. What it is meant to
    do is then unknown, so it holds back only the later records that share one of its other keys.
    """

    record_id: int
    effects: tuple[Effect, ...]
    keyword: str = ""
    keys: tuple[Key, ...] = ()
    is_vague: bool = False

    @staticmethod
    def of(record: Record, settings: DecisionSettings) -> "Footprint":
        """Every update counts, sent or not: one with no documents today may have some tomorrow."""
        keyword = canonical(record.keyword)
        prior, new = (
            resolve(keyword, value, settings.flags)
            for value in (record.prior_value, record.new_value)
        )
        query = settings.custom_queries.get(canonical(record.doc_type_group), "")
        effects = []
        for update in record.updates:
            key = update.keys.query
            if keyword and key and not danger_in(key.value):
                has_documents = bool(update.document_count)
                is_sent = has_documents if settings.count_documents else not same_value(prior, new)
                call = Instruction(query, key, keyword, value_sent(new), None, update.claims_policy)
                effect = Effect.of(record.id, call, prior)
                effects.append(effect if is_sent else replace(effect, custom_query=None))
        is_vague = bool(record.defect) or not keyword or len(effects) < len(record.updates)
        keys = (*record.all_keys(), *renamed_by(record))
        return Footprint(record.id, tuple(effects), keyword, keys, is_vague)

    def may_be_about(self, later: "Footprint") -> bool:
        """Whether this record is vague, and could affect a later one that shares a key with it."""
        keywords = {self.keyword, later.keyword}
        is_related = not self.keyword or len(keywords) == 1 or not keywords.isdisjoint(QUERY_TYPES)
        return self.is_vague and is_related


class Conflict(NamedTuple):
    """A conflict means that the order of two records matters."""

    relation: Relation
    label: int  # the record id that was given to `Conflicts.add` with the other record
    effect: Effect | None = None  # the other record's; none if one of the two is vague


class Conflicts:
    """This is an index of records, which finds those that conflict with a given one.

    Add them in order, starting with the one furthest from the records that will be looked up. Each
    effect is filed in several *places*: its families, the key by which it finds documents, and the
    keys that it changes. A search visits only the places that can hold a conflict.
    """

    def __init__(self, key_changes: KeyChanges) -> None:
        self._key_changes = key_changes
        self._effects: defaultdict[Hashable, dict[Hashable, list[tuple[Effect, int]]]]
        self._effects = defaultdict(dict)
        self._by_key: defaultdict[Key, dict[Hashable, tuple[Footprint, int]]] = defaultdict(dict)

    def __bool__(self) -> bool:
        return bool(self._effects or self._by_key)

    def add(self, footprint: Footprint, label: int) -> None:
        for key in footprint.keys:
            kind = footprint.keyword, footprint.is_vague
            self._by_key[key].setdefault(kind, (footprint, label))
        for effect in footprint.effects:
            kind_of_effect = effect.keyword, effect.custom_query, effect.key_change is None
            for place in self._places_of(effect):
                # To `relate`, effects of one kind in one place differ only in their values. It is
                # enough to keep two with different values: any later value differs from one.
                kept = self._effects[place].setdefault(kind_of_effect, [])
                if len(kept) < 2 and all(effect.value != other.value for other, _ in kept):
                    kept.append((effect, label))

    def of(self, footprint: Footprint) -> Iterator[Conflict]:
        for key in footprint.keys:
            for other, label in self._by_key.get(key, {}).values():
                older, newer = sorted((other, footprint), key=lambda each: each.record_id)
                if older.may_be_about(newer):
                    yield Conflict(Relation.MAY_OVERLAP, label)
        for effect in footprint.effects if self._effects else ():
            for place in self._places_to_search(effect):
                for kept in self._effects.get(place, {}).values():
                    yield from self._among(kept, effect)

    def _among(self, kept: list[tuple[Effect, int]], effect: Effect) -> Iterator[Conflict]:
        for other, label in kept:
            relation = relate_by_id(other, effect, self._key_changes)
            if relation is not Relation.INDEPENDENT:
                yield Conflict(relation, label, other)

    def _places_of(self, effect: Effect) -> Iterator[Hashable]:
        yield from effect.families(self._key_changes)
        yield "finds by", effect.key
        yield "finds by", effect.key.type
        yield from (("changes", what) for what in _changed_by(effect))

    def _places_to_search(self, effect: Effect) -> Iterator[Hashable]:
        yield from effect.overlapping_families(self._key_changes)
        yield "changes", effect.key
        yield "changes", effect.key.type
        yield from (("finds by", what) for what in (effect.key, *_changed_by(effect)))


def _changed_by(effect: Effect) -> tuple[Key | str, ...]:
    """Returns the keys that the effect changes, or the name of a whole type of key."""
    if effect.overwrites_any_key:
        return (effect.keyword,)
    return effect.key_change.keys if effect.key_change else ()


class Blockers:
    """The blockers are a run's failed and held records, which later records must not overtake."""

    def __init__(self) -> None:
        self._added: list[tuple[Footprint, int]] = []
        self._conflicts = Conflicts(KeyChanges())

    def __bool__(self) -> bool:
        return bool(self._added)

    def add(self, footprint: Footprint, failed_record: int) -> None:
        self._added.append((footprint, failed_record))
        self._conflicts.add(footprint, failed_record)

    def reconsider(self, key_changes: KeyChanges) -> None:
        """Indexes them anew, since a new listing's key changes may have put some out of date."""
        self._conflicts = Conflicts(key_changes)
        for footprint, failed_record in self._added:
            self._conflicts.add(footprint, failed_record)

    def ahead_of(self, footprint: Footprint) -> int | None:
        """Returns the failed record that this one must wait for, directly or through held ones.

        It need not wait for a failed call with the same target. It replaces that call's value, so
        the failed call will be skipped.
        """
        conflicts = self._conflicts.of(footprint)
        waits_for = (c.label for c in conflicts if c.relation is not Relation.SAME_TARGET)
        return min(waits_for, default=None)


def ids_to_hurry(
    records: Iterable[Record],
    urgent_keywords: Collection[str],
    settings: DecisionSettings,
    key_changes: KeyChanges,
) -> set[int]:
    """Returns the urgent records' ids, and those of the earlier records that they depend on.

    If these go first, in ascending order, the documents end as they would have anyway.
    """
    hurried: set[int] = set()
    conflicts = Conflicts(key_changes)
    for record in sorted(records, key=lambda record: record.id, reverse=True):
        is_urgent = canonical(record.keyword) in urgent_keywords
        if is_urgent or hurried:
            footprint = Footprint.of(record, settings)
            if is_urgent or any(conflicts.of(footprint)):
                hurried.add(record.id)
                conflicts.add(footprint, record.id)
    return hurried
