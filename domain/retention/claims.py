"""Which closed claims go to OnBase together (OP-OB3P-001)."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from domain import rules
from domain.errors import RuleError
from domain.keys import danger_in
from domain.text import canonical, parse_int32

DEFAULT_BATCH_SIZE = 100
NO_CLOSE_DATE = "unknown"

_WRITTEN_DATE = re.compile(r"\s*([0-9]{1,4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,4})(?![0-9])")


@dataclass(frozen=True, slots=True)
class DueClaim:
    """One row of Imaging's retention listing."""

    id: int
    number: str
    close_date: str

    @property
    def identity(self) -> tuple[int, str]:
        """A claim that is reopened and closed again gets a new row, and is a new request."""
        return self.id, canonical(self.number)

    @property
    def possible_close_dates(self) -> list[date]:
        """`12/01/2026` may be 12 January or 1 December. Text that is no date gives none."""
        return _readings(self.close_date)

    @property
    def latest_close_date(self) -> date:
        """The reading that counts, since a deletion that comes early cannot be undone."""
        return max(self.possible_close_dates, default=date.min)

    @property
    def has_unreadable_close_date(self) -> bool:
        """A year of two digits counts as unreadable, since it is after no date."""
        is_given = self.close_date.strip() not in ("", NO_CLOSE_DATE)
        return is_given and self.latest_close_date.year < 100

    def danger_on(self, day: date) -> RuleError | None:
        """Why it must not be sent in a run for this date."""
        if danger := danger_in(self.number):
            cause = f"the claim number of retention id {self.id} {danger}"
            return RuleError(cause, rules.UNSAFE_CLAIM)
        if self.latest_close_date > day:
            is_certain = min(self.possible_close_dates) > day
            which = "is" if is_certain else f"may mean {self.latest_close_date}, and so be"
            cause = (
                f"claim {self.number} (retention id {self.id}) closes on {self.close_date}, "
                f"which {which} after {day}"
            )
            return RuleError(cause, rules.NOT_YET_CLOSED)
        return None


def _readings(text: str) -> list[date]:
    match = _WRITTEN_DATE.match(text)
    if match is None:
        return []
    a, b, c = map(int, match.groups())
    readings = []
    for year, month, day in [(a, b, c)] if len(match[1]) == 4 else [(c, a, b), (c, b, a)]:
        with suppress(ValueError):
            readings.append(date(year, month, day))
    return readings


def parse_batch_size(text: str) -> int | None:
    """A positive integer, or None where BR-OB3P-002 falls back on the default."""
    size = parse_int32(text)
    return size if size is not None and size > 0 else None


def split(claims: Iterable[DueClaim], size: int) -> list[list[DueClaim]]:
    """Consecutive batches. A claim listed again joins its first row's batch (INF-011)."""
    batches: list[list[DueClaim]] = []
    batch_of: dict[str, list[DueClaim]] = {}
    for claim in claims:
        number = canonical(claim.number)
        batch = batch_of.get(number)
        if batch is None:
            if not batches or len(batches[-1]) >= size:
                batches.append([])
            batch = batch_of[number] = batches[-1]
        batch.append(claim)
    return batches


def claim_numbers(claims: Iterable[DueClaim]) -> tuple[str, ...]:
    """What OnBase is sent for these claims: each number once, in order."""
    numbers: dict[str, str] = {}
    for claim in claims:
        numbers.setdefault(canonical(claim.number), claim.number)
    return tuple(numbers.values())
