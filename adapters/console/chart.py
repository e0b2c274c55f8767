"""The geometry of the overview's stacked bars, which the template draws as SVG."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from math import ceil

from application.audit.outcomes import FAILED_RUNS, RUNS, JobOutcomes
from application.wording import counted

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 600, 210, 56, 10, 44
_THINNEST = 2  # one failure among thousands of records must still show
_FEWEST_BARS, _MOST_BARS, _LABELS = 14, 62, 4


@dataclass(frozen=True)
class Segment:
    """The part of a bar that stands for one outcome."""

    outcome: str
    count: int
    y: float
    height: float


@dataclass(frozen=True)
class Bar:
    """One day, or in a long journal one or more weeks."""

    first: date
    last: date
    x: float
    width: float
    is_labelled: bool
    segments: list[Segment]
    counts: Counter[str]

    @property
    def days(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"

    @property
    def health(self) -> str | None:
        """Whether "all", "some" or "none" of its runs went well. None if it had no runs."""
        runs, failed = self.counts[RUNS], self.counts[FAILED_RUNS]
        if not runs:
            return None
        return "none" if failed == runs else "some" if failed else "all"

    @property
    def runs(self) -> str:
        return f"{counted(self.counts[RUNS], 'run')}, {self.counts[FAILED_RUNS]:,} failed"


class Chart:
    """Spans every day from `first` to `last`. A long span takes whole weeks to a bar."""

    width, height, left, baseline = WIDTH, HEIGHT, LEFT, HEIGHT - BOTTOM

    def __init__(self, job: JobOutcomes, first: date, last: date) -> None:
        end = last.toordinal()
        start = max(min(first.toordinal(), end - _FEWEST_BARS + 1), 1)
        span = end - start + 1
        self.days_a_bar = size = 1 if span <= _MOST_BARS else 7 * ceil(span / 7 / _MOST_BARS)
        totals = [Counter[str]() for _ in range(ceil(span / size))]
        for day, counts in job.days.items():
            totals[(day.toordinal() - start) // size].update(counts)

        most = max(sum(counts[outcome] for outcome in job.outcomes) for counts in totals)
        step = next(s for power in range(12) for n in (1, 2, 5) if (s := n * 10**power) * 4 >= most)
        self._scale = (self.baseline - TOP) / (step * 4)
        self.gridlines = {n * step: self.baseline - n * step * self._scale for n in range(5)}
        slot = (WIDTH - LEFT - 44) / len(totals)
        self.bars = [
            Bar(
                date.fromordinal(start + n * size),
                date.fromordinal(min(start + (n + 1) * size - 1, end)),
                round(LEFT + (n + 0.15) * slot, 1),
                round(slot * 0.7, 1),
                (len(totals) - 1 - n) % ceil(len(totals) / _LABELS) == 0,
                self._stack({outcome: counts[outcome] for outcome in job.outcomes}),
                counts,
            )
            for n, counts in enumerate(totals)
        ]

    def _stack(self, outcomes: dict[str, int]) -> list[Segment]:
        segments, y = [], float(self.baseline)
        for outcome, count in outcomes.items():
            if count:
                height = max(count * self._scale, _THINNEST)
                y -= height
                segments.append(Segment(outcome, count, round(y, 1), round(height, 1)))
        return segments


def charts_of(jobs: list[JobOutcomes]) -> list[tuple[JobOutcomes, Chart]]:
    """All charts span the same days, so a job that has stopped shows as an empty stretch."""
    days = [day for job in jobs for day in job.days]
    return [(job, Chart(job, min(days), max(days))) for job in jobs if job.days]
