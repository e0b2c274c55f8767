"""Which records go ahead of their turn (OPS-016)."""

from collections.abc import Collection, Iterable

from domain.keywords.conflicts import Trait, reach_of
from domain.keywords.records import Record
from domain.text import canonical


def ids_to_hurry(records: Iterable[Record], urgent_keywords: Collection[str]) -> set[int]:
    """The records of those keywords, and every earlier record that one of them must follow.

    So if these go first, in ascending order, no two records that conflict change places.
    """
    hurried: set[int] = set()
    awaited: set[Trait] = set()
    for record in sorted(records, key=lambda record: record.id, reverse=True):
        is_urgent = canonical(record.keyword) in urgent_keywords
        if is_urgent or hurried:
            reach = reach_of(record)
            if is_urgent or not awaited.isdisjoint(reach.does):
                hurried.add(record.id)
                awaited |= reach.waits_for
    return hurried
