"""This module decides when a failed call is tried again, and how long to wait (OPS-002)."""

from collections.abc import Callable
from typing import TypeVar

from application.errors import CallError, UnavailableError
from application.ports.system import Log, Shutdown
from application.wording import sentence
from domain.journal.history import Delivery

T = TypeVar("T")

BACKOFFS_S = (0.5, 1.0)  # before the second try, and before the third and last
LONGEST_WAIT_S = 300  # if a server asks for a longer wait, the call is left to the next run


class Retries:
    """Each method makes a call up to three times. They differ in which failures they retry."""

    def __init__(self, log: Log, shutdown: Shutdown) -> None:
        self._log = log
        self._shutdown = shutdown

    def repeatable(self, call: Callable[[], T]) -> T:
        """For a call that does no harm twice: any transient failure is retried."""
        return self._try(call, lambda error: error.transient)

    def while_unavailable(self, call: Callable[[], T]) -> T:
        """For a call that must not overlap with itself: retried only if it was turned away."""
        return self._try(call, lambda e: e.transient and isinstance(e, UnavailableError))

    def if_undelivered(self, call: Callable[[], T]) -> T:
        """For a call that must not happen twice: retried only if it provably never arrived."""
        return self._try(call, lambda e: e.transient and e.delivery is Delivery.NOT_DELIVERED)

    def _try(self, call: Callable[[], T], may_retry: Callable[[CallError], bool]) -> T:
        for backoff_s in BACKOFFS_S:
            try:
                return call()
            except CallError as error:
                if not (may_retry(error) and self._wait_after(error, backoff_s)):
                    raise
        return call()

    def _wait_after(self, error: CallError, backoff_s: float) -> bool:
        """Returns whether to try again. A stop during the wait ends the tries."""
        seconds = max(backoff_s, error.retry_after_s or 0)
        if seconds > LONGEST_WAIT_S or self._shutdown.requested:
            return False
        self._log.warning(f"{sentence(str(error))} Trying again in {seconds:.3g} s.")
        self._shutdown.sleep(seconds)
        return not self._shutdown.requested
