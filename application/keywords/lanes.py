"""All of the keyword job's concurrency: a lane for OnBase's calls and one for Imaging's marks.

The lanes' threads make remote calls and nothing else. Every callback runs on the run's own
thread, inside one of the methods that wait, so no aggregate and no journal write is ever shared.
"""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Self

from application.errors import CallError
from application.keywords.throttle import Throttle
from application.ports.remotes import KeywordCall, Pace
from application.runs import ActiveRun
from domain.keywords.conflicts import Blockers, Reach

MAX_RECORDS_AHEAD = 16

_LEAD_S = 0.03  # how long before its turn a call is journaled, so that the write costs no time
_POLL_S = 0.01


@dataclass(frozen=True)
class Pacing:
    asynchronous: bool
    sleep_ms: int
    max_in_flight: int


@dataclass(eq=False)
class Flight:
    """One OnBase call, from its Attempted to its reply."""

    record_id: int
    record_reach: Reach
    reach: Reach
    call: KeywordCall
    on_reply: Callable[[Future[int | None]], None]
    has_departed: bool = field(default=False, init=False)


class _NotTriedError(Exception):
    """The mark is left for the next run."""


class Lanes:
    def __init__(
        self,
        run: ActiveRun,
        pacing: Pacing,
        *,
        is_stopping: Callable[[], bool],
        keep_going: bool,
    ) -> None:
        self.turned_work_away = False
        self._run = run
        self._throttle = Throttle(pacing.sleep_ms, asynchronous=pacing.asynchronous)
        self._max_in_flight = pacing.max_in_flight if pacing.asynchronous else 1
        self._is_stopping = is_stopping
        self._keep_going = keep_going

        self._call_lane = ThreadPoolExecutor(self._max_in_flight, "onbase")
        self._flights: dict[Flight, Future[int | None]] = {}
        self._unanswered: deque[tuple[int, Callable[[], None]]] = deque()
        self._news = Event()

        self._mark_lane = ThreadPoolExecutor(1, "imaging")
        self._marks: deque[tuple[Future[None], Callable[[Future[None]], None]]] = deque()
        self._marks_are_open = True
        self._unmarked = Blockers()  # touched by the mark lane alone

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        try:
            if error_type is None:
                self._wait_until(lambda: not self._flights and not self._records_ahead)
                self._run.save()
        finally:
            self.close_marks()
            self._call_lane.shutdown()
            self._mark_lane.shutdown()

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

    def send(self, flight: Flight) -> None:
        reply = self._call_lane.submit(self._run.call, partial(self._fly, flight))
        reply.add_done_callback(lambda _: self._news.set())
        self._flights[flight] = reply

    def when_answered(self, record_id: int, then: Callable[[], None]) -> None:
        """Calls back once this record and all before it have no call in flight."""
        self._unanswered.append((record_id, then))

    def mark(
        self,
        record_id: int,
        reach: Reach,
        call: Callable[[], None],
        on_reply: Callable[[Future[None]], None],
    ) -> None:
        """Marks go out one at a time, in order. One that is left for the next run has no reply."""
        # A reply waits for the next poll. Woken now, the run would hold up the next mark.
        self._marks.append((self._mark_lane.submit(self._mark, record_id, reach, call), on_reply))

    def close_marks(self) -> None:
        self._marks_are_open = False

    # On the run's thread

    @property
    def _records_ahead(self) -> int:
        return len(self._unanswered) + len(self._marks)

    def _admit(self, is_clear: Callable[[], bool]) -> bool:
        def has_room() -> bool:
            flights = self._flights
            return len(flights) < self._max_in_flight and all(f.has_departed for f in flights)

        self._wait_until(lambda: self._is_stopping() or (has_room() and is_clear()))
        self.turned_work_away |= self._is_stopping()
        return not self.turned_work_away

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        while True:
            self._news.clear()
            self._hand_over_replies()
            if is_ready():
                return
            if not self._news.wait(_POLL_S):
                self._run.save()  # there is time for what was put off

    def _hand_over_replies(self) -> None:
        while self._marks and self._marks[0][0].done():
            reply, on_reply = self._marks.popleft()
            if not isinstance(reply.exception(), _NotTriedError):
                on_reply(reply)
        for flight in [flight for flight, reply in self._flights.items() if reply.done()]:
            flight.on_reply(self._flights.pop(flight))
        busy = {flight.record_id for flight in self._flights}
        while self._unanswered and self._unanswered[0][0] not in busy:
            _, then = self._unanswered.popleft()
            then()

    # On the lanes' threads

    def _fly(self, flight: Flight) -> int | None:
        def departed() -> None:
            self._throttle.departed()
            flight.has_departed = True
            if self._max_in_flight > 1:
                self._news.set()

        if (early := self._throttle.remaining_s - _LEAD_S) > 0:  # a retry
            time.sleep(early)
        try:
            return flight.call(Pace(self._throttle.wait, departed))
        finally:
            self._throttle.answered()

    def _mark(self, record_id: int, reach: Reach, call: Callable[[], None]) -> None:
        try:
            if not self._marks_are_open or self._unmarked.ahead_of(reach) is not None:
                raise _NotTriedError
            self._run.call_repeatable(call)
        except (CallError, _NotTriedError):
            self._unmarked.add(reach, record_id)
            if not self._keep_going:
                self.close_marks()  # or a later record would be marked before this one
            raise
