"""The tags of keys and rules that a format 1 index lacks, found by reading the events."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from application.index import index_entry, kinds_untagged_in_format_1
from application.ports.journal import Entry, Selection
from domain.journal.history import Event


def none_missing(tag: str) -> Sequence[int]:
    return ()


class LaterTags:
    def __init__(self, entries: Callable[[Selection], Iterable[Entry]]) -> None:
        self._entries = entries
        self._read: set[type[Event]] = set()
        self._positions: defaultdict[str, list[int]] = defaultdict(list)

    def __call__(self, tag: str) -> Sequence[int]:
        for kind in set(kinds_untagged_in_format_1(tag)) - self._read:
            for stored, event in self._entries(Selection(topic=kind.TOPIC)):
                for later in index_entry(event).tags - index_entry(event, 1).tags:
                    self._positions[later].append(stored.position)
            self._read.add(kind)
        return self._positions.get(tag, ())
