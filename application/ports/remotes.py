"""Imaging and OnBase. Every call either succeeds or raises CallError."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.retention.claims import DueClaim


class KeywordQueue(Protocol):
    def clear_invalid_persons(self) -> list[Record]:
        """Of these records only the id is certain."""

    def unprocessed(self, *, count_documents: bool) -> list[Record]:
        """Each id once, in any order."""

    def mark_processed(self, record_id: int) -> None:
        """Raises RejectedError if Imaging has no such record to mark."""


class RetentionQueue(Protocol):
    def due_claims(self, day: date) -> list[DueClaim]:
        """Each id once, in Imaging's order."""

    def mark_retained(self, ids: Sequence[int], audit_user: str) -> None:
        """Raises RejectedError likewise."""


class Pace(NamedTuple):
    """Called around the writing of a request, so that a slow connect cannot shorten a pause."""

    wait: Callable[[], None]
    departed: Callable[[], None]


KeywordCall = Callable[[Pace], int | None]
ArchiveCall = Callable[[], int]


class KeywordService(Protocol):
    def prepare(self, instruction: Instruction) -> KeywordCall:
        """Builds the request. The call sends it, and gives the handle in synchronous mode."""

    def probe(self) -> None:
        """Raises CallError unless OnBase answers. Changes nothing."""


class ArchiveService(Protocol):
    def prepare(self, batch: str, claim_numbers: Sequence[str]) -> ArchiveCall:
        """Builds the request. The call sends it, and gives the placeholder's document id."""

    def probe(self) -> None:
        """Raises CallError unless OnBase answers. Changes nothing."""
