"""This module carries out a plan: it sends each record's calls, and then its mark (OP-005).

Every call is journaled before it leaves. The calls and the marks travel on the threads of `lanes`,
and all of their outcomes come back to one loop on the run's own thread, which journals them.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

from application.errors import CallError, StoppedError, SyncError
from application.keywords.failures import OUTAGE, OutageWatch
from application.keywords.lanes import Attempt, CallLane, Mark, MarkLane, Pacing
from application.keywords.plan import KeywordPlan, Work
from application.ports.remotes import KeywordQueue, KeywordService
from application.ports.system import Clock, Shutdown
from application.runs import ActiveRun
from domain.journal.history import Delivery
from domain.keywords.instruction import Instruction
from domain.keywords.overtaking import Conflicts, Footprint
from domain.keywords.relation import Effect, KeyChanges

MAX_RECORDS_AHEAD = 16  # how many records may have had their turn, and not yet their mark

_POLL_S = 0.01


@dataclass(frozen=True)
class Dispatcher:
    """A dispatcher holds what every dispatch needs, and opens one for each run."""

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
        """On leaving, waits for every outcome, and raises SyncError if anything went wrong.

        Without `imaging`, as in a resend, no record is marked.
        """
        dispatch = Dispatch(self, run, plan, onbase, imaging)
        try:
            yield dispatch
            dispatch.drain()
        finally:
            dispatch.shut_down()
        lines = plan.failures.error_lines()
        if dispatch.was_stopped:
            lines += StoppedError().lines
        if lines:
            raise SyncError(*lines)


class Dispatch:
    """A dispatch sends the calls and marks of one run, and journals their outcomes."""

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
        self._doubts = CallsInDoubt(run, dispatcher.clock, dispatcher.pacing.timeout_s)
        self._calls = CallLane(run, dispatcher.pacing)
        self._marks = MarkLane(run, keep_going=plan.failures.keep_going)
        self._awaiting_replies: deque[Work] = deque()
        self._onbase_watch = OutageWatch("OnBase", onbase.probe)
        self._imaging_watch = OutageWatch(
            "Imaging", lambda: imaging and imaging.unprocessed(count_documents=False)
        )

    def carry_out(self, work: Work) -> bool:
        """Returns once the record's calls are on their way, with False if the run is ending."""
        key_changes = self._plan.key_changes
        if not self._wait_for_room(
            lambda: self._has_room() and self._calls.has_room_for_record(work, key_changes)
        ):
            return False
        # Every request is built before the first is sent.
        for instruction, call in [(i, self._onbase.prepare(i)) for i in self._plan.calls_for(work)]:
            attempt = Attempt(work, instruction, work.sync.state.effect_of(instruction))
            has_room = partial(self._calls.has_room_for_call, attempt.effect, key_changes)
            if (
                not (self._wait_for_room(has_room) and self._outwait_doubts(attempt.effect))
                or work.has_failed
            ):
                break
            work.sync.attempt(self._run.name, instruction)
            self._run.save(work.sync)
            self._calls.send(attempt, call)
        self._run.save(work.sync)
        self._awaiting_replies.append(work)
        return True

    def drain(self) -> None:
        """Waits until every call and mark that is under way has its outcome in the journal."""
        self._wait_until(
            lambda: not (self._calls.in_flight or self._awaiting_replies or self._marks.queued)
        )
        self._run.save()

    def shut_down(self) -> None:
        self._marks.close()
        self._calls.shut_down()
        self._marks.shut_down()

    def _has_room(self) -> bool:
        return len(self._awaiting_replies) + len(self._marks.queued) < MAX_RECORDS_AHEAD

    def _is_ending(self) -> bool:
        return self._failures.ends_run or self._shutdown.requested

    def _wait_for_room(self, has_room: Callable[[], bool]) -> bool:
        """Returns False if the run is ending, so that nothing more may be sent."""
        self._wait_until(lambda: self._is_ending() or has_room())
        self.was_stopped |= self._shutdown.requested
        return not (self._failures.ends_run or self.was_stopped)

    def _outwait_doubts(self, call: Effect) -> bool:
        """Sleeps while a call in doubt could overwrite this one. False means the run is ending."""
        if self._doubts.ahead_of(call) is None:
            return True
        self.drain()  # nothing is left unrecorded during the sleep
        if not self._is_ending() and (doubt := self._doubts.ahead_of(call)):
            self._log.waiting(*doubt)
            self._shutdown.sleep(doubt[1])
            self._doubts.end_if_over()
        return self._wait_for_room(lambda: True)

    def _wait_until(self, is_ready: Callable[[], bool]) -> None:
        """Handles the outcomes of both lanes until the condition holds."""
        while True:
            for mark in self._marks.outcomes():
                self._note_mark(mark)
            for attempt in self._calls.outcomes():
                self._note_attempt(attempt)
            busy = {attempt.work for attempt in self._calls.in_flight}
            while self._awaiting_replies and self._awaiting_replies[0] not in busy:
                self._finish(self._awaiting_replies.popleft())
            if is_ready():
                return
            if not self._calls.wait_for_progress(_POLL_S):
                self._run.save()  # while idle, store the events that `save_with_next` deferred

    def _note_attempt(self, attempt: Attempt) -> None:
        work, call, error, run = attempt.work, attempt.instruction, attempt.error, self._run.name
        if error:
            delivery = Delivery.IN_DOUBT if attempt.was_in_doubt else error.delivery
            cause = self._masked(error, work, call)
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

    def _masked(self, error: CallError, work: Work, call: Instruction | None = None) -> str:
        """Returns the error's text as `history` will show it."""
        versions = self._run.journal.versions_of(work.record.id)
        return self._run.masking.mask(str(error), work.record, call, *versions)

    def _finish(self, work: Work) -> None:
        """Marks or closes a record once OnBase has answered all of its calls, if none is left."""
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
        if mark.was_rejected:
            sync.withdraw(run)
            self._log.withdrawn(sync)
        elif mark.work.has_failed:
            pass  # Imaging has been ignoring its marks, so only the next listing can tell
        elif mark.error:
            cause = self._masked(mark.error, mark.work)
            self._failures.mark_failed(sync.record_id, mark.error, cause)
            sync.fail_mark(run, str(mark.error), mark.error.delivery)
        else:
            sync.confirm_marked(run)
            self._plan.release(mark.work)
        self._run.save_with_next(sync)
        self._watch(self._imaging_watch, mark)
        if self._imaging_watch.is_down:
            self._marks.close()

    def _watch(self, watch: OutageWatch, outcome: Attempt | Mark) -> None:
        if self._failures.keep_going and watch.has_just_gone_down(
            outcome.work.record.id, outcome.error
        ):
            self._failures.outage(watch.system, OUTAGE)


class CallsInDoubt:
    """This tracks the calls without a clear answer, which may still be at work (OPS-014).

    Such a call could take effect late and overwrite a newer one, so the newer one waits. The doubt
    lasts until some run has seen `timeout_s` pass on its own monotonic clock. That run journals the
    fact, which ends every earlier doubt. The time of day plays no part.
    """

    def __init__(self, run: ActiveRun, clock: Clock, timeout_s: float) -> None:
        self._run = run
        self._clock = clock
        self._timeout_s = timeout_s
        self._over_at_s = clock.monotonic_s() + timeout_s

    def add(self, call: Effect) -> None:
        _add_call(call, self._calls)
        self._over_at_s = self._clock.monotonic_s() + self._timeout_s

    def ahead_of(self, call: Effect) -> tuple[Effect, float] | None:
        """Returns a call that must not land after this one, and the seconds to wait for it."""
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
                    _add_call(state.effect_of(call.instruction), calls)
        return calls


def _add_call(call: Effect, calls: Conflicts) -> None:
    """Leaves out the call's policy, which a key change may have put out of date.

    The call then conflicts with more calls than it has to, but a needless wait does no harm.
    """
    calls.add(Footprint(call.record_id, (replace(call, policy=None),)), call.record_id)
