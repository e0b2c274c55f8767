"""These ports reach Imaging and OnBase. Every call either succeeds or raises CallError."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Protocol

from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import KeywordType, Reading
from domain.keywords.records import Record
from domain.retention.claims import DueClaim


class KeywordQueue(Protocol):
    """This is Imaging's queue of keyword changes."""

    def clear_invalid_persons(self) -> list[Record]:
        """Has Imaging clear such records, and returns them. Only their ids are sure to be set."""

    def unprocessed(self, *, count_documents: bool) -> list[Record]:
        """Returns each queued record once, in any order."""

    def mark_processed(self, record_id: int) -> None:
        """Raises RejectedError if Imaging has no such record to mark."""


class RetentionQueue(Protocol):
    """This is Imaging's list of the closed claims that are due for deletion."""

    def due_claims(self, day: date) -> list[DueClaim]:
        """Returns each retention id once, in Imaging's order."""

    def mark_retained(self, ids: Sequence[int], audit_user: str) -> None:
        """Raises RejectedError if Imaging has no such ids to mark."""


class Pace(NamedTuple):
    """A call uses these hooks just before and just after it writes its request.

    The pause between calls is measured there, so that a slow connection cannot shorten it.
    """

    wait: Callable[[], None]
    departed: Callable[[], None]


KeywordCall = Callable[[Pace], int | None]
ArchiveCall = Callable[[], int]


class KeywordService(Protocol):
    """This is the OnBase service that changes keywords."""

    def prepare(self, instruction: Instruction) -> KeywordCall:
        """Builds the request. The call sends it, and gives the handle in synchronous mode."""

    def probe(self) -> None:
        """Raises CallError unless OnBase answers. Changes nothing."""


class ArchiveService(Protocol):
    """This is the OnBase service that takes a batch of claims for deletion."""

    def prepare(self, batch: str, claim_numbers: Sequence[str]) -> ArchiveCall:
        """Builds the request. The call sends it, and gives the placeholder's document id."""

    def probe(self) -> None:
        """Raises CallError unless OnBase answers. Changes nothing."""


@dataclass(frozen=True)
class FieldSurvey:
    """This says how the fields of one kind of listed object match the names in the settings."""

    kind: str
    objects: int
    unknown: list[str]
    never_got: dict[str, str]  # the name that was looked for, by the setting that changes it


class ImagingSurvey(Protocol):
    """`check` uses this to examine a site's Imaging API without changing anything."""

    def records(self, *, count_documents: bool) -> tuple[list[Record], list[FieldSurvey]]: ...

    def claims(self, day: date) -> tuple[list[DueClaim], list[FieldSurvey]]: ...

    def keyword_requests(self, record_id: int) -> dict[str, str]:
        """The method, path and body of each request that cannot be tried, by what it is for."""

    def retention_requests(self, ids: list[int], audit_user: str) -> dict[str, str]: ...


class Documents(Protocol):
    """This reads the keywords of OnBase's documents. It cannot change them."""

    def can_run(self, custom_query: str) -> bool:
        """Asks OnBase each time, so it also tells whether OnBase answers."""

    def keyword_type(self, name: str) -> KeywordType | None:
        """Returns None if OnBase has no keyword type of that name."""

    def read(self, call: Instruction) -> Reading:
        """Runs the call's query. If OnBase declines to, the reading says why.

        Where the call sets a value and a document shows none, the reading also says whether that
        document's type lacks the keyword.
        """


# The first question takes one of OnBase's licences, and leaving the block gives it back.
OpenDocuments = Callable[[], AbstractContextManager[Documents]]
