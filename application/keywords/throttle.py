"""The pause between OnBase calls, without which OnBase loses some (BR-OBKS-011)."""

import threading
import time

_JITTER_S = 0.002  # requests can arrive closer together than they left, as on a new connection


class Throttle:
    """Synchronous: from a reply to the next request. Asynchronous: from request to request."""

    def __init__(self, sleep_ms: int, *, asynchronous: bool) -> None:
        self._pause_s = max(sleep_ms, 0) / 1000
        if asynchronous and self._pause_s:
            self._pause_s += _JITTER_S
        self._asynchronous = asynchronous
        self._turn = threading.Lock()
        self._restart()  # the previous run's last call may have been a moment ago

    @property
    def remaining_s(self) -> float:
        return self._due - time.perf_counter()

    def wait(self) -> None:
        while (remaining := self.remaining_s) > 0:
            time.sleep(remaining)

    def claim(self) -> None:
        """Waits for a turn and takes it. The real departure then restarts the pause."""
        with self._turn:
            self.wait()
            self.departed()

    def departed(self) -> None:
        if self._asynchronous:
            self._restart()

    def answered(self, *, has_departed: bool) -> None:
        """A request whose departure nobody reported may have left just now."""
        if not (self._asynchronous and has_departed):
            self._restart()

    def _restart(self) -> None:
        self._due = time.perf_counter() + self._pause_s
