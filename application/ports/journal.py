"""The journal. Every method raises JournalError if the store fails."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar
from uuid import UUID

from application.index import IndexEntry, Unfinished
from application.ports.trace import TraceFile
from domain.catalogue import AnyEvent
from domain.journal.history import Event, JournaledAggregate
from domain.journal.run import Job
from domain.journal.seal import Sealed, Stored

S = TypeVar("S", bound=JournaledAggregate)


@dataclass(frozen=True)
class Selection:
    """Which events to read. The conditions that are given must all hold."""

    stream: UUID | None = None
    tag: str | None = None  # the events that bear it
    subject_tag: str | None = None  # the whole history of each subject that ever bore it
    beside: str | None = None  # widens `stream`, or else `subject_tag`, to this tag's subjects
    run: str | None = None
    topic: str | None = None
    topics: tuple[str, ...] | None = None  # any of them
    since: datetime | None = None
    before: datetime | None = None
    first_position: int | None = None
    last_position: int | None = None


class Entry(NamedTuple):
    stored: Stored
    event: AnyEvent


@dataclass(frozen=True)
class Extent:
    """The journal's extent, and its index of unfinished work, at one instant."""

    last_position: int
    last_indexed: int
    unfinished: frozenset[tuple[str, Unfinished]]  # by stream


class JournalReader(Protocol):
    @property
    def format(self) -> int:
        """A reader takes an earlier format as it is. Only `upgrade` may write to one."""

    @property
    def database(self) -> str | None:
        """What a restore of the database would change. A file has no such identity."""

    def load(self, blank: S, version: int | None = None) -> S:
        """Applies the subject's stored history to it, all of it or up to a version."""

    def load_each(self, blanks: Sequence[JournaledAggregate]) -> None:
        """Like `load`, and quick where most have no history."""

    def unfinished(self, kind: type[S], listed_as: str | None = None) -> list[S]:
        """Those that the index lists under their class's name, or under another."""

    def waiting(self) -> tuple[int, datetime | None]:
        """How many records wait for their turn, and since when the oldest has."""

    def tagged(self, kind: type[S], tags: Sequence[str], since: datetime | None = None) -> list[S]:
        """The subjects that bore one of the tags, ever or since then."""

    def known_tags(self, tags: Collection[str]) -> set[str]:
        """Those of them that some event bears."""

    def position_of(self, subject: JournaledAggregate, version: int) -> int | None:
        """None for an event that is not stored."""

    def highest_record(self) -> int | None:
        """The highest id of a record that an older one may have to respect."""

    def records_above(self, record_id: int, trait: str) -> Iterator[int]:
        """The higher ids that the index has under the trait, highest first."""

    def entries(
        self, selection: Selection, *, newest_first: bool = False, limit: int | None = None
    ) -> Iterator[Entry]: ...

    def count(self, selection: Selection) -> int: ...

    def last_position(self) -> int: ...

    def last_seal(self) -> Entry | None: ...

    def is_locked(self, job: Job) -> bool:
        """Whether some run holds the job's lock now. Asking keeps no run from taking it."""


class JournalInspector(JournalReader, Protocol):
    """The journal as stored, with nothing taken on trust."""

    def extent(self) -> Extent: ...

    def pages(self, last_position: int) -> Iterator[tuple[list[Stored], dict[int, IndexEntry]]]:
        """Consecutive events, each page with all that the index holds for its stretch."""

    def decode(self, stored: Stored) -> AnyEvent:
        """Raises DamagedJournalError."""

    def wrong_snapshots(self) -> int:
        """How many snapshots in the index are not what their events give."""

    def structural_faults(self) -> list[str]:
        """What the database finds wrong with its own tables and indexes."""


class Lock(Protocol):
    def confirm(self) -> None:
        """Raises LockLostError unless the lock is still held."""


class Journal(JournalReader, Protocol):
    def append(self, events: Sequence[Event]) -> None:
        """Durable on return; all or none. Raises JournalGoneError if the journal has gone away."""

    def seal(self, run: str, closing: Sequence[Event] = ()) -> Sealed:
        """Stores the closing events and the seal at once, so that no crash can part them."""

    def upgrade(self, run: str, events: Sequence[Event]) -> Sealed:
        """Rebuilds the index, stamps the format, and stores and seals the events, at once."""

    def reindex(self) -> int:
        """Rebuilds the index from the events, and returns their number."""


class Store(Protocol):
    """Where the journal is kept."""

    @property
    def name(self) -> str: ...

    @property
    def trace(self) -> TraceFile: ...

    def lock(self, job: Job) -> AbstractContextManager[Lock]:
        """Raises AlreadyRunningError if it is taken. A crash frees it."""

    def write(self) -> AbstractContextManager[Journal]:
        """Creates the journal if there is none."""

    def read(self) -> AbstractContextManager[JournalInspector]:
        """Changes nothing. Raises NoJournalError if there is none."""

    def copy(self, file: Path) -> AbstractContextManager[JournalInspector]:
        """Opens a copy of the journal, which becomes the new file if the block ends well."""

    def check_writable(self) -> None:
        """Raises JournalError if a run could not write here. Changes nothing."""


OpenReader = Callable[[], AbstractContextManager[JournalInspector]]
