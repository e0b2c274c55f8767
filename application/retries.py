"""When a failed call is tried again (OPS-002)."""

from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from application.errors import CallError, UnavailableError
from application.ports.system import Log, Shutdown
from application.wording import sentence
from domain.journal.history import Delivery

T = TypeVar("T")

TRIES = 3
FIRST_BACKOFF_S = 0.5
LONGEST_WAIT_S = 300  # a server that asks for more is left to the next run


class Retries:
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
        retrying = Retrying(
            retry=retry_if_exception(lambda e: isinstance(e, CallError) and may_retry(e)),
            stop=stop_after_attempt(TRIES),
            wait=_backoff_s,
            before_sleep=self._wait_or_give_up,
            sleep=lambda _: None,
            reraise=True,
        )
        return retrying(call)

    def _wait_or_give_up(self, state: RetryCallState) -> None:
        """Sleeps in tenacity's stead, so that a stop during the wait ends the tries."""
        error, seconds = _error_of(state), state.upcoming_sleep
        if seconds <= LONGEST_WAIT_S and not self._shutdown.requested:
            self._log.warning(f"{sentence(str(error))} Trying again in {seconds:.3g} s.")
            self._shutdown.sleep(seconds)
        if seconds > LONGEST_WAIT_S or self._shutdown.requested:
            raise error


def _backoff_s(state: RetryCallState) -> float:
    backoff = FIRST_BACKOFF_S * 2.0 ** (state.attempt_number - 1)
    return max(backoff, _error_of(state).retry_after_s or 0)


def _error_of(state: RetryCallState) -> CallError:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, CallError)
    return error
