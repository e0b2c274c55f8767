"""The time that one exchange has left."""

import time
from collections.abc import Callable


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def remaining_s(self) -> float:
        """Raises TimeoutError, as a socket does, when none is left."""
        remaining = self._end - time.monotonic()
        if remaining <= 0:
            raise TimeoutError("timed out")
        return remaining

    def excluding(self, wait: Callable[[], None]) -> None:
        """For a wait of our own, which is not the server's fault."""
        start = time.monotonic()
        wait()
        self._end += time.monotonic() - start
