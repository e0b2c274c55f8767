"""These ports reach the journal, and the traces that each host keeps of it.

A `Store` opens the journal as a `JournalReader`, which answers questions, or as a `Journal`, which
can also append. Every method raises JournalError if it fails.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date, datetime
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar
from uuid import UUID

from application.errors import TraceError
from domain.catalogue import AnyEvent
from domain.claim_numbers import ConnectedNumbers
from domain.journal.history import Event, JournaledAggregate, NewEvents
from domain.journal.purge import Purged
from domain.journal.run import Job, ReadUpTo, Run
from domain.journal.seal import Sealed, Stored
from domain.journal.standing import Wait
from domain.journal.trust import Trace
from domain.keys import Key
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.records import Record
from domain.keywords.relation import Family
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from domain.retention.dates import RetentionDate

FORMAT = 3  # of the stored events; docs/journal.md describes it

A = TypeVar("A", bound=JournaledAggregate)


class TraceUnreachableError(TraceError):
    """The folder of `journal.trace_file` is not there, as when a share is down."""


class TracePlace(Enum):
    """This says where a trace file is, which decides whether a job may run without it."""

    BESIDE_THE_JOURNAL = auto()  # its folder is writable, or no job could run
    ON_THIS_HOST = auto()  # beside a link, or in the account's folder, which may not be writable
    ON_ANOTHER_MACHINE = auto()  # `journal.trace_file`

    def is_required_by(self, job: Job) -> bool:
        """If a share is down, the keyword job still secures claims, and retention waits."""
        if self is TracePlace.ON_ANOTHER_MACHINE:
            return job is Job.RETENTION
        return self is TracePlace.BESIDE_THE_JOURNAL


class TraceFile(Protocol):
    """A trace file holds one `Trace`. Every method raises TraceError if the file fails."""

    @property
    def name(self) -> str: ...

    @property
    def place(self) -> TracePlace: ...

    def read(self) -> Trace:
        """Returns a blank trace if there is no file. Changes nothing."""

    def change(self, change: Callable[[Trace], Trace]) -> None:
        """Durable on return. No other change comes between the reading and the writing."""

    def check_writable(self) -> None:
        """Changes nothing."""

    def discard(self) -> None: ...


@dataclass(frozen=True)
class Search:
    """A search says which events to read. All the conditions that are given must hold."""

    history: UUID | None = None  # the id of one aggregate
    record: int | None = None  # a record's own events, and those of reading its calls back
    key: str | None = None  # the whole history of each record or read-back that ever named it
    # The whole history of each batch and legal hold that may be about one of these claims, by its
    # digits. Given with `key`, it adds to what the key finds.
    claims: tuple[str, ...] = ()
    run: str | None = None
    rule: str | None = None  # the events that cite it
    kinds: tuple[type[Event], ...] = ()  # any of them
    since: datetime | None = None
    before: datetime | None = None
    first_position: int | None = None
    last_position: int | None = None


class Entry(NamedTuple):
    """An entry is one event, both as it is stored and as an object."""

    stored: Stored
    event: AnyEvent


class Waiting(NamedTuple):
    """This counts the records that are listed, and that no run has tried to send yet."""

    records: int
    since: datetime | None  # of the oldest
    securing_since: datetime | None  # of the oldest that would secure documents


class RunQuestions(Protocol):
    """What can be asked of the journal about its runs."""

    def runs_of(
        self,
        job: Job,
        *,
        only_succeeded: bool = False,
        after: int | None = None,
        oldest_first: bool = False,
    ) -> Iterator[Run]:
        """The job's runs, newest first, each loaded when it is reached. `after` is a position."""

    def is_locked(self, job: Job) -> bool:
        """Whether a run holds the job's lock now. Asking never keeps a run from taking it."""

    def restores(self) -> list[Entry]:
        """Each adoption of a journal that may lack events, oldest first."""

    def is_behind_a_trace(self) -> bool:
        """Whether this host knows of events that the journal lacks, as after a restore.

        Only a reader that was opened for people is told. A job asks `Trust`, and stops.
        """

    def sensitive_keywords(self) -> frozenset[str]:
        """The keywords that the settings of any run so far have named as sensitive."""

    def last_purge(self) -> Purged | None: ...

    def last_seal_before(self, time: datetime, now: datetime) -> Entry | None:
        """The newest seal such that it, and every event before it, is older than `time`.

        An event that is dated after `now` had a wrong clock, so it does not count.
        """


