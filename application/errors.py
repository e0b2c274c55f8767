"""These are the errors that the program reports. Each says what failed and what to do."""

from dataclasses import dataclass
from enum import IntEnum

from domain.journal.history import Delivery


class ExitCode(IntEnum):
    """The exit codes of every command, which schedulers act on."""

    DONE = 0
    INVALID_ARGUMENTS = 1  # BR-WIN-003
    LOCKED = 3
    DIFFERENCE = 4
    FAILURE = 5  # BR-WIN-005


@dataclass(frozen=True)
class ErrorLine:
    """This is one `Error:` line of output. Monitors match on its code, so a code never changes."""

    text: str
    code: str
    record: int | None = None
    batch: str | None = None


class SyncError(Exception):
    """This is the base of every expected error. It has one line for each thing that failed.

    Each subclass sets the process's exit code (BR-WIN-004), and the code of its lines.
    """

    exit_code = ExitCode.FAILURE
    code = "failed"

    def __init__(self, *lines: str | ErrorLine) -> None:
        self.lines = [ErrorLine(x, self.code) if isinstance(x, str) else x for x in lines]
        self.messages = [line.text for line in self.lines]
        super().__init__(" ".join(self.messages))


class UnexpectedError(SyncError):
    """A fault in this program, or a failure that it does not know."""

    code = "unexpected"


class StoppedError(SyncError):
    """A run ended early because it was asked to stop."""

    code = "stopped"

    def __init__(self) -> None:
        super().__init__(
            "the run was asked to stop, and did so cleanly. The next run does the rest."
        )


class ArgumentError(SyncError):
    """A command's arguments are missing, malformed or contradictory."""

    exit_code = ExitCode.INVALID_ARGUMENTS
    code = "invalid-arguments"


class AlreadyRunningError(SyncError):
    """Another run holds the lock that this one needs."""

    exit_code = ExitCode.LOCKED
    code = "already-running"

    def __init__(self, job: str) -> None:
        super().__init__(
            f"another {job} run holds the journal's lock. Try again when it has ended."
        )


class DifferenceError(SyncError):
    """A check ran to its end, and found something other than what should be there."""

    exit_code = ExitCode.DIFFERENCE
    code = "difference"


class SettingsError(SyncError):
    """A setting is missing or invalid."""

    code = "settings"


class JournalError(SyncError):
    """The journal cannot be opened, read or written."""

    code = "journal-unusable"


class NoJournalError(JournalError):
    """No run has created the journal yet."""

    code = "no-journal"


class OutdatedJournalError(JournalError):
    """The journal must be upgraded before this release can read it."""

    code = "journal-outdated"

    def __init__(self, journal: str) -> None:
        super().__init__(
            f"the journal {journal} was last written by another release, so its index cannot be "
            "read. As the jobs' account, run: onbase-sync reindex"
        )


class DamagedJournalError(JournalError):
    """The journal holds something that this program cannot have written."""

    code = "journal-damaged"


class WrongJournalError(JournalError):
    """The journal is lost, restored or another system's, and nobody has adopted it."""

    code = "wrong-journal"


class JournalGoneError(JournalError):
    """The journal disappeared while a run was writing it."""

    code = "journal-gone"

    def __init__(self, journal: str) -> None:
        super().__init__(
            f"the journal {journal} was moved, emptied or replaced while this run was using it, so "
            "the run made no further call. Keep this log, and run: onbase-sync status"
        )


class TraceError(JournalError):
    """A trace cannot be read or written, so a restore might go unnoticed."""

    code = "trace-unusable"


class CallError(SyncError):
    """A call to Imaging or OnBase did not succeed.

    `delivery` says whether it may still have taken effect, and `transient` whether a retry may
    help.
    """

    code = "bad-reply"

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

    @property
    def is_outage(self) -> bool:
        """Whether any other call would probably have failed too."""
        return isinstance(self, UnavailableError | NoReplyError | LockLostError)


class RejectedError(CallError):
    """The remote system is working, and turned down this one request."""

    code = "rejected"

    def __init__(self, message: str) -> None:
        super().__init__(message, Delivery.REFUSED)


class UnavailableError(CallError):
    """The remote system is down, overloaded or closed to us, so any request would fail."""

    code = "unavailable"


class SignInRefusedError(UnavailableError):
    """The remote system refused our credentials. Trying them again could lock the account."""

    def __init__(self, message: str, account: str | None = None) -> None:
        super().__init__(message, Delivery.REFUSED)
        self.account = account  # the username that was sent, if there was one


class NoReplyError(CallError):
    """The call timed out or its reply was lost, so it may have taken effect."""

    code = "no-reply"

    def __init__(self, message: str, *, transient: bool = True) -> None:
        super().__init__(message, Delivery.IN_DOUBT, transient=transient)


class LockLostError(CallError):
    """The run lost its lock and another may have started, so the call was not made."""

    code = "lock-lost"

    def __init__(self, reason: str) -> None:
        message = f"this run lost its lock ({reason}), so it made no further call"
        super().__init__(message, Delivery.NOT_DELIVERED)


def as_error(error: Exception) -> SyncError:
    """Wraps an unforeseen exception, so that it is reported like any other (BR-WIN-005)."""
    if isinstance(error, SyncError):
        return error
    return UnexpectedError(
        f"unexpected {type(error).__name__}: {error}. --verbose shows the traceback."
    )
