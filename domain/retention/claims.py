"""This module describes a claim that is due, and splits such claims into batches (OP-OB3P-001)."""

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
    """A due claim is one row of Imaging's retention listing."""

    id: int
    number: str
    close_date: str

    @property
    def identity(self) -> tuple[int, str]:
        """The id and the number. A claim that is reopened and closed again gets a new id."""
        return self.id, canonical(self.number)

    @property
    def possible_close_dates(self) -> list[date]:
        """`12/01/2026` may be 12 January or 1 December. Text that is no date gives none."""
        return _possible_dates(self.close_date)

    @property
    def latest_close_date(self) -> date:
        """The guard uses the latest possible date, since an early deletion cannot be undone."""
        return max(self.possible_close_dates, default=date.min)

    @property
    def has_unreadable_close_date(self) -> bool:
        """A two-digit year counts as unreadable: 26 is read as AD 26, which is never too late."""
        is_given = self.close_date.strip() not in ("", NO_CLOSE_DATE)
        return is_given and self.latest_close_date.year < 100

    def danger_on(self, day: date) -> RuleError | None:
        """Returns why the claim must not be sent in a run for this date, or None if it may be."""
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


def _possible_dates(text: str) -> list[date]:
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
    """Splits claims into batches, in order. A repeated number joins its first batch (INF-011)."""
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
