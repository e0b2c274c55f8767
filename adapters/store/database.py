"""This module says what the journal needs of a database, and words a database's errors."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from eventsourcing.persistence import AggregateRecorder, StoredEvent

from application.errors import DamagedJournalError, JournalError, NoJournalError
from application.ports.journal import FORMAT
from domain.journal.seal import Sign

# Loads the key that signs seals. It is called only before writing, so a reader needs no key.
LoadKey = Callable[[], Sign | None]


_DAMAGE = re.compile("malformed|not decode|no such (table|column)|(relation|column) .* not exist")


class Transaction(Protocol):
    """This is one open transaction. Statements use `?` for parameters."""

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]: ...

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert_events(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        """Stores events through the library's recorder, and returns their positions."""


class Database(Protocol):
    """This is an open journal's database, with the pieces of SQL that are particular to it."""

    name: str  # for messages; it holds no password
    events: str  # a subquery: position, originator_id, stream (its hex), version, topic, state
    position_column: str  # of the table `stored_events`
    keyed_table: str  # ends CREATE TABLE, so that the rows are stored in their primary key
    table_named: str  # a query that gives a row if there is a table with the name in its parameter

    @property
    def recorder(self) -> AggregateRecorder: ...

    def transaction(self, *, write: bool) -> AbstractContextManager[Transaction]:
        """Only one transaction writes at a time, so positions are committed in order."""

    def check_format(self) -> int:
        """Returns the format, if this release can read it. Raises NoJournalError."""

    def identity(self) -> str | None:
        """Returns a text that changes when the database is restored. SQLite has none."""

    def is_locked(self, job: str) -> bool: ...

    def structural_faults(self) -> list[str]:
        """Returns what the database's own integrity check finds."""


def select(database: Database, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
    with database.transaction(write=False) as transaction:
        return transaction.run(sql, parameters)


def select_among(
    database: Database, sql: str, values: Sequence[object], *others: object
) -> Iterator[Any]:
    """Runs a query whose `{}` stands for a list of values, 500 values at a time."""
    for start in range(0, len(values), 500):
        chunk = values[start : start + 500]
        yield from select(database, sql.format(", ".join("?" * len(chunk))), [*chunk, *others])


def check_format(name: str, transaction: Transaction, tables: set[str]) -> int:
    """Returns the journal's format, or raises an error that says why it cannot be used.

    `tables` names the existing tables that would prevent a new journal from being created.
    """
    if not tables:
        raise NoJournalError(f"there is no journal in {name} yet. A job's first run creates it.")
    if "journal_format" not in tables:
        raise JournalError(f"{name} is another program's database, not an onbase-sync journal.")
    [(version,)] = transaction.run("SELECT MAX(version) FROM journal_format")
    if not isinstance(version, int) or version < 1:
        raise JournalError(f"the journal {name} is damaged: it states no format version.")
    if version > FORMAT:
        raise JournalError(
            f"the journal {name} has format version {version}, which is newer than this release "
            f"reads ({FORMAT}). Upgrade onbase-sync."
        )
    return version


def unusable(name: str, error: Exception) -> JournalError:
    """Turns a database's error into one that tells damage from other failures."""
    cause = " ".join(str(error).split())
    if "not a database" in cause:
        return JournalError(f"{name} is not an onbase-sync journal, or is damaged: {cause}.")
    if _DAMAGE.search(cause):
        return DamagedJournalError(f"the journal {name} is damaged: {cause}. See the runbook.")
    return JournalError(f"the journal {name} cannot be used: {cause}. See the runbook.")
