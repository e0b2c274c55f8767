"""What `status` says of retention: the batches and the dates that wait."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from application.ports.journal import JournalReader
from application.remedies import resolve_commands, retention_command
from application.retention.problems import brake_advice, brake_cause, brake_commands
from application.wording import counted
from domain.journal.history import Step
from domain.retention.batch import BatchState, RetentionBatch
from domain.retention.dates import Braked, Missed, RetentionDate

# Every archive is in doubt until OnBase answers, which must not wake anyone.
_IN_FLIGHT = timedelta(minutes=15)


class Waiting(NamedTuple):
    kind: str  # "batch" or "date"
    id: str
    cause: str
    since: datetime
    advice: str
    commands: tuple[str, ...]
    needs_attention: bool


def stuck_in_retention(journal: JournalReader, now: datetime) -> Iterator[Waiting]:
    for batch in journal.unfinished(RetentionBatch):
        yield _batch(batch, batch.open_since or now, now)
    for history in sorted(journal.unfinished(RetentionDate), key=lambda each: each.day):
        # A date ahead of today was run under a wrong clock, and cannot be run again until it comes.
        if history.stop and history.day <= (now + timedelta(days=1)).date():
            yield _date(history.stop, history.open_since or now)


def _batch(batch: RetentionBatch, since: datetime, now: datetime) -> Waiting:
    commands: tuple[str, ...]
    if batch.state is BatchState.IN_DOUBT:
        advice = (
            "Unless a run is at work on it, look in OnBase for a retention document with claim "
            f"{batch.claims[0].number}, whose text names this batch."
        )
        commands = resolve_commands(batch.name)
    elif batch.state is BatchState.ARCHIVED:
        advice, commands = "The next run marks it, whatever its date.", (retention_command(),)
    elif batch.failure and batch.failure.step is Step.DECIDE:
        advice = "Correct it in Imaging and run its date again. --keep-going archives the others."
        commands = (retention_command(batch.day),)
    else:
        advice, commands = "Fix the cause and run its date again.", (retention_command(batch.day),)
    cause = f"{batch.state}: {batch.failure.cause}" if batch.failure else str(batch.state)
    may_be_in_flight = batch.state is BatchState.IN_DOUBT and now - since < _IN_FLIGHT
    needs_attention = bool(batch.failure) or not (batch.is_archived or may_be_in_flight)
    return Waiting("batch", batch.name, cause, since, advice, commands, needs_attention)


def _date(stop: Braked | Missed, since: datetime) -> Waiting:
    if isinstance(stop, Braked):
        cause = f"stopped by the brake: {brake_cause(stop.claims, stop.limit)}"
        advice = f"{brake_advice(stop.limit)} Then approve them."
        commands = brake_commands(stop.day, stop.claims, stop.catch_up, stop.keep_going)
    else:
        cause = "missed: no run completed the date"
        advice = f"Imaging lists {counted(stop.claims, 'claim')} for this date alone."
        catch_up = retention_command(catch_up=True)
        commands = (f"{catch_up} --dry-run", catch_up)
    return Waiting("date", str(stop.day), cause, since, advice, commands, True)
