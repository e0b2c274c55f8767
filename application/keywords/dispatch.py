"""Carries out a plan (OP-005): one loop journals each call, and then each outcome of the lanes."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

from application.errors import StoppedError, SyncError
from application.keywords.failures import OUTAGE, OutageWatch
from application.keywords.lanes import Attempt, CallLane, Mark, MarkLane, Pacing
from application.keywords.plan import KeywordPlan, Work
from application.ports.remotes import KeywordQueue, KeywordService
from application.ports.system import Clock, Shutdown
from application.runs import ActiveRun
from domain.journal.history import Delivery
from domain.keywords.overtaking import Conflicts, Footprint
from domain.keywords.relation import Effect, KeyChanges

MAX_RECORDS_AHEAD = 16  # of the marks

_POLL_S = 0.01


@dataclass(frozen=True)
class Dispatcher:
    pacing: Pacing
    clock: Clock
    shutdown: Shutdown

    @contextmanager
    def open(
        self,
        run: ActiveRun,
        plan: KeywordPlan,
        onbase: KeywordService,
        imaging: KeywordQueue | None,
    ) -> Iterator["Dispatch"]:
        """Ends with all outcomes journaled, and raises what went wrong. No `imaging`, no marks."""
        dispatch = Dispatch(self, run, plan, onbase, imaging)
        try:
            yield dispatch
            dispatch.drain()
        finally:
            dispatch.shut_down()
        problems = plan.failures.problems() + (
            StoppedError().problems if dispatch.was_stopped else []
        )
        if problems:
            raise SyncError(*problems)


class Dispatch:
    def __init__(
        self,
        dispatcher: Dispatcher,
        run: ActiveRun,
        plan: KeywordPlan,
        onbase: KeywordService,
        imaging: KeywordQueue | None,
    ) -> None:
        self.was_stopped = False
        self._run, self._plan, self._onbase, self._imaging = run, plan, onbase, imaging
        self._failures, self._log, self._shutdown = plan.failures, plan.log, dispatcher.shutdown
        self._doubts = Doubts(run, dispatcher.clock, dispatcher.pacing.timeout_s)
        self._calls = CallLane(run, dispatcher.pacing)
        self._marks = MarkLane(run, keep_going=plan.failures.keep_going)
        self._unanswered: deque[Work] = deque()
        self._onbase_watch = OutageWatch("OnBase", onbase.probe)
        self._imaging_watch = OutageWatch(
            "Imaging", lambda: imaging and imaging.unprocessed(count_documents=False)
        )

    def carry_out(self, work: Work) -> bool:
        """Returns once the record's calls are on their way; False if the run is ending."""
        key_changes = self._plan.key_changes
        if not self._admit(
            lambda: self._has_room() and self._calls.has_room_for_record(work, key_changes)
        ):
            return False
        # Every request is built before the first is sent.
        for instruction, call in [(i, self._onbase.prepare(i)) for i in self._plan.calls_for(work)]:
            attempt = Attempt(work, instruction, work.sync.state.effect_of(instruction))
            has_room = partial(self._calls.has_room_for_call, attempt.effect, key_changes)
            if (
                not (self._admit(has_room) and self._outwait_doubts(attempt.effect))
                or work.has_failed
            ):
                break
            work.sync.attempt(self._run.name, instruction)
            self._run.save(work.sync)
            self._calls.send(attempt, call)
        self._run.save(work.sync)
        self._unanswered.append(work)
        return True

    def drain(self) -> None:
        self._wait_until(
            lambda: not (self._calls.in_flight or self._unanswered or self._marks.queued)
        )
        self._run.save()

    def shut_down(self) -> None:
        self._marks.close()
        self._calls.shut_down()
        self._marks.shut_down()

    def _has_room(self) -> bool:
        return len(self._unanswered) + len(self._marks.queued) < MAX_RECORDS_AHEAD

    def _is_ending(self) -> bool:
        return self._failures.ends_run or self._shutdown.requested

    def _admit(self, has_room: Callable[[], bool]) -> bool:
        self._wait_until(lambda: self._is_ending() or has_room())
        self.was_stopped |= self._shutdown.requested
        return not (self._failures.ends_run or self.was_stopped)

    def _outwait_doubts(self, call: Effect) -> bool:
        if self._doubts.ahead_of(call) is None:
            return True
        self.drain()  # nothing is left unrecorded during the sleep
        if not self._is_ending() and (doubt := self._doubts.ahead_of(call)):
            self._log.waiting(*doubt)
            self._shutdown.sleep(doubt[1])
            self._doubts.end_if_over()
        return self._admit(lambda: True)

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        """The one loop, to which all outcomes return."""
        while True:
            for mark in self._marks.outcomes():
                self._note_mark(mark)
            for attempt in self._calls.outcomes():
                self._note_attempt(attempt)
            busy = {attempt.work for attempt in self._calls.in_flight}
            while self._unanswered and self._unanswered[0] not in busy:
                self._finish(self._unanswered.popleft())
            if is_ready():
                return
            if not self._calls.await_news(_POLL_S):
                self._run.save()  # there is time for what was put off

    def _note_attempt(self, attempt: Attempt) -> None:
        work, call, error, run = attempt.work, attempt.instruction, attempt.error, self._run.name
        if error:
            delivery = Delivery.IN_DOUBT if attempt.was_in_doubt else error.delivery
            cause = self._run.masking.mask(str(error), work.record, call)
            self._log.call_failed(work.record.id, call, cause)
            self._failures.call_failed(work.footprint, call, error, cause)
            work.sync.fail_call(run, call, str(error), delivery, is_outage=error.is_outage)
            work.has_failed = True
        else:
            self._log.sent(work.record.id, call, attempt.handle)
            work.sync.confirm_sent(
                run, call, attempt.handle, possible_duplicate=attempt.was_in_doubt
            )
        self._run.save(work.sync)
        if attempt.was_in_doubt:
            self._doubts.add(attempt.effect)
        self._watch(self._onbase_watch, attempt)

    def _finish(self, work: Work) -> None:
        """Each record in its turn, once OnBase has answered all of its calls."""
        self._log.end(work.record.id)
        state = work.sync.state
        if state.is_settled and state.reopened:
            work.sync.close(self._run.name)
            self._run.save_with_next(work.sync)
        elif state.is_settled and self._imaging:  # BR-OBKS-010
            self._marks.send(Mark(work), partial(self._imaging.mark_processed, work.record.id))

    def _note_mark(self, mark: Mark) -> None:
        sync, run = mark.work.sync, self._run.name
        if not mark.was_tried:
            return
        if mark.mark_was_rejected:
            sync.withdraw(run)
            self._log.withdrawn(sync)
        elif mark.work.has_failed:
            pass  # its marks have had no effect; only a listing without it will show that one has
        elif mark.error:
            cause = self._run.masking.mask(str(mark.error), mark.work.record)
            self._failures.mark_failed(sync.record_id, mark.error, cause)
            sync.fail_mark(run, str(mark.error), mark.error.delivery)
        else:
            sync.confirm_marked(run)
        self._run.save_with_next(sync)
        self._watch(self._imaging_watch, mark)
        if self._imaging_watch.is_down:
            self._marks.close()

    def _watch(self, watch: OutageWatch, outcome: Attempt | Mark) -> None:
        if self._failures.keep_going and watch.has_just_gone_down(
            outcome.work.record.id, outcome.error
        ):
            self._failures.outage(watch.system, OUTAGE)


