"""Failures that a person can act on. Each message says what failed and what to do."""

from enum import IntEnum

from domain.journal.history import Delivery

STOPPED = "the run was asked to stop, and did so cleanly. The next run does the rest."


class ExitCode(IntEnum):
    DONE = 0
    INVALID_ARGUMENTS = 1  # BR-WIN-003
    LOCKED = 3
    DIFFERENCE = 4
    FAILURE = 5  # BR-WIN-005


class SyncError(Exception):
    """Holds one message for each thing that failed, and brings its exit code (BR-WIN-004)."""

    exit_code = ExitCode.FAILURE

    def __init__(self, *messages: str) -> None:
        super().__init__(" ".join(messages))
        self.messages = messages


class ArgumentError(SyncError):
    exit_code = ExitCode.INVALID_ARGUMENTS


class AlreadyRunningError(SyncError):
    exit_code = ExitCode.LOCKED

    def __init__(self, job: str) -> None:
        super().__init__(
            f"another {job} run holds the journal's lock. Try again when it has ended."
        )


class DifferenceError(SyncError):
    exit_code = ExitCode.DIFFERENCE


class SettingsError(SyncError):
    pass


class JournalError(SyncError):
    """The journal cannot be opened, read or written."""


class NoJournalError(JournalError):
    """No run has created the journal yet."""


class DamagedJournalError(JournalError):
    """What is stored is not what this program stores."""


class CallError(SyncError):
    """A call to a remote system did not succeed."""

    def __init__(
        self,
        message: str,
        delivery: Delivery,
        *,
        transient: bool = False,
        retry_after_s: float | None = None,
    ) -> None:
        super().__init__(message)
        self.delivery = delivery
        self.transient = transient
        self.retry_after_s = retry_after_s


class RejectedError(CallError):
    """The remote system is working, and turned down this one request."""

    def __init__(self, message: str) -> None:
        super().__init__(message, Delivery.REFUSED)


class LockLostError(CallError):
    """Another run may have started, so the call was not made."""

    def __init__(self, reason: str) -> None:
        message = f"this run lost its lock ({reason}), so it made no further call"
        super().__init__(message, Delivery.NOT_DELIVERED)


def as_error(error: Exception) -> SyncError:
    """BR-WIN-005: what nobody foresaw is reported like any other failure."""
    if isinstance(error, SyncError):
        return error
    return SyncError(f"unexpected {type(error).__name__}: {error}. --verbose shows the traceback.")
