"""All of the keyword job's concurrency: a lane for OnBase's calls and one for Imaging's marks.

The lanes' threads make remote calls and nothing else. Every callback runs on the run's own
thread, inside one of the methods that wait, so no aggregate and no journal write is ever shared.
"""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from application.errors import CallError
from application.ports.remotes import KeywordCall
from application.runs import ActiveRun
from application.throttle import Throttle
from domain.conflicts import Blockers, Reach

MAX_RECORDS_AHEAD = 16

_LEAD_S = 0.03  # how long before its turn a call is journaled, so that the write costs no time
_POLL_S = 0.01


@dataclass(eq=False)
class _Flight:
    """One OnBase call, from its Attempted to its reply. It is also the call's Pace."""

    record_id: int
    record_reach: Reach
    reach: Reach
    throttle: Throttle
    wake: Callable[[], None]
    has_departed: bool = False

    def wait(self) -> None:
        self.throttle.wait()

    def departed(self) -> None:
        self.throttle.departed()
        self.has_departed = True
        self.wake()


class Lanes:
    def __init__(
        self,
        run: ActiveRun,
        throttle: Throttle,
        max_in_flight: int,
        is_stopping: Callable[[], bool],
        *,
        keep_going: bool,
    ) -> None:
        self._run = run
        self._throttle = throttle
        self._max_in_flight = max_in_flight
        self._is_stopping = is_stopping
        self._keep_going = keep_going

        self._calls = ThreadPoolExecutor(max_in_flight, "onbase")
        self._marks = ThreadPoolExecutor(1, "imaging")
        self._callbacks: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._flights: list[_Flight] = []
        self._unanswered: deque[tuple[int, Callable[[], None]]] = deque()
        self._marks_queued = 0
        self._marks_open = True
        self._unmarked = Blockers()  # the marks lane's own

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._wait_until(lambda: not self._flights and not self._records_ahead)
        finally:
            self.close_marks()
            self._calls.shutdown()
            self._marks.shutdown()

    def admit_record(self, reach: Reach) -> bool:
        """Waits until a record with this reach may be taken up. False if the run is stopping."""
        return self._admit(
            lambda: (
                self._records_ahead < MAX_RECORDS_AHEAD
                and not any(reach.must_follow(flight.record_reach) for flight in self._flights)
            )
        )

    def admit_call(self, reach: Reach) -> bool:
        """Waits until such a call is about to have its turn. False if the run is stopping."""
        return self._admit(
            lambda: (
                self._throttle.remaining_s <= _LEAD_S
                and not any(reach.must_follow(flight.reach) for flight in self._flights)
            )
        )

    def send(
        self,
        record_id: int,
        record_reach: Reach,
        reach: Reach,
        call: KeywordCall,
        on_reply: Callable[[Future[int | None]], None],
    ) -> None:
        def land(reply: Future[int | None]) -> None:
            self._flights.remove(flight)
            on_reply(reply)

        flight = _Flight(record_id, record_reach, reach, self._throttle, self._wake)
        self._flights.append(flight)
        reply = self._calls.submit(self._run.call, partial(self._fly, call, flight))
        reply.add_done_callback(lambda _: self._callbacks.put(partial(land, reply)))

    def when_answered(self, record_id: int, then: Callable[[], None]) -> None:
        """Calls back once this record and all before it have no call in flight."""
        self._unanswered.append((record_id, then))

    def mark(
        self,
        record_id: int,
        reach: Reach,
        call: Callable[[], None],
        on_reply: Callable[[CallError | None], None],
    ) -> None:
        """Marks go out one at a time, in order. One that is left for the next run has no reply."""

        def land(reply: Future[tuple[bool, CallError | None]]) -> None:
            self._marks_queued -= 1
            was_tried, error = reply.result()
            if was_tried:
                on_reply(error)

        self._marks_queued += 1
        reply = self._marks.submit(self._try_mark, record_id, reach, call)
        reply.add_done_callback(lambda _: self._callbacks.put(partial(land, reply)))

    def close_marks(self) -> None:
        self._marks_open = False

    # On the lanes' threads

    def _fly(self, call: KeywordCall, flight: _Flight) -> int | None:
        if (early := self._throttle.remaining_s - _LEAD_S) > 0:  # a retry
            time.sleep(early)
        try:
            return call(flight)
        finally:
            self._throttle.answered()

    def _try_mark(
        self, record_id: int, reach: Reach, call: Callable[[], None]
    ) -> tuple[bool, CallError | None]:
        if not self._marks_open or self._unmarked.ahead_of(reach) is not None:
            self._unmarked.add(reach, record_id)
            return False, None
        try:
            self._run.call_repeatable(call)
        except CallError as error:
            self._unmarked.add(reach, record_id)
            if not self._keep_going:
                self.close_marks()  # or a later record would be marked before this one
            return True, error
        return True, None

    def _wake(self) -> None:
        if self._max_in_flight > 1:
            self._callbacks.put(lambda: None)

    # On the run's thread

    @property
    def _records_ahead(self) -> int:
        return len(self._unanswered) + self._marks_queued

    def _admit(self, is_clear: Callable[[], bool]) -> bool:
        def has_room() -> bool:
            flights = self._flights
            return len(flights) < self._max_in_flight and all(f.has_departed for f in flights)

        self._wait_until(lambda: self._is_stopping() or (has_room() and is_clear()))
        return not self._is_stopping()

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        while True:
            self._release_answered()
            if self._callbacks.empty() and is_ready():
                return
            with suppress(Empty):
                self._callbacks.get(timeout=_POLL_S)()

    def _release_answered(self) -> None:
        busy = {flight.record_id for flight in self._flights}
        while self._unanswered and self._unanswered[0][0] not in busy:
            _, then = self._unanswered.popleft()
            then()
