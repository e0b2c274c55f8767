"""Which closed claims go to OnBase together (OP-OB3P-001)."""

from collections.abc import Iterable
from dataclasses import dataclass

from domain import rules
from domain.errors import RuleError
from domain.keys import danger_in
from domain.text import canonical, parse_int32

DEFAULT_BATCH_SIZE = 100


@dataclass(frozen=True, slots=True)
class DueClaim:
    """One row of Imaging's retention listing. The close date is only shown."""

    id: int
    number: str
    close_date: str

    @property
    def identity(self) -> tuple[int, str]:
        """A claim that is reopened and closed again gets a new row, and is a new request."""
        return self.id, canonical(self.number)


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
    """What OnBase is sent for a batch: each number once, in order. Raises RuleError."""
    numbers: dict[str, str] = {}
    for claim in claims:
        if danger := danger_in(claim.number):
            cause = f"the claim number of retention id {claim.id} {danger}"
            raise RuleError(cause, rules.UNSAFE_CLAIM)
        numbers.setdefault(canonical(claim.number), claim.number)
    return tuple(numbers.values())
