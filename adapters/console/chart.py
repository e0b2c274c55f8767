"""The geometry of the overview's stacked bars, which the template draws as SVG."""

from dataclasses import dataclass

from application.audit.outcomes import Day

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 960, 220, 56, 10, 28
_THINNEST = 2  # one failure among thousands of calls must still show


@dataclass(frozen=True)
class Segment:
    outcome: str
    count: int
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    day: Day
    x: float
    width: float
    segments: list[Segment]


class Chart:
    width, height, left, baseline = WIDTH, HEIGHT, LEFT, HEIGHT - BOTTOM

    def __init__(self, days: list[Day]) -> None:
        most = max(day.total for day in days)
        step = next(s for power in range(12) for n in (1, 2, 5) if (s := n * 10**power) * 4 >= most)
        self._scale = (self.baseline - TOP) / (step * 4)
        self.gridlines = {n * step: self.baseline - n * step * self._scale for n in range(5)}
        slot = (WIDTH - LEFT - 16) / len(days)
        self.bars = [
            Bar(day, round(LEFT + (n + 0.15) * slot, 1), round(slot * 0.7, 1), self._stack(day))
            for n, day in enumerate(days)
        ]

    def _stack(self, day: Day) -> list[Segment]:
        segments, y = [], float(self.baseline)
        for outcome, count in day.outcomes.items():
            if count:
                height = max(count * self._scale, _THINNEST)
                y -= height
                segments.append(Segment(outcome, count, round(y, 1), round(height, 1)))
        return segments
