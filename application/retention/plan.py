"""What a retention run does with the claims that are due. Its dry run prints the same plan."""

from collections.abc import Callable
from dataclasses import dataclass, field

from application.index import retention_id_tag
from application.ports.journal import JournalReader
from application.ports.system import Log
from application.remedies import resolve_commands
from application.wording import counted
from domain.retention.batch import BatchState, RetentionBatch
from domain.retention.claims import DEFAULT_BATCH_SIZE, DueClaim, parse_batch_size, split
from domain.text import canonical

START = "Processing Third Party retention document deletion."


@dataclass
class Plan:
    size: int = DEFAULT_BATCH_SIZE
    batches: list[list[DueClaim]] = field(default_factory=list)
    archived_before: list[tuple[RetentionBatch, list[DueClaim]]] = field(default_factory=list)


def plan_retention(
    due: list[DueClaim], journal: JournalReader | None, batch_size: Callable[[], str], log: Log
) -> Plan:
    for claim in due:  # BR-OB3P-003
        log.info(f"SAIF Claim Num: {claim.number} - Close Date: {claim.close_date}")
    if not due:  # BR-OB3P-006
        log.info("No claims eligible for retention policy deletion.")
        return Plan()

    plan = Plan(size=_size(batch_size(), log))
    fresh = _set_aside(due, journal, plan, log) if journal else due
    plan.batches = split(fresh, plan.size)
    log.info(
        f"Processing {len(fresh)} claims in {len(plan.batches)} batch(es) of up to {plan.size}."
    )
    return plan


def batches_in(state: BatchState, journal: JournalReader | None) -> list[RetentionBatch]:
    unfinished = journal.unfinished(RetentionBatch) if journal else []
    return [batch for batch in unfinished if batch.state is state]


def held_message(batch: RetentionBatch) -> str:
    archived, not_archived = resolve_commands(batch.name)
    return (
        f"Batch {batch.name} is in doubt, so it is held. Look in OnBase for a retention document "
        f"with claim {batch.claims[0].number}, whose text names this batch. "
        f"If it is there, run: {archived}; if not, run: {not_archived}"
    )


def _size(text: str, log: Log) -> int:
    size = parse_batch_size(text)  # BR-OB3P-002
    if size is None:
        log.warning(
            f'The batch size "{text}" is not a positive integer: using {DEFAULT_BATCH_SIZE}.'
        )
    return size or DEFAULT_BATCH_SIZE


def _set_aside(due: list[DueClaim], journal: JournalReader, plan: Plan, log: Log) -> list[DueClaim]:
    """Leaves out the claims that OnBase has, or may have, been sent (DEP-003, DEP-009)."""
    remaining = {claim.identity: claim for claim in due}
    for batch in journal.tagged(RetentionBatch, [retention_id_tag(claim.id) for claim in due]):
        archived = [claim.identity for claim in batch.claims] if batch.is_archived else []
        if again := [remaining.pop(identity) for identity in archived if identity in remaining]:
            plan.archived_before.append((batch, again))

    held = [claim for batch in batches_in(BatchState.IN_DOUBT, journal) for claim in batch.claims]
    ids, numbers = {claim.id for claim in held}, {canonical(claim.number) for claim in held}
    fresh = [
        c for c in remaining.values() if c.id not in ids and canonical(c.number) not in numbers
    ]
    if left_out := len(remaining) - len(fresh):
        log.info(f"Leaving out {counted(left_out, 'claim')} of batches in doubt.")
    return fresh
