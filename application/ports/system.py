"""These ports reach the process around a run: its log, its clock, and the request to stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Protocol

Advance = Callable[[int], None]


class Log(Protocol):
    """The log writes each message as one line. The context appears only in JSON logs."""

    def info(self, *messages: str, **context: object) -> None: ...

    def warning(self, message: str, **context: object) -> None: ...

    def progress(self, label: str, total: int) -> AbstractContextManager[Advance]: ...


class Clock(Protocol):
    """Tells the time, so that tests can set it."""

    def now(self) -> datetime:
        """Returns the time in UTC. It may be wrong or be set back, so never order events by it."""

    def monotonic_s(self) -> float:
        """Returns the host's uptime, which cannot be set, and is the same in every process."""


class Shutdown(Protocol):
    """Tells a run whether it has been asked to stop."""

    @property
    def requested(self) -> bool: ...

    def sleep(self, seconds: float) -> None:
        """Returns early once a stop is requested."""
