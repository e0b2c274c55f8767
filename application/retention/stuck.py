"""What `status` says of retention: the batches and the dates that wait."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from application.ports.journal import JournalReader, Selection
from application.remedies import resolve_commands, retention_command
from application.retention.problems import brake_advice, brake_cause, brake_commands
from application.retention.reruns import Reruns
from application.stuck import Stuck
from application.wording import counted
from domain.journal.history import Step
from domain.retention.batch import BatchState, RetentionBatch
from domain.retention.dates import Braked, Missed, RetentionDate


def stuck_in_retention(
    journal: JournalReader, now: datetime, *, running: str | None
) -> Iterator[Stuck]:
    """`running` names the run that is alive. Its every archive is in doubt for a moment."""
    reruns = Reruns(journal)
    for batch in journal.unfinished(RetentionBatch):
        if batch.failure or not (running and _is_of_run(journal, batch, running)):
            yield _batch(batch, batch.open_since or now, reruns)
    for history in sorted(journal.unfinished(RetentionDate), key=lambda each: each.day):
        # A date ahead of today was run under a wrong clock, and cannot be run again until it comes.
        if history.stop and history.day <= (now + timedelta(days=1)).date():
            yield _date(history.stop, history.open_since or now, reruns)


def _is_of_run(journal: JournalReader, batch: RetentionBatch, run: str) -> bool:
    return journal.count(Selection(stream=batch.id, run=run)) > 0


def _batch(batch: RetentionBatch, since: datetime, reruns: Reruns) -> Stuck:
    commands: tuple[str, ...]
    if batch.state is BatchState.IN_DOUBT:
        advice = (
            "Look in OnBase for a retention document with claim "
            f"{batch.claims[0].number}, whose text names this batch."
        )
        commands = resolve_commands(batch.name)
    elif batch.state is BatchState.ARCHIVED:
        advice, commands = "The next run marks it, whatever its date.", (retention_command(),)
    elif batch.failure and batch.failure.step is Step.DECIDE:
        advice = "Correct it in Imaging and run its date again. --keep-going archives the others."
        commands = (reruns.of_batch(batch),)
    else:
        advice, commands = "Fix the cause and run its date again.", (reruns.of_batch(batch),)
    cause = f"{batch.state}: {batch.failure.cause}" if batch.failure else str(batch.state)
    needs_attention = bool(batch.failure) or not batch.is_archived
    return Stuck("batch", batch.name, cause, since, advice, commands, needs_attention)


def _date(stop: Braked | Missed, since: datetime, reruns: Reruns) -> Stuck:
    if isinstance(stop, Braked):
        cause = f"stopped by the brake: {brake_cause(stop.claims, stop.limit)}"
        advice = f"{brake_advice(stop.limit)} Then approve them."
        commands = brake_commands(stop.day, stop.claims, stop.catch_up, stop.keep_going)
    else:
        cause = "missed: no run completed the date"
        advice = f"Imaging lists {counted(stop.claims, 'claim')} for this date alone."
        commands = (f"{retention_command(catch_up=True)} --dry-run", reruns.catch_up())
    return Stuck("date", str(stop.day), cause, since, advice, commands, True)
