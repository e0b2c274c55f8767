"""Where a host keeps its traces of a journal. Each one is checked, and kept, by itself."""

from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from application.errors import TraceError
from domain.journal.run import Job
from domain.journal.trust import Trace


class TraceUnreachableError(TraceError):
    """The folder of `journal.trace_file` is not there, as when a share is down."""


class TracePlace(Enum):
    """Where a trace lies, which decides who may run without it."""

    BESIDE_THE_JOURNAL = auto()  # its folder is writable, or no job could run
    ON_THIS_HOST = auto()  # beside a link, or in the account's folder, which may not be writable
    ON_ANOTHER_MACHINE = auto()  # `journal.trace_file`

    def is_required_by(self, job: Job) -> bool:
        """Securing a claim must not wait for a share. Deleting one can."""
        if self is TracePlace.ON_ANOTHER_MACHINE:
            return job is Job.RETENTION
        return self is TracePlace.BESIDE_THE_JOURNAL


class TraceFile(Protocol):
    """Every method raises TraceError if the file fails."""

    @property
    def name(self) -> str: ...

    @property
    def place(self) -> TracePlace: ...

    def read(self) -> Trace:
        """Blank if there is none. Changes nothing."""

    def change(self, change: Callable[[Trace], Trace]) -> None:
        """Durable on return. No other change comes between the reading and the writing."""

    def check_writable(self) -> None:
        """Changes nothing."""

    def discard(self) -> None: ...