class KeywordQuestions(Protocol):
    """What can be asked of the journal about records and their calls."""

    def outstanding_records(self) -> list[KeywordSync]:
        """The records that a run has tried, and that are still open or in trouble."""

    def waiting_records(self) -> list[KeywordSync]:
        """The records that are listed, and that no run has tried yet."""

    def waiting(self) -> Waiting: ...

    def records_changing(self, key: Key) -> list[KeywordSync]:
        """The records that ever asked to move documents from this key, or to it."""

    def records_in_doubt(self) -> list[KeywordSync]:
        """The records that have had a call in doubt since the last DoubtsOutwaited event."""

    def highest_record(self) -> int | None:
        """The highest id of a record whose calls could conflict with an older record's."""

    def versions_of(self, record_id: int) -> set[Record]:
        """Each version of a record that Imaging has listed. An error may quote any of them."""

    def callers(self, among: Key | Family) -> Iterator[int]:
        """Yields the ids of records that tried a call by that key or of that family, highest first.

        For a key, it includes records that made no call because the key had no documents.
        """

    def dismissed_records(self) -> Iterator[int]:
        """Yields the ids of the records that an operator dismissed, highest first."""

    def outstanding_read_backs(self) -> list[ReadBack]: ...

    def read_backs_of(self, record_ids: Iterable[int]) -> list[ReadBack]: ...

    def read_back_up_to(self) -> ReadUpTo | None:
        """The newest event in which `confirm` said how far it has read."""


class RetentionQuestions(Protocol):
    """What can be asked of the journal about batches, dates and legal holds."""

    def open_batches(self) -> list[RetentionBatch]:
        """Like every list of batches here, these come in the order of their planning."""

    def open_dates(self) -> list[RetentionDate]: ...

    def batches_with_ids(self, retention_ids: Iterable[int]) -> list[RetentionBatch]: ...

    def batches_with_claims(self, numbers: Iterable[str]) -> list[RetentionBatch]:
        """Matches on digits alone, so the caller must still pick out the claims that it means."""

    def batch_archived_as(self, document_id: int) -> RetentionBatch | None: ...

    def has_archived(self) -> bool:
        """Whether any batch is known to have been archived, ever."""

    def purged_retention_ids(self, among: Iterable[int]) -> set[int]:
        """The given ids that were archived in a batch which has since been purged."""

    def completed_dates(self, since: date) -> set[date]:
        """The dates completed since this one, and an earlier one if there is any."""

    def legal_hold_events(self, after: int) -> Iterator[Entry]:
        """Everything that happened to legal holds after that position, in order."""

    def connected_numbers(
        self, numbers: Iterable[str], before: datetime | None = None
    ) -> ConnectedNumbers:
        """Returns every renumbering, listed so far, that leads from or to these claims."""


class JournalReader(RunQuestions, KeywordQuestions, RetentionQuestions, Protocol):
    """A reader answers questions about the journal, and changes nothing."""

    @property
    def database(self) -> str | None:
        """Identifies a PostgreSQL database, and changes with a restore. It is None for a file."""

    def load(self, blank: A, version: int | None = None) -> A:
        """Applies the aggregate's stored history to it, all of it or up to a version."""

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        """Loads each aggregate. This is quicker than `load` when most have no history."""

    def position_of(self, aggregate: JournaledAggregate, version: int) -> int | None:
        """Returns the position of the aggregate's event of that version, if it is stored."""

    def entries(
        self, search: Search, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]: ...

    def count(self, search: Search) -> int: ...

    def last_position(self) -> int: ...

    def last_seal(self) -> Entry | None: ...


