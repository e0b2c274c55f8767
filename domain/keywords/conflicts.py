"""Which changes must keep their order (OPS-003).

Two updates conflict when they could touch the same keyword on the same document:

1. they set the same keyword, and query by the same key or by keys of different types; or
2. one sets the keyword by which the other queries, unless it turns one key into another and the
   other queries by neither.

A record too broken to tell its keyword conflicts with the later records that share a key with it.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from domain.keys import QUERY_TYPES, Key, danger_in
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.text import canonical

Trait = tuple[str, ...]

_ANY = "*"  # no usable key holds a wildcard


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

    reach = _reach(
        keyword, None if record.defect else canonical(record.new_value), query_keys(record)
    )
    return Reach(reach.does, reach.waits_for | shared)


def query_keys(record: Record) -> list[Key | None]:
    """Where an update's own key is unusable, the record's best shows what was meant."""
    own = _usable(record.keys.query)
    keys = [_usable(update.keys.query) or own for update in record.updates]
    return [own] if record.defect and not keys else keys


def reach_of_call(instruction: Instruction) -> Reach:
    return _reach(canonical(instruction.keyword), canonical(instruction.value), [instruction.key])


def must_outwait(call: Instruction, in_doubt: Instruction) -> bool:
    """Whether it would do harm if the call in doubt took effect after this one (OPS-014)."""
    is_same_value = (canonical(call.keyword), call.value) == (
        canonical(in_doubt.keyword),
        in_doubt.value,
    )
    return not is_same_value and reach_of_call(call).must_follow(reach_of_call(in_doubt))


def _usable(key: Key | None) -> Key | None:
    return None if key is None or danger_in(key.value) else key


def _reach(keyword: str, value: str | None, queries: Iterable[Key | None]) -> Reach:
    """The value is None if it is unknown. An unknown key may be of any type."""
    does: set[Trait] = set()
    waits_for: set[Trait] = set()

    def clash(own: Trait, other: Trait) -> None:
        does.add(own)
        waits_for.add(other)

    for key in queries:
        name = canonical(key.value) if key else _ANY
        for kind in [key.type] if key else QUERY_TYPES:
            if key:
                clash(("sets on", keyword, kind, name), ("sets on", keyword, kind, name))
            does.add(("sets by", keyword, kind))
            waits_for.update(("sets by", keyword, other) for other in QUERY_TYPES - {kind})

            clash(("queries by", kind), ("changes", kind, _ANY))
            clash(("queries by", kind, name), ("changes", kind, name) if key else ("changes", kind))
        if keyword in QUERY_TYPES:
            clash(("changes", keyword), ("queries by", keyword, _ANY))
            if key and key.type == keyword and value is not None:
                for moved in (name, value):
                    clash(("changes", keyword, moved), ("queries by", keyword, moved))
            else:
                clash(("changes", keyword, _ANY), ("queries by", keyword))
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
