"""A Search as SQL that both stores run from their indexes."""

from dataclasses import dataclass

from adapters.store.index import claim_tag, key_tag, micros, read_back_tag, rule_tag
from application.ports.journal import Search
from domain.keywords.sync import KeywordSync

Conditions = dict[str, list[object]]  # each with its parameters


@dataclass(frozen=True)
class TagSearch(Search):
    """The store's own questions can also ask for the events that bear a tag."""

    tag: str | None = None


@dataclass(frozen=True)
class Query:
    source: str  # FROM and WHERE; the stored events, if joined, are `e`
    parameters: list[object]
    position: str  # the column to order by: that of the table which drives the query


def query_for(search: Search, events: str, *, needs_events: bool = True) -> Query:
    """Joins the index only where a condition needs it: a plain reading never depends on it."""
    tag = search.tag if isinstance(search, TagSearch) else search.rule and rule_tag(search.rule)
    # The most selective table comes first; SQLite keeps the order of a CROSS JOIN.
    candidates = [
        ("e", events, _by_history(search, events)),
        ("t", "event_tags", _given({"t.tag = ?": tag})),
        ("i", "event_index", _by_index(search)),
    ]
    tables = [table for table in candidates if table[2]]
    if not tables or (needs_events and tables[0][0] != "e"):
        tables.append(candidates[0])

    position = f"{tables[0][0]}.position"
    conditions = _given(
        {f"{position} >= ?": search.first_position, f"{position} <= ?": search.last_position}
    )
    for _, _, of_table in tables:
        conditions |= of_table
    joins = [f"{alias}.position = {position}" for alias, _, _ in tables[1:]]
    source = " CROSS JOIN ".join(f"{table} {alias}" for alias, table, _ in tables)
    where = " AND ".join([*joins, *conditions]) or "1 = 1"
    parameters = [parameter for each in conditions.values() for parameter in each]
    return Query(f"FROM {source} WHERE {where}", parameters, position)


def names_histories(search: Search) -> bool:
    return bool(search.history or search.record is not None or search.key or search.claims)


def _by_history(search: Search, events: str) -> Conditions:
    def histories_bearing(tags: int) -> str:
        positions = f"SELECT position FROM event_tags WHERE tag IN ({_places(tags)})"
        return f"SELECT s.originator_id FROM {events} s WHERE s.position IN ({positions})"

    conditions = _given({"e.originator_id = ?": search.history and search.history.hex})
    if search.record is not None:
        own = f"SELECT o.originator_id FROM {events} o WHERE o.originator_id = ?"
        conditions[f"e.originator_id IN ({own} UNION {histories_bearing(1)})"] = [
            KeywordSync.create_id(search.record).hex,
            read_back_tag(search.record),
        ]
    tags = [*map(claim_tag, search.claims), *([key_tag(search.key)] if search.key else [])]
    if tags:
        conditions[f"e.originator_id IN ({histories_bearing(len(tags))})"] = [*tags]
    return conditions


def _by_index(search: Search) -> Conditions:
    conditions = _given(
        {
            "i.run = ?": search.run,
            "i.micros >= ?": search.since and micros(search.since),
            "i.micros < ?": search.before and micros(search.before),
        }
    )
    if kinds := search.kinds:
        conditions[f"i.topic IN ({_places(len(kinds))})"] = [kind.TOPIC for kind in kinds]
    return conditions


def _places(count: int) -> str:
    return ", ".join("?" * count)


def _given(conditions: dict[str, object]) -> Conditions:
    return {sql: [value] for sql, value in conditions.items() if value is not None}
