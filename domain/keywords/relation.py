"""This module says how two keyword calls relate (OPS-003, OPS-013).

`relate` is the one answer to whether two calls can touch the same keyword on the same documents.
The run, the dry run, resend, repair and read-back all ask it. It rests on two terms:

- A *key change* takes documents from one key to another. It is a renumbering, or a claim's move to
  another policy.
- A call is *out of date* once a newer record's key change takes documents from, or to, a key that
  the call names or sets. After claim A is renumbered to B, for example, an older call for A no
  longer finds the documents that it was meant for.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from domain.keys import QUERY_TYPES, Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.text import canonical, is_blank


def is_key_keyword(keyword: str | None) -> bool:
    """Whether OnBase finds documents by this keyword, as it does by CLAIM NUMBER."""
    return canonical(keyword) in QUERY_TYPES


def renamed_by(record: Record) -> list[Key]:
    """Returns the new and the old key, if the record changes a key such as a claim's number."""
    return keys_among(record.keyword, record.new_value, record.prior_value)


def keys_among(keyword: str | None, *values: str | None) -> list[Key]:
    """Returns the values as keys, or an empty list if the keyword does not hold keys."""
    if not is_key_keyword(keyword):
        return []
    return [Key(KeyType(canonical(keyword)), v) for v in values if v and not is_blank(v)]


@dataclass(frozen=True, slots=True)
class KeyChange:
    """A key change takes documents from the key `old` to `new`. A blank key is None."""

    old: Key | None
    new: Key | None

    @staticmethod
    def of(
        keyword: str | None, key: Key | None, prior_value: str | None, value: str | None
    ) -> "KeyChange | None":
        """Returns the key change, if any, from setting the keyword on the documents of `key`."""
        if not is_key_keyword(keyword):
            return None
        kind = KeyType(canonical(keyword))
        old = key if key and key.type is kind else _key(kind, prior_value)
        new = _key(kind, value)
        return None if old == new else KeyChange(old, new)

    @property
    def keys(self) -> tuple[Key, ...]:
        return tuple(key for key in (self.old, self.new) if key)


class Family(NamedTuple):
    """A family groups the effects that have the same keyword, type of key and policy.

    A call by claim and a call by policy may reach the same documents although they share no key.
    Filing effects by family finds such pairs without comparing every effect with every other, both
    in memory and in the journal's index.
    """

    keyword: str
    key_type: KeyType
    policy: str


_ANY_POLICY, _UNKNOWN_POLICY = "*", ""  # no usable key is a wildcard, or blank
_TYPES_WITH_A_POLICY = KeyType.CLAIM, KeyType.POLICY


@dataclass(frozen=True, slots=True)
class Effect:
    """An effect is what one record does, or is to do, to a keyword on the documents of one key.

    An effect without a custom query is not sent: the record cannot be decided, or was dismissed, or
    has no documents yet. It still counts, because the documents may get its value in another way,
    such as by hand.
    """

    record_id: int
    keyword: str  # in its canonical form
    key: Key
    value: str | None
    custom_query: str | None
    policy: Key | None = None  # the one policy that all of its documents bear, if that is known
    key_change: KeyChange | None = None

    @staticmethod
    def of(record_id: int, call: Instruction, prior_value: str | None) -> "Effect":
        """`prior_value` is the record's. It tells which policy a claim's move starts from."""
        key = call.key
        return Effect(
            record_id,
            canonical(call.keyword),
            key,
            call.value,
            call.custom_query or None,
            key if key.type is KeyType.POLICY else _key(KeyType.POLICY, call.policy),
            KeyChange.of(call.keyword, key, prior_value, call.value),
        )

    @property
    def keys(self) -> tuple[Key, ...]:
        """Every key that it names or sets."""
        changed = self.key_change.keys if self.key_change else ()
        return tuple(dict.fromkeys((self.key, self.policy or self.key, *changed)))

    @property
    def overwrites_any_key(self) -> bool:
        """Whether it replaces keys that it does not name, as a claim number set by policy does."""
        return self.keyword in QUERY_TYPES and self.key.type.is_broader_than(KeyType(self.keyword))

    def sets_the_same_as(self, other: "Effect") -> bool:
        return self.keyword == other.keyword and self.value == other.value

    def changes_what_is_found_by(self, key: Key) -> bool:
        if self.keyword != key.type:
            return False
        return self.overwrites_any_key or bool(self.key_change and key in self.key_change.keys)

    def families(self, key_changes: "KeyChanges | None" = None) -> Iterator[Family]:
        """Yields its families. Without `key_changes`, it is taken to be up to date."""
        yield Family(self.keyword, self.key.type, _ANY_POLICY)
        if self.key.type in _TYPES_WITH_A_POLICY:
            yield Family(self.keyword, self.key.type, self._certain_policy(key_changes))

    def overlapping_families(self, key_changes: "KeyChanges") -> Iterator[Family]:
        """Yields the families, of other types of key, that may reach some of its documents."""
        policy = self._certain_policy(key_changes)
        for kind in sorted(set(QUERY_TYPES) - {self.key.type}):
            if policy and kind in _TYPES_WITH_A_POLICY:
                yield Family(self.keyword, kind, policy)
                yield Family(self.keyword, kind, _UNKNOWN_POLICY)
            else:
                yield Family(self.keyword, kind, _ANY_POLICY)

    def families_that_overwrite_its_key(self) -> Iterator[Family]:
        """Yields the families of calls that could change this call's key on its documents.

        For a call by claim, one such family is the calls that set claim numbers by policy.
        """
        for kind in sorted(QUERY_TYPES):
            if kind.is_broader_than(self.key.type):
                yield Family(self.key.type.value, kind, _ANY_POLICY)

    def _certain_policy(self, key_changes: "KeyChanges | None") -> str:
        if self.policy is None or (key_changes and key_changes.is_out_of_date(self)):
            return _UNKNOWN_POLICY
        return canonical(self.policy.value)


