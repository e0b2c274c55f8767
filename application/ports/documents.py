"""OnBase's documents, to be read only. Every method either succeeds or raises CallError."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import KeywordType, Reading


class Documents(Protocol):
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
