"""This module defines the journal's index: its tables, and what they say about each event.

- `event_index` has each event's topic, run and time.
- `event_tags` has the tags by which an event is found, such as `key:7000001A` or `rule:OP-004`.
- `record_changes` has traits, which are tags that find records in the order of their ids.
- `outstanding` lists the aggregates that are unfinished or have a problem.
- `snapshots` has the saved state of records with long histories.

All of it is derived from the events, so it can be rebuilt and checked. Raise INDEX_VERSION with any
change to these tables or tags, to what an aggregate calls outstanding, or to a snapshot's fields. A
journal whose index has another version is not damaged. It is outdated, and gets a new index.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from adapters.store.database import Database, Transaction
from domain.claim_numbers import claim_digits
from domain.journal.history import Delivery, Event, FailedStep
from domain.journal.purge import ClaimsRemoved, Purged
from domain.journal.run import Adopted, DoubtsOutwaited, Finished, Job, ReadUpTo, Started
from domain.journal.standing import Standing, Wait
from domain.keys import Key
from domain.keywords import events as record
from domain.keywords.decision import Verdict
from domain.keywords.readback.events import ReadBackEvent
from domain.keywords.records import Record
from domain.keywords.relation import Effect, Family, is_key_keyword, keys_among, renamed_by
from domain.renumberings import claims_renumbered_in
from domain.retention import batch
from domain.retention.dates import Completed
from domain.retention.holds import HoldEvent
from domain.text import canonical

INDEX_VERSION = 1

_TABLES_BY_POSITION = ("event_index", "event_tags", "record_changes")
_TABLES_BY_STREAM = ("outstanding", "snapshots")
INDEX_TABLES = ("index_version", *_TABLES_BY_POSITION, *_TABLES_BY_STREAM)
_FORMER_TABLES = ("unfinished",)  # what formats 1 and 2 had in place of `outstanding`
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_LONGEST_KEY = 200


# The tables


def create_index(database: Database, transaction: Transaction) -> None:
    """Creates an empty index, and drops any that is there."""
    for statement in (
        *(f"DROP TABLE IF EXISTS {table}" for table in (*INDEX_TABLES, *_FORMER_TABLES)),
        "CREATE TABLE index_version (version INTEGER NOT NULL)",
        f"INSERT INTO index_version VALUES ({INDEX_VERSION})",
        "CREATE TABLE event_index (position BIGINT NOT NULL PRIMARY KEY, topic TEXT NOT NULL, "
        f"run TEXT NOT NULL, micros BIGINT NOT NULL) {database.keyed_table}",
        "CREATE INDEX event_index_by_run ON event_index (run, position)",
        "CREATE INDEX event_index_by_time ON event_index (micros, topic)",
        "CREATE TABLE event_tags (position BIGINT NOT NULL, tag TEXT NOT NULL, "
        f"PRIMARY KEY (position, tag)) {database.keyed_table}",
        "CREATE INDEX event_tags_by_tag ON event_tags (tag, position)",
        "CREATE TABLE outstanding (stream TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL, "
        f"waiting_since BIGINT, is_securing INTEGER) {database.keyed_table}",
        "CREATE TABLE record_changes (position BIGINT NOT NULL, trait TEXT NOT NULL, "
        f"record BIGINT NOT NULL, PRIMARY KEY (position, trait)) {database.keyed_table}",
        "CREATE INDEX record_changes_by_record ON record_changes (record)",
        "CREATE INDEX record_changes_by_trait ON record_changes (trait, record)",
        "CREATE TABLE snapshots (stream TEXT NOT NULL PRIMARY KEY, state TEXT NOT NULL)",
    ):
        transaction.run(statement)


def is_index_current(database: Database) -> bool:
    with database.transaction(write=False) as transaction:
        if not transaction.run(database.table_named, ["index_version"]):
            return False
        return transaction.run("SELECT version FROM index_version") == [(INDEX_VERSION,)]


def index_events(
    transaction: Transaction, positions: Sequence[int], events: Sequence[Event]
) -> None:
    entries = list(zip(positions, map(index_entry, events), strict=True))
    transaction.run_many(
        "INSERT INTO event_index (position, topic, run, micros) VALUES (?, ?, ?, ?)",
        [(position, entry.topic, entry.run, entry.micros) for position, entry in entries],
    )
    transaction.run_many(
        "INSERT INTO event_tags (position, tag) VALUES (?, ?)",
        [(position, tag) for position, entry in entries for tag in entry.tags],
    )
    transaction.run_many(
        "INSERT INTO record_changes (position, record, trait) VALUES (?, ?, ?)",
        [(position, *change) for position, entry in entries for change in entry.changes],
    )


def index_standings(transaction: Transaction, after: Iterable[tuple[Event, Standing]]) -> None:
    """Updates `outstanding`. Takes events in order, each with its aggregate's standing after it."""
    last = {event.originator_id.hex: (event.kind, standing) for event, standing in after}
    transaction.run_many(
        "INSERT INTO outstanding VALUES (?, ?, ?, ?) ON CONFLICT (stream) DO UPDATE "
        "SET waiting_since = excluded.waiting_since, is_securing = excluded.is_securing "
        "WHERE outstanding.waiting_since IS NOT NULL OR excluded.waiting_since IS NOT NULL",
        [
            (stream, kind, *_columns_of(standing.wait))
            for stream, (kind, standing) in last.items()
            if standing.is_outstanding
        ],
    )
    transaction.run_many(
        "DELETE FROM outstanding WHERE stream = ?",
        [(stream,) for stream, (_, standing) in last.items() if not standing.is_outstanding],
    )