class KeyChanges:
    """This holds the known key changes, and finds them by their old or their new key.

    `look_up` gives any further ones for a key, such as those in the journal. It is asked once for
    each key.
    """

    def __init__(
        self,
        effects: Iterable[Effect] = (),
        look_up: Callable[[Key], Iterable[Effect]] = lambda _: (),
    ) -> None:
        self._look_up = look_up
        self._looked_up: dict[Key, list[Effect]] = {}
        self._given: defaultdict[Key, list[Effect]] = defaultdict(list)
        for effect in effects:
            for key in effect.key_change.keys if effect.key_change else ():
                self._given[key].append(effect)

    def of(self, key: Key) -> list[Effect]:
        """Returns the changes from or to the key, oldest record first."""
        if key not in self._looked_up:
            found = (e for e in self._look_up(key) if e.key_change and key in e.key_change.keys)
            every = dict.fromkeys((*self._given.get(key, ()), *found))
            self._looked_up[key] = sorted(every, key=lambda effect: effect.record_id)
        return self._looked_up[key]

    def after(self, record_id: int, key: Key) -> Iterator[Effect]:
        """Yields the key's changes by records with higher ids, oldest first."""
        changes = self.of(key)
        first = bisect_right(changes, record_id, key=lambda change: change.record_id)
        return (changes[index] for index in range(first, len(changes)))

    def outdating(self, effect: Effect) -> Effect | None:
        """Returns a newer key change that makes the effect out of date, if there is one.

        Imaging queues a change once for each doc type group, and those copies do not count.
        """
        for key in effect.keys:
            for change in self.after(effect.record_id, key):
                if not (change.key == effect.key and change.sets_the_same_as(effect)):
                    return change
        return None

    def is_out_of_date(self, effect: Effect) -> bool:
        return self.outdating(effect) is not None

    def lie_between(self, older: Effect, newer: Effect) -> bool:
        """Whether a record between the two changes which documents the older one's key finds."""
        first = next(self.after(older.record_id, older.key), None)
        return first is not None and first.record_id < newer.record_id

    def may_hide_documents(self, key: Key, record_id: int) -> bool:
        """Whether an earlier record gives documents the key, or a later one takes it from them."""
        return any(
            (change.new == key and effect.record_id < record_id)
            or (change.old == key and effect.record_id > record_id)
            for effect in self.of(key)
            if (change := effect.key_change)
        )


class Relation(Enum):
    """A relation says whether the order of two effects matters, and why."""

    KEY_CHANGE = auto()  # one changes which documents the other finds
    SAME_TARGET = auto()  # the newer replaces the older on every one of its documents
    INDEPENDENT = auto()  # the documents end the same in either order
    MAY_OVERLAP = auto()  # the newer may replace the older on some of its documents


def relate(older: Effect, newer: Effect, key_changes: KeyChanges) -> Relation:
    """Returns the first relation that fits, in the order in which `Relation` lists them."""
    is_same_value = older.sets_the_same_as(newer)
    if not is_same_value and (
        older.changes_what_is_found_by(newer.key) or newer.changes_what_is_found_by(older.key)
    ):
        return Relation.KEY_CHANGE
    if older.keyword != newer.keyword:
        return Relation.INDEPENDENT
    if _have_same_target(older, newer, key_changes):
        return Relation.SAME_TARGET
    if is_same_value or _find_other_documents(older, newer, key_changes):
        return Relation.INDEPENDENT
    return Relation.MAY_OVERLAP


def relate_by_id(one: Effect, other: Effect, key_changes: KeyChanges) -> Relation:
    """Relates two effects, taking the one with the lower record id as the older."""
    is_older = one.record_id <= other.record_id
    return relate(one, other, key_changes) if is_older else relate(other, one, key_changes)


def _have_same_target(older: Effect, newer: Effect, key_changes: KeyChanges) -> bool:
    return (
        older.key == newer.key
        and older.custom_query is not None
        and older.custom_query == newer.custom_query
        and older.key_change is None
        and not key_changes.lie_between(older, newer)
    )


def _find_other_documents(older: Effect, newer: Effect, key_changes: KeyChanges) -> bool:
    """Whether the two certainly find different documents.

    Two claims do, for example, and so do a claim and a policy that is not that claim's.
    """
    if older.key.type is newer.key.type:
        return older.key != newer.key
    return (
        older.policy is not None
        and newer.policy is not None
        and older.policy != newer.policy
        and not key_changes.is_out_of_date(older)
        and not key_changes.is_out_of_date(newer)
    )


def _key(kind: KeyType, value: str | None) -> Key | None:
    return None if value is None or is_blank(value) else Key(kind, value)
