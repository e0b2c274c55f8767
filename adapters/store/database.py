"""What the journal needs of SQLite or PostgreSQL."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from eventsourcing.persistence import AggregateRecorder, StoredEvent

from application.errors import DamagedJournalError, JournalError, NoJournalError
from application.ports.journal import FORMAT
from domain.journal.seal import Sign

# Asked only before writing, so that a reader needs no access to the key.
LoadKey = Callable[[], Sign | None]


_DAMAGE = re.compile("malformed|not decode|no such (table|column)|(relation|column) .* not exist")


class Transaction(Protocol):
    """Statements use `?` for parameters."""

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]: ...

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert_events(self, events: Sequence[StoredEvent]) -> Sequence[int]:
        """Through the library's recorder. Returns their positions."""


class Database(Protocol):
    name: str  # fit for a message
    events: str  # a subquery: position, originator_id, stream (its hex), version, topic, state
    position_column: str  # of the table `stored_events`
    keyed_table: str  # what ends the definition of a table that is nothing but its key
    table_named: str  # a query that gives a row if there is a table with the name in its parameter

    @property
    def recorder(self) -> AggregateRecorder: ...

    def transaction(self, *, write: bool) -> AbstractContextManager[Transaction]:
        """A write excludes every other, so positions are committed in order."""

    def check_format(self) -> int:
        """Returns the format, if this release can read it. Raises NoJournalError."""

    def identity(self) -> str | None: ...

    def is_locked(self, job: str) -> bool: ...

    def structural_faults(self) -> list[str]: ...


def select(database: Database, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
    with database.transaction(write=False) as transaction:
        return transaction.run(sql, parameters)


def select_among(
    database: Database, sql: str, values: Sequence[object], *others: object
) -> Iterator[Any]:
    """`{}` in the statement stands for the values, which go a few hundred at a time."""
    for start in range(0, len(values), 500):
        chunk = values[start : start + 500]
        yield from select(database, sql.format(", ".join("?" * len(chunk))), [*chunk, *others])


def check_format(name: str, transaction: Transaction, tables: set[str]) -> int:
    """Returns the format. `tables` holds those that would be in a new journal's way."""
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
    cause = " ".join(str(error).split())
    if "not a database" in cause:
        return JournalError(f"{name} is not an onbase-sync journal, or is damaged: {cause}.")
    if _DAMAGE.search(cause):
        return DamagedJournalError(f"the journal {name} is damaged: {cause}. See the runbook.")
    return JournalError(f"the journal {name} cannot be used: {cause}. See the runbook.")
