"""Notices a host's clock jumping ahead, by setting it against the uptime."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

_SMALLEST_JUMP_S = 1
_MOST_JUMPS = 8


@dataclass(frozen=True)
class Jump:
    seconds: float
    noticed_at_s: float  # of uptime


@dataclass(frozen=True)
class ClockReading:
    time: datetime
    uptime_s: float
    jumps: tuple[Jump, ...] = ()

    def after(self, last: Self | None) -> "ClockReading":
        """A restart passes for a jump too, since nothing then shows how much time has gone by."""
        if last is None:
            return self
        proven_s = max(self.uptime_s - last.uptime_s, 0)
        jump = Jump((self.time - last.time).total_seconds() - proven_s, self.uptime_s)
        jumps = [earlier for earlier in last.jumps if earlier.noticed_at_s <= self.uptime_s]
        if jump.seconds >= _SMALLEST_JUMP_S:
            jumps.append(jump)
        return ClockReading(self.time, self.uptime_s, tuple(jumps[-_MOST_JUMPS:]))

    def jumped_since(self, uptime_s: float) -> timedelta:
        return timedelta(seconds=sum(j.seconds for j in self.jumps if j.noticed_at_s > uptime_s))
