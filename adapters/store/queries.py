"""A Selection as SQL that both stores run from their indexes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from application.index import micros
from application.ports.journal import Selection

Untagged = Callable[[str], Sequence[int]]  # the positions that an old index lacks for a tag


@dataclass(frozen=True)
class Query:
    source: str  # FROM and WHERE; the stored events, if joined, are `e`
    parameters: list[object]
    position: str  # the column to order by: that of the table which drives the query


def query_for(
    selection: Selection, events: str, untagged: Untagged, *, needs_events: bool = True
) -> Query:
    """Joins the index only where a condition needs it: a plain reading never depends on it."""
    s = selection

    def bearing(tag: str) -> str:
        tagged = "SELECT position FROM event_tags WHERE tag = ?"
        others = ", ".join(map(str, untagged(tag)))
        also = f" UNION SELECT position FROM {events} u WHERE position IN ({others})"
        return tagged + also if others else tagged

    def subjects(tag: str) -> str:
        return f"SELECT s.originator_id FROM {events} s WHERE s.position IN ({bearing(tag)})"

    narrowing: list[tuple[str, str]] = []  # each statement gives streams
    if s.stream:
        own = f"SELECT o.originator_id FROM {events} o WHERE o.originator_id = ?"
        narrowing.append((own if s.beside else "?", s.stream.hex))
    if s.subject_tag:
        narrowing.append((subjects(s.subject_tag), s.subject_tag))
    by_event: dict[str, object] = {}
    for number, (streams, value) in enumerate(narrowing):
        if s.beside and number == 0:
            by_event[f"e.originator_id IN ({streams} UNION {subjects(s.beside)})"] = value, s.beside
        else:
            by_event[f"e.originator_id IN ({streams})"] = value

    by_tag: dict[str, object] = {"t.tag = ?": s.tag}
    if s.tag and untagged(s.tag):
        by_event[f"e.position IN ({bearing(s.tag)})"] = by_tag.pop("t.tag = ?")
    by_index: dict[str, object] = {
        "i.run = ?": s.run,
        "i.topic = ?": s.topic,
        f"i.topic IN ({', '.join('?' * len(s.topics or ()))})": s.topics,
        "i.micros >= ?": s.since and micros(s.since),
        "i.micros < ?": s.before and micros(s.before),
    }

    # The most selective table comes first; SQLite keeps the order of a CROSS JOIN.
    candidates = [
        ("e", events, _given(by_event)),
        ("t", "event_tags", _given(by_tag)),
        ("i", "event_index", _given(by_index)),
    ]
    tables = [table for table in candidates if table[2]]
    if not tables or (needs_events and tables[0][0] != "e"):
        tables.append(candidates[0])

    position = f"{tables[0][0]}.position"
    conditions = _given({f"{position} >= ?": s.first_position, f"{position} <= ?": s.last_position})
    for _, _, of_table in tables:
        conditions |= of_table
    joins = [f"{alias}.position = {position}" for alias, _, _ in tables[1:]]
    source = " CROSS JOIN ".join(f"{table} {alias}" for alias, table, _ in tables)
    where = " AND ".join([*joins, *conditions]) or "1 = 1"
    parameters = [p for v in conditions.values() for p in (v if isinstance(v, tuple) else [v])]
    return Query(f"FROM {source} WHERE {where}", parameters, position)


def _given(conditions: dict[str, object]) -> dict[str, object]:
    return {sql: value for sql, value in conditions.items() if value is not None}
