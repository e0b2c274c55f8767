"""The calls in doubt that may still be at work in OnBase (OPS-014)."""

from datetime import timedelta
from functools import cached_property

from application.ports.system import Clock
from application.runs import ActiveRun
from domain.keywords.conflicts import must_outwait
from domain.keywords.instruction import Instruction


class Doubts:
    """Each lasts `timeout_s` from when it was last recorded, and never longer from now."""

    def __init__(self, run: ActiveRun, clock: Clock, timeout_s: float) -> None:
        self._run = run
        self._clock = clock
        self._timeout_s = timeout_s

    def add(self, call: Instruction) -> None:
        self._ends[call] = self._clock.monotonic_s() + self._timeout_s

    def ahead_of(self, call: Instruction) -> tuple[Instruction, float] | None:
        """The doubt that this call must wait for longest, and for how many seconds."""
        now = self._clock.monotonic_s()
        ends = {c: end for c, end in self._ends.items() if end > now and must_outwait(call, c)}
        return max(((c, end - now) for c, end in ends.items()), key=lambda d: d[1], default=None)

    @cached_property
    def _ends(self) -> dict[Instruction, float]:
        reading, ends = self._run.read_clock(), dict[Instruction, float]()
        start, since = reading.uptime_s, reading.time - timedelta(seconds=self._timeout_s)
        since -= reading.jumped_since(start - self._timeout_s)  # a slower clock may have dated them
        for sync in self._run.journal.records_in_doubt_since(since):
            for call in sync.state.calls.entries:
                if call.doubted_at and call.doubted_at > since:
                    end = start + min((call.doubted_at - since).total_seconds(), self._timeout_s)
                    ends[call.instruction] = max(end, ends.get(call.instruction, end))
        return ends