@dataclass(frozen=True)
class Extent:
    """This says where the journal and its index end, and what is outstanding, at one instant."""

    last_position: int
    last_indexed: int
    # By stream id: each aggregate's stored kind, and its wait if no run has tried it yet.
    outstanding: Mapping[str, tuple[str, Wait | None]]


class Inspected(NamedTuple):
    """This is one stored event, and whether the index describes it correctly."""

    stored: Stored
    event: AnyEvent | None  # None if it cannot be read
    is_indexed_right: bool
    masked: Entry | None = None  # what a view may see, if a masked reader has hidden anything


class JournalInspector(JournalReader, Protocol):
    """An inspector also reads the raw rows, so that `verify` need not trust the index."""

    def extent(self) -> Extent: ...

    def inspect(self, last_position: int, on_orphan: Callable[[int], None]) -> Iterator[Inspected]:
        """Each event in order. `on_orphan` is told of each position that only the index has."""

    def wrong_snapshots(self) -> int:
        """Counts the snapshots in the index that differ from what their events give."""

    def structural_faults(self) -> list[str]:
        """What the database finds wrong with its own tables and indexes."""


class Lock(Protocol):
    """A job's lock, while a run holds it."""

    def confirm(self) -> None:
        """Raises LockLostError unless the lock is still held."""


class Journal(JournalReader, Protocol):
    """This is the journal, opened for writing."""

    @property
    def format(self) -> int:
        """Only `upgrade` may write to a journal of an earlier format."""

    def append(self, changes: Sequence[NewEvents]) -> None:
        """Durably stores all events or none. Raises JournalGoneError if the journal is gone."""

    def seal(self, run: str, closing: Sequence[NewEvents] = ()) -> Sealed:
        """Stores the closing events and the seal together, so that no crash can separate them."""

    def upgrade(self, run: str, closing: Sequence[NewEvents]) -> Sealed:
        """Rebuilds the index, stamps the format, and stores and seals the events, at once."""

    def purge(
        self, run: str, kept: Sequence[int], closing: Callable[[str], Sequence[NewEvents]]
    ) -> Sealed:
        """Removes every event before the last of the `kept` positions, apart from those.

        `closing` is given the digest of the kept events, and returns the events that record the
        purge. They are stored and sealed in the same transaction.
        """

    def reindex(self) -> int:
        """Rebuilds the index from the events, and returns their number."""


class Store(Protocol):
    """The store is where the journal is kept: a SQLite file or a PostgreSQL database."""

    @property
    def name(self) -> str: ...

    @property
    def trace(self) -> TraceFile: ...

    def lock(self, job: Job) -> AbstractContextManager[Lock]:
        """Raises AlreadyRunningError if it is taken. A crash frees it."""

    def is_outdated(self) -> bool:
        """Whether another release wrote its format or its index. Raises NoJournalError."""

    def write(self) -> AbstractContextManager[Journal]:
        """Creates the journal if there is none."""

    def read(self) -> AbstractContextManager[JournalInspector]:
        """Changes nothing. Raises NoJournalError if there is none.

        An outdated file is read through a private copy with a new index. A database server's
        journal cannot be copied, so for an outdated one this raises OutdatedJournalError.
        """

    def copy(self, file: Path) -> AbstractContextManager[JournalInspector]:
        """Opens a copy of the journal, which becomes the new file if the block ends well."""

    def compact(self) -> None:
        """Rewrites the journal's files without what was purged. The caller holds every lock."""

    def check_writable(self) -> None:
        """Raises JournalError if a run could not write here. Changes nothing."""


OpenReader = Callable[[], AbstractContextManager[JournalInspector]]
