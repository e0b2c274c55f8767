"""The calls in doubt that may still be at work in OnBase (OPS-014)."""

from dataclasses import replace
from functools import cached_property

from application.ports.system import Clock
from application.runs import ActiveRun
from domain.keywords.overtaking import Conflicts, Footprint
from domain.keywords.relation import Effect, KeyChanges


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
