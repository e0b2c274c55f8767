"""The journal as stored, with its index beside it, for a verification."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from adapters.store.database import Transaction
from adapters.store.index import IndexEntry, index_entry, time_at
from adapters.store.questions import SqlReader
from adapters.store.reader import PAGE
from application.errors import DamagedJournalError
from application.ports.journal import Extent, Inspected, Search
from domain.journal.standing import Wait


class SqlInspector(SqlReader):
    def extent(self) -> Extent:
        # One statement, so one instant on either store.
        rows = self._rows(
            f"SELECT (SELECT MAX(position) FROM {self._database.events} e), "
            "(SELECT MAX(position) FROM event_index), (SELECT MAX(position) FROM event_tags), "
            "o.stream, o.kind, o.waiting_since, o.is_securing "
            "FROM (SELECT 1) one LEFT JOIN outstanding o ON 1 = 1"
        )
        last, indexed, tagged = (position or 0 for position in rows[0][:3])
        try:
            outstanding = {
                stream: (kind, None if since is None else Wait(time_at(since), bool(is_securing)))
                for *_, stream, kind, since, is_securing in rows
                if kind
            }
            return Extent(last, max(indexed, tagged, 0), outstanding)
        except (TypeError, OverflowError) as error:
            raise DamagedJournalError(
                "the journal's index holds a position or a time that is no number."
            ) from error

    def inspect(self, last_position: int, on_orphan: Callable[[int], None]) -> Iterator[Inspected]:
        first = -(2**63)
        while True:
            with self._database.transaction(write=False) as transaction:
                rest = Search(first_position=first, last_position=last_position)
                page = self._page(transaction, rest, PAGE)
                if not page:
                    return
                index = _index_between(transaction, first, page[-1].position)
            for stored in page:
                indexed, event = index.pop(stored.position, None), self._decode_if_whole(stored)
                yield Inspected(stored, event, event is None or indexed == index_entry(event))
            for position in index:
                on_orphan(position)
            first = page[-1].position + 1

    def wrong_snapshots(self) -> int:
        return self._histories.wrong_snapshots()

    def structural_faults(self) -> list[str]:
        return self._database.structural_faults()


def _index_between(transaction: Transaction, first: int, last: int) -> dict[int, IndexEntry]:
    def rows(columns: str, table: str) -> list[Any]:
        sql = f"SELECT position, {columns} FROM {table} WHERE position BETWEEN ? AND ?"
        return transaction.run(sql, [first, last])

    tags: defaultdict[int, list[str]] = defaultdict(list)
    for position, tag in rows("tag", "event_tags"):
        tags[position].append(tag)
    changes: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for position, record, trait in rows("record, trait", "record_changes"):
        changes[position].append((record, trait))
    index = {
        p: IndexEntry(topic, run, at, frozenset(tags.pop(p, ())), frozenset(changes.pop(p, ())))
        for p, topic, run, at in rows("topic, run, micros", "event_index")
    }
    return index | {p: IndexEntry("", "", 0, frozenset()) for p in (*tags, *changes)}
