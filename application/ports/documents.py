"""OnBase's documents, to be read only. Every call either succeeds or raises CallError."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import Reading


class Documents(Protocol):
    def can_run(self, custom_query: str) -> bool:
        """Asks each time, so it also tells whether OnBase answers."""

    def read(self, call: Instruction) -> Reading:
        """Runs the call's query. What OnBase will never show is a reading too, and no error."""


# The first question takes one of OnBase's licences, and leaving the block gives it back.
OpenDocuments = Callable[[], AbstractContextManager[Documents]]
