"""Which changes must keep their order (OPS-003).

Two updates conflict when they could touch the same keyword on the same document:

1. they set the same keyword, and query by the same key or by keys of different types; or
2. one sets the keyword by which the other queries.

A record too broken to tell its keyword conflicts with the later records that share a key with it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from domain.keys import QUERY_TYPES, Key, danger_in
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.text import canonical

Trait = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reach:
    """What a change does, and what an earlier change must not be doing for it to go ahead.

    Stated as two sets, a conflict with any number of waiting records is one look-up.
    """

    does: frozenset[Trait]
    waits_for: frozenset[Trait]

    def must_follow(self, earlier: "Reach") -> bool:
        return not self.waits_for.isdisjoint(earlier.does)


def reach_of(record: Record) -> Reach:
    """Every update counts, sent or not: one with no documents today may have some tomorrow."""
    shared = frozenset(("unknown", key.type, canonical(key.value)) for key in record.all_keys())
    keyword = canonical(record.keyword)
    if not keyword:
        return Reach(does=shared, waits_for=frozenset())

    reach = _reach(keyword, query_keys(record))
    return Reach(reach.does, reach.waits_for | shared)


def query_keys(record: Record) -> list[Key | None]:
    """Where an update's own key is unusable, the record's best shows what was meant."""
    own = _usable(record.keys.query)
    keys = [_usable(update.keys.query) or own for update in record.updates]
    return [own] if record.defect and not keys else keys


def reach_of_call(instruction: Instruction) -> Reach:
    return _reach(canonical(instruction.keyword), [instruction.key])


def must_outwait(call: Instruction, in_doubt: Instruction) -> bool:
    """Whether it would do harm if the call in doubt took effect after this one (OPS-014)."""
    is_same_value = (canonical(call.keyword), call.value) == (
        canonical(in_doubt.keyword),
        in_doubt.value,
    )
    return not is_same_value and reach_of_call(call).must_follow(reach_of_call(in_doubt))


def _usable(key: Key | None) -> Key | None:
    return None if key is None or danger_in(key.value) else key


def _reach(keyword: str, queries: Iterable[Key | None]) -> Reach:
    does: set[Trait] = set()
    waits_for: set[Trait] = set()
    for key in queries:
        if key:
            same_key = ("sets on", keyword, key.type, canonical(key.value))
            does.add(same_key)
            waits_for.add(same_key)
        for kind in [key.type] if key else QUERY_TYPES:  # an unknown key may be of any type
            does.add(("sets by", keyword, kind))
            waits_for.update(("sets by", keyword, other) for other in QUERY_TYPES - {kind})
            does.update({("sets", keyword), ("queries by", kind)})
            waits_for.update({("queries by", keyword), ("sets", kind)})
    return Reach(frozenset(does), frozenset(waits_for))


class Blockers:
    """The failed and held records of a run, which later records must not overtake."""

    def __init__(self) -> None:
        self._failed_record: dict[Trait, int] = {}

    def add(self, reach: Reach, failed_record: int) -> None:
        for trait in reach.does:
            self._failed_record.setdefault(trait, failed_record)

    def ahead_of(self, reach: Reach) -> int | None:
        """The failed record that this one has to wait for, directly or through held ones."""
        found = self._failed_record
        return min((found[trait] for trait in reach.waits_for if trait in found), default=None)
