"""The process around a run: its log, its clock, and the request to stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Protocol

Advance = Callable[[int], None]


class Log(Protocol):
    """Each message is one line, whatever it holds. The context goes into JSON logs."""

    def info(self, *messages: str, **context: object) -> None: ...

    def warning(self, message: str, **context: object) -> None: ...

    def progress(self, label: str, total: int) -> AbstractContextManager[Advance]: ...


class Clock(Protocol):
    def now(self) -> datetime:
        """In UTC. It may be wrong, or be set back, so no order rests on it."""

    def monotonic_s(self) -> float:
        """The host's uptime, which nobody sets. It is the same in every process."""


class Shutdown(Protocol):
    @property
    def requested(self) -> bool: ...

    def sleep(self, seconds: float) -> None:
        """Returns early once a stop is requested."""
