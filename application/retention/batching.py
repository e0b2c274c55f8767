"""A plan's claims in batches, in the order in which a run deals with them (BR-OB3P-002)."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from application.ports.system import Log
from application.retention.plan import Plan
from domain.errors import RuleError
from domain.retention.claims import DEFAULT_BATCH_SIZE, DueClaim, parse_batch_size, split


class NextBatch(NamedTuple):
    day: date
    size_limit: int
    claims: list[DueClaim]
    danger: RuleError | None


def batches_of(plan: Plan, batch_size: Callable[[], str], log: Log) -> list[NextBatch]:
    """Without --keep-going, the first unsafe batch is the last (BR-OB3P-007)."""
    if not plan.has_claims:  # BR-OB3P-006: the size is not even read
        return []
    size = _size(batch_size(), log)
    batches = list(_split(plan, size))
    count = sum(len(batch.claims) for batch in batches)
    log.info(f"Processing {count} claims in {len(batches)} batch(es) of up to {size}.")
    unsafe = next((place for place, batch in enumerate(batches) if batch.danger), None)
    return batches if unsafe is None or plan.request.keep_going else batches[: unsafe + 1]


def _split(plan: Plan, size: int) -> Iterator[NextBatch]:
    danger_in = plan.selected.danger_in
    for due in plan.selected.to_run:
        if plan.request.keep_going:  # DEP-014: each unsafe claim in a batch of its own
            unsafe = [claim for claim in due.waiting if danger_in([claim])]
            safe = [claim for claim in due.waiting if not danger_in([claim])]
            groups = split(unsafe, 1) + split(safe, size)
        else:
            groups = split(due.waiting, size)
        yield from (NextBatch(due.day, size, claims, danger_in(claims)) for claims in groups)


def _size(text: str, log: Log) -> int:
    size = parse_batch_size(text)
    if size is None:
        log.warning(
            f'The batch size "{text}" is not a positive integer: using {DEFAULT_BATCH_SIZE}.'
        )
    return size or DEFAULT_BATCH_SIZE
