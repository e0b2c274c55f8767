"""This module asks the operating system for the account, the host, the time and stop signals."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from domain.journal.run import Identity

_STDERR = 2
_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def identify(version: str) -> Identity:
    return Identity(_account(), socket.gethostname(), version)


def _account() -> str:
    """Avoids getpass.getuser, which trusts LOGNAME, USER and USERNAME, and anyone can set those."""
    if sys.platform == "win32":
        return os.getlogin()  # there, the name in the process's own token

    import pwd

    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:  # a container's user may have no name
        return f"uid {os.geteuid()}"


class SystemClock:
    """This is the `Clock` port."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic_s(self) -> float:
        return time.monotonic()


class SignalShutdown:
    """This is the `Shutdown` port, which Ctrl-C, SIGTERM and the like set.

    It is a plain flag that `sleep` polls. A signal handler that took a lock, as `threading.Event`
    does, could deadlock with the code that it interrupts.
    """

    def __init__(self) -> None:
        self.requested = False

    def sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self.requested and (left := end - time.monotonic()) > 0:
            time.sleep(min(left, 0.05))

    @contextmanager
    def listening(self) -> Iterator[None]:
        signals = _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
        # Under nohup, a hang-up is meant to be ignored.
        heeded = [s for s in signals if s.name != "SIGHUP" or signal.getsignal(s) != signal.SIG_IGN]
        previous = {number: signal.signal(number, self._request) for number in heeded}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    def _request(self, *_: object) -> None:
        self.requested = True
        if os.isatty(_STDERR):
            os.write(_STDERR, b"\nStopping, as soon as any call in flight is answered.\n")
