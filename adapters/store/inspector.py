"""The journal as stored, with its index beside it, for a verification."""

from collections import defaultdict
from collections.abc import Iterator

from adapters.store.database import Transaction
from adapters.store.reader import PAGE, SqlReader
from application.errors import DamagedJournalError
from application.index import IndexEntry, Unfinished
from application.ports.journal import Extent, Selection
from domain.journal.seal import Stored


class SqlInspector(SqlReader):
    def extent(self) -> Extent:
        # One statement, so one instant on either store.
        rows = self._rows(
            f"SELECT (SELECT MAX(position) FROM {self._database.events} e), "
            "(SELECT MAX(position) FROM event_index), (SELECT MAX(position) FROM event_tags), "
            f"u.stream, u.kind, {'u.micros' if self.format >= 2 else 'NULL'} "
            "FROM (SELECT 1) one LEFT JOIN unfinished u ON 1 = 1"
        )
        last, indexed, tagged = (position or 0 for position in rows[0][:3])
        if not isinstance(indexed, int) or not isinstance(tagged, int):
            raise DamagedJournalError("the journal's index holds a position that is no number.")
        unfinished = frozenset(
            (s, Unfinished(kind, at)) for *_, s, kind, at in rows if kind is not None
        )
        return Extent(last, max(indexed, tagged), unfinished)

    def pages(self, last_position: int) -> Iterator[tuple[list[Stored], dict[int, IndexEntry]]]:
        first = -(2**63)
        while True:
            with self._database.transaction(write=False) as transaction:
                rest = Selection(first_position=first, last_position=last_position)
                page = self._page(transaction, rest, PAGE)
                if not page:
                    return
                index = _index_between(transaction, first, page[-1].position, self.format)
            yield page, index
            first = page[-1].position + 1

    def wrong_snapshots(self) -> int:
        return self._histories.wrong_snapshots()

    def structural_faults(self) -> list[str]:
        return self._database.structural_faults()


def _index_between(
    transaction: Transaction, first: int, last: int, format_: int
) -> dict[int, IndexEntry]:
    between = "WHERE position BETWEEN ? AND ?"
    tags: defaultdict[int, list[str]] = defaultdict(list)
    for position, tag in transaction.run(
        f"SELECT position, tag FROM event_tags {between}", [first, last]
    ):
        tags[position].append(tag)
    sql = f"SELECT position, record, trait FROM record_changes {between}"
    changes = {p: (r, t) for p, r, t in transaction.run(sql, [first, last])} if format_ >= 2 else {}
    sql = f"SELECT position, topic, run, micros FROM event_index {between}"
    index = {
        p: IndexEntry(topic, run, at, frozenset(tags.pop(p, ())), changes.pop(p, None))
        for p, topic, run, at in transaction.run(sql, [first, last])
    }
    return index | {p: IndexEntry("", "", 0, frozenset()) for p in (*tags, *changes)}
