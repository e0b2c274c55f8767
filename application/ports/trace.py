"""Where a host keeps its trace of a journal."""

from collections.abc import Callable
from typing import Protocol

from domain.journal.trust import Trace


class TraceFile(Protocol):
    """Every method raises TraceError if the file fails."""

    @property
    def name(self) -> str: ...

    @property
    def is_required(self) -> bool:
        """False where a host may have no folder for it, and the database's identity must do."""

    def read(self) -> Trace:
        """Blank if there is none. Changes nothing."""

    def change(self, change: Callable[[Trace], Trace]) -> None:
        """Durable on return. No other change comes between the reading and the writing."""

    def discard(self) -> None: ...
