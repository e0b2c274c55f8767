"""The process around a run: its log, and the request to stop."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

Advance = Callable[[int], None]


class Log(Protocol):
    """Each message is one line, whatever it holds. The context goes into JSON logs."""

    def info(self, message: str, **context: object) -> None: ...

    def warning(self, message: str, **context: object) -> None: ...

    def progress(self, label: str, total: int) -> AbstractContextManager[Advance]: ...


class Shutdown(Protocol):
    @property
    def requested(self) -> bool: ...

    def sleep(self, seconds: float) -> None:
        """Returns early once a stop is requested."""
