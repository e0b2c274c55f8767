"""A Selection as SQL that both stores run from their indexes."""

from dataclasses import dataclass

from application.index import micros
from application.ports.journal import Selection


@dataclass(frozen=True)
class Query:
    source: str  # FROM and WHERE; the stored events, if joined, are `e`
    parameters: list[object]
    position: str  # the column to order by: that of the table which drives the query


def query_for(selection: Selection, events: str, *, needs_events: bool = True) -> Query:
    """Joins the index only where a condition needs it: a plain reading never depends on it."""
    s = selection
    of_stream = f"SELECT s.originator_id FROM event_tags k JOIN {events} s USING (position)"
    by_event: dict[str, object] = {
        "e.originator_id = ?": s.stream and s.stream.hex,
        f"e.originator_id IN ({of_stream} WHERE k.tag = ?)": s.subject_tag,
    }
    if s.stream and s.beside_stream:
        del by_event["e.originator_id = ?"]
        own = f"SELECT o.originator_id FROM {events} o WHERE o.originator_id = ?"
        either = f"e.originator_id IN ({own} UNION {of_stream} WHERE k.tag = ?)"
        by_event[either] = (s.stream.hex, s.beside_stream)
    by_tag: dict[str, object] = {"t.tag = ?": s.tag}
    by_index: dict[str, object] = {
        "i.run = ?": s.run,
        "i.topic = ?": s.topic,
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
