"""This module holds the keyword job's threads: a lane for OnBase's calls, and one for marks.

The lanes' threads make remote calls and nothing else. The run's own thread collects the outcomes,
so no aggregate and no journal write is ever shared.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from threading import Event

from application.errors import CallError, RejectedError
from application.keywords.failures import ENDS_THE_RUN
from application.keywords.plan import Work
from application.ports.remotes import KeywordCall, Pace
from application.runs import ActiveRun
from domain.journal.history import Delivery
from domain.keywords.instruction import Instruction
from domain.keywords.overtaking import Conflicts
from domain.keywords.relation import Effect, KeyChanges, Relation, relate_by_id

_LEAD_S = 0.03  # how long before its turn a call is journaled, so that the write costs no time
_MOST_PAIRS = 100  # of effects to compare; beyond that, it is quicker to wait for the replies


@dataclass(frozen=True)
class Pacing:
    """The pacing settings say how quickly calls go to OnBase, and how many at once."""

    asynchronous: bool
    sleep_ms: int
    max_in_flight: int
    timeout_s: float


@dataclass(eq=False, slots=True)
class Attempt:
    """An attempt is one OnBase call, with all of its tries. The lane fills in the outcome."""

    work: Work
    instruction: Instruction
    effect: Effect
    has_departed: bool = False
    was_in_doubt: bool = False  # on any try
    handle: int | None = None
    error: CallError | None = None


@dataclass(eq=False, slots=True)
class Mark:
    """A mark tells Imaging that a record is processed. An untried one is left for the next run."""

    work: Work
    was_tried: bool = False
    error: CallError | None = None

    @property
    def was_rejected(self) -> bool:
        """Whether Imaging neither lists the record nor takes its mark, so it has been withdrawn."""
        return isinstance(self.error, RejectedError) and not self.work.is_listed


class CallLane:
    """This lane sends calls to OnBase. Only independent calls are in flight together."""

    def __init__(self, run: ActiveRun, pacing: Pacing) -> None:
        self.in_flight: dict[Attempt, Future[None]] = {}
        self._run = run
        self._throttle = Throttle(pacing.sleep_ms, asynchronous=pacing.asynchronous)
        self._width = pacing.max_in_flight if pacing.asynchronous else 1
        self._threads = ThreadPoolExecutor(self._width, "onbase")
        self._progress = Event()

    def has_room_for_record(self, work: Work, key_changes: KeyChanges) -> bool:
        """A record's turn must wait for any record in flight whose failure could hold it back."""
        ahead = {attempt.work for attempt in self.in_flight}
        return self._has_room and all(
            _may_overtake(work.footprint.effects, other.footprint.effects, key_changes)
            for other in ahead
        )

    def has_room_for_call(self, effect: Effect, key_changes: KeyChanges) -> bool:
        return (
            self._has_room
            and self._throttle.remaining_s <= _LEAD_S
            and _may_overtake([effect], [each.effect for each in self.in_flight], key_changes)
        )

    def send(self, attempt: Attempt, call: KeywordCall) -> None:
        self.in_flight[attempt] = self._threads.submit(self._send, attempt, call)
        self.in_flight[attempt].add_done_callback(lambda _: self._progress.set())

    def outcomes(self) -> Iterator[Attempt]:
        self._progress.clear()
        for attempt in [attempt for attempt, reply in self.in_flight.items() if reply.done()]:
            self.in_flight.pop(attempt).result()
            yield attempt

    def wait_for_progress(self, timeout_s: float) -> bool:
        """Returns True as soon as a call departs or is answered, and False after the timeout."""
        return self._progress.wait(timeout_s)

    def shut_down(self) -> None:
        self._threads.shutdown()

    @property
    def _has_room(self) -> bool:
        return len(self.in_flight) < self._width and all(a.has_departed for a in self.in_flight)

    def _send(self, attempt: Attempt, call: KeywordCall) -> None:
        try:
            attempt.handle = self._run.call_while_unavailable(partial(self._try, attempt, call))
        except CallError as error:
            attempt.error = error

    def _try(self, attempt: Attempt, call: KeywordCall) -> int | None:
        """Makes one try, after the throttle's pause.

        The adapter reports when the request really leaves, so that the next pause is measured from
        then. The pause is kept even if the adapter reports nothing.
        """

        def departed() -> None:
            self._throttle.departed()
            attempt.has_departed = True
            if self._width > 1:
                self._progress.set()

        attempt.has_departed = False
        self._throttle.wait()
        try:
            return call(Pace(self._throttle.claim, departed))
        except CallError as error:
            attempt.was_in_doubt |= error.delivery is Delivery.IN_DOUBT
            raise
        finally:
            self._throttle.answered(has_departed=attempt.has_departed)


class MarkLane:
    """This lane sends marks to Imaging, one at a time and in order.

    After a mark has failed, a later one goes only under --keep-going, and only if its record is
    independent of the unmarked one.
    """

    def __init__(self, run: ActiveRun, *, keep_going: bool) -> None:
        self.queued: deque[tuple[Mark, Future[None]]] = deque()
        self._run = run
        self._keep_going = keep_going
        self._thread = ThreadPoolExecutor(1, "imaging")
        self._is_open = True
        # Touched by the lane's thread alone, which must not read the journal for key changes.
        self._unmarked = Conflicts(KeyChanges())

    def send(self, mark: Mark, call: Callable[[], None]) -> None:
        # The outcome is collected at the run's next poll. Waking the run's thread at once would
        # make it compete with this lane's, and delay the next mark.
        self.queued.append((mark, self._thread.submit(self._send, mark, call)))

    def outcomes(self) -> Iterator[Mark]:
        while self.queued and self.queued[0][1].done():
            mark, reply = self.queued.popleft()
            reply.result()
            yield mark

    def close(self) -> None:
        self._is_open = False

    def shut_down(self) -> None:
        self.close()
        self._thread.shutdown()

    def _send(self, mark: Mark, call: Callable[[], None]) -> None:
        if self._is_open and not (self._unmarked and any(self._unmarked.of(mark.work.footprint))):
            mark.was_tried = True
            try:
                self._run.call_repeatable(call)
            except CallError as error:
                mark.error = error
            if mark.error is None or mark.was_rejected:
                return
        self._unmarked.add(mark.work.footprint, mark.work.record.id)
        # Without --keep-going, no later record may be marked before this one.
        if not self._keep_going or isinstance(mark.error, ENDS_THE_RUN):
            self.close()


def _may_overtake(effects: Sequence[Effect], ahead: Sequence[Effect], changes: KeyChanges) -> bool:
    return len(effects) * len(ahead) <= _MOST_PAIRS and all(
        relate_by_id(effect, other, changes) is Relation.INDEPENDENT
        for effect in effects
        for other in ahead
    )


_JITTER_S = 0.002  # requests can arrive closer together than they left, as on a new connection


class Throttle:
    """The throttle keeps a pause between calls, without which OnBase loses some (BR-OBKS-011).

    In synchronous mode the pause runs from a reply to the next request. In asynchronous mode it
    runs from one request to the next.
    """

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