def _columns_of(wait: Wait | None) -> tuple[int | None, int | None]:
    return (micros(wait.since), int(wait.is_securing)) if wait else (None, None)


def remove_from_index(
    database: Database, transaction: Transaction, stretches: Sequence[tuple[int, int]]
) -> None:
    """Takes the first and last positions of each stretch of events that has been removed."""
    for table in _TABLES_BY_POSITION:
        transaction.run_many(f"DELETE FROM {table} WHERE position BETWEEN ? AND ?", stretches)
    for table in _TABLES_BY_STREAM:
        its_events = f"SELECT 1 FROM {database.events} e WHERE e.stream = {table}.stream"
        transaction.run(f"DELETE FROM {table} WHERE NOT EXISTS ({its_events})")


def micros(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def time_at(micros_: int) -> datetime:
    return _EPOCH + micros_ * _MICROSECOND


# The tags

ARCHIVED_TAG = "archived"
COMPLETED_TAG = "date-completed"
DOUBT_TAG = "doubt"
LEGAL_HOLD_TAG = "legal-hold"
PURGE_TAG = "purge"
PURGED_CLAIMS_TAG = "purged-claims"
OUTWAITED_TAG = "doubts-outwaited"
READ_UP_TO_TAG = "read-up-to"
RESTORE_TAG = "restore"

DISMISSED_TRAIT = "given up"


def key_tag(key: str) -> str:
    return f"key:{_escaped(key)}"


def claim_tag(number: str) -> str:
    """Tags a batch or a legal hold. Every spelling of a claim number gives the same tag."""
    return f"claim:{_escaped(claim_digits(number))}"


def renumbering_tag(number: str) -> str:
    return f"renumbered:{_escaped(claim_digits(number))}"


def key_change_tag(key: Key) -> str:
    """Tags a record that moves documents from this key, or to it."""
    return f"key-change:{key.type.name}:{_escaped(key.value)}"


def rule_tag(rule: str) -> str:
    return f"rule:{rule}"


def retention_id_tag(retention_id: int) -> str:
    return f"retention-id:{retention_id}"


def document_tag(document_id: int) -> str:
    return f"placeholder:{document_id}"


def read_back_tag(record_id: int) -> str:
    return f"read-back:{record_id}"


def started_tag(job: Job) -> str:
    return f"started:{job}"


def succeeded_tag(job: Job) -> str:
    return f"succeeded:{job}"


def call_trait(among: Key | Family) -> str:
    """Finds the records that made a call by this key, or a call of this family."""
    if isinstance(among, Key):
        return f"by:{among.type.name}:{_escaped(among.value)}"
    return f"{among.key_type.name}:{_escaped(among.policy)}:{_escaped(among.keyword)}"


@lru_cache(maxsize=4096)  # a keyword recurs all the time, and a key in each event of its record
def _escaped(name: str) -> str:
    """Escapes and shortens a name, since a database refuses NUL and very long index keys."""
    return canonical(name)[:_LONGEST_KEY].encode("unicode_escape").decode()


# What the index says of one event


class IndexEntry(NamedTuple):
    """This is all that the index holds about one event."""

    topic: str
    run: str
    micros: int
    tags: frozenset[str]
    changes: frozenset[tuple[int, str]] = frozenset()  # pairs of a record's id and a trait


def index_entry(event: Event) -> IndexEntry:
    tags = frozenset([*map(rule_tag, event.rules), *_tags_of(event)])
    return IndexEntry(event.TOPIC, event.run, micros(event.timestamp), tags, _changes_in(event))


def _tags_of(event: Event) -> list[str]:
    if isinstance(event, record.RecordEvent):
        return _tags_of_record(event)
    match event:
        case ReadBackEvent(instruction=call):
            keys = (call.key, *keys_among(call.keyword, call.value))
            return [*(key_tag(key.value) for key in keys), read_back_tag(event.record_id)]
        case batch.Planned():
            return [t for c in event.claims for t in (claim_tag(c.number), retention_id_tag(c.id))]
        case batch.Archived() | batch.Resolved() if event.document_id:
            return [ARCHIVED_TAG, document_tag(event.document_id)]
        case HoldEvent():
            return [LEGAL_HOLD_TAG, claim_tag(event.number)]
        case Completed():
            return [COMPLETED_TAG]
        case Started():
            return [started_tag(event.job)]
        case Finished(exit_code=0):
            return [succeeded_tag(event.job)]
        case Adopted(may_lack_events=True):
            return [RESTORE_TAG]
        case DoubtsOutwaited():
            return [OUTWAITED_TAG]
        case Purged():
            return [PURGE_TAG]
        case ClaimsRemoved():
            return [ARCHIVED_TAG, PURGED_CLAIMS_TAG]
        case ReadUpTo():
            return [READ_UP_TO_TAG]
    return []


def _tags_of_record(event: record.RecordEvent) -> list[str]:
    if isinstance(event, record.HoldsRecord) and (change := event.record):
        tags = [key_tag(key.value) for key in change.all_keys()]
        if is_key_keyword(change.keyword):
            tags += [key_tag(key.value) for key in renamed_by(change)]
            tags += [*map(renumbering_tag, claims_renumbered_in(change)), *_key_change_tags(change)]
        return tags
    match event:
        case record.Cleared():  # format 1 kept only the record's keys
            return [key_tag(key.value) for key in event.keys]
        case (
            record.Interrupted()
            | record.Sent(possible_duplicate=True)
            | record.Failed(step=FailedStep.SEND, delivery=Delivery.IN_DOUBT)
        ):
            return [DOUBT_TAG]
    return []


def _key_change_tags(listed: Record) -> list[str]:
    keys = (*(key for key in listed.query_keys() if key), *renamed_by(listed))
    return [key_change_tag(key) for key in keys if key.type == canonical(listed.keyword)]


def _changes_in(event: Event) -> frozenset[tuple[int, str]]:
    """Gives traits to each event that can affect whether an older record is sent (OPS-013)."""
    traits: Iterable[str]
    match event:
        case record.Attempted(instruction=call):
            families = Effect.of(event.record_id, call, None).families()
            traits = (call_trait(call.key), *map(call_trait, families))
        case record.Decided(decision=decision):
            has_no_documents = decision.verdict is Verdict.NO_DOCUMENTS
            unsent = event.record.query_keys() if has_no_documents else decision.without_documents
            traits = (call_trait(key) for key in unsent if key)
        case record.Dismissed() | record.Acknowledged():
            traits = [DISMISSED_TRAIT]
        case _:
            return frozenset()
    return frozenset((event.record_id, trait) for trait in traits)