class Doubts:
    """A doubt lasts until some run has seen `timeout_s` pass on its own monotonic clock.

    That run journals it, and so ends every doubt before it. The time of day plays no part.
    """

    def __init__(self, run: ActiveRun, clock: Clock, timeout_s: float) -> None:
        self._run = run
        self._clock = clock
        self._timeout_s = timeout_s
        self._over_at_s = clock.monotonic_s() + timeout_s

    def add(self, call: Effect) -> None:
        _file(call, self._calls)
        self._over_at_s = self._clock.monotonic_s() + self._timeout_s

    def ahead_of(self, call: Effect) -> tuple[Effect, float] | None:
        """A call that would do harm if it took effect after this one, and the seconds to wait."""
        self.end_if_over()
        if not self._calls:
            return None
        conflicts = (each.effect for each in self._calls.of(Footprint(call.record_id, (call,))))
        harmful = next((c for c in conflicts if c and not c.sets_the_same_as(call)), None)
        return (harmful, self._over_at_s - self._clock.monotonic_s()) if harmful else None

    def end_if_over(self) -> None:
        if self._calls and self._clock.monotonic_s() >= self._over_at_s:
            self._calls = Conflicts(KeyChanges())
            self._run.history.note_doubts_outwaited()
            self._run.save(self._run.history)

    @cached_property
    def _calls(self) -> Conflicts:
        calls = Conflicts(KeyChanges())
        for state in (sync.state for sync in self._run.journal.records_in_doubt()):
            for call in state.calls.entries:
                if call.was_in_doubt:
                    _file(state.effect_of(call.instruction), calls)
        return calls


def _file(call: Effect, calls: Conflicts) -> None:
    """Without its policy, which a key change may have put out of date. A needless wait is cheap."""
    calls.add(Footprint(call.record_id, (replace(call, policy=None),)), call.record_id)
