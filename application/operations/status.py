"""How each job last fared, and what is stuck."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from application.index import started_tag, succeeded_tag
from application.operations.unapplied import read_back_status
from application.ports.journal import JournalReader, Selection
from application.remedies import (
    KEYWORDS_COMMAND,
    dismiss_command,
)
from application.retention.stuck import stuck_in_retention
from application.trust.stop import ADOPT_COMMAND, Stop
from domain.journal.history import Step
from domain.journal.run import Job, Run
from domain.keywords.sync import KeywordSync


@dataclass(frozen=True)
class RunOutcome:
    """A run with no exit code is still going, or was interrupted."""

    run: str
    started: datetime
    finished: datetime | None
    exit_code: int | None
    error: str | None
    counts: dict[str, int]

    @property
    def ending(self) -> str:
        if self.exit_code is None:
            return "has not finished: still running, or interrupted"
        return f"failed with exit code {self.exit_code}" if self.exit_code else "succeeded"


@dataclass(frozen=True)
class JobStatus:
    last_run: RunOutcome | None
    last_success: RunOutcome | None


@dataclass(frozen=True)
class Stuck:
    kind: str  # "record", "batch", "date" or "journal"
    id: int | str
    cause: str
    since: datetime
    advice: str
    commands: tuple[str, ...]
    needs_attention: bool  # False for work that the next run finishes by itself


@dataclass(frozen=True)
class Status:
    jobs: dict[Job, JobStatus]
    stuck: list[Stuck]

    @property
    def is_healthy(self) -> bool:
        failed = any(job.last_run and job.last_run.exit_code for job in self.jobs.values())
        return not failed and not any(item.needs_attention for item in self.stuck)

    def by_cause(self) -> dict[str, list[Stuck]]:
        groups: dict[str, list[Stuck]] = {}
        for item in self.stuck:
            groups.setdefault(item.cause, []).append(item)
        return groups


def read_status(journal: JournalReader, stops: Sequence[Stop] = ()) -> Status:
    read_back = read_back_status(journal, datetime.now(UTC))
    jobs = {
        job: JobStatus(_last(journal, started_tag(job)), _last(journal, succeeded_tag(job)))
        for job in (Job.KEYWORDS, Job.RETENTION, *read_back.jobs)
    }
    records = sorted(journal.unfinished(KeywordSync), key=lambda sync: sync.record_id)
    stuck = [
        *(
            Stuck("journal", s.journal, s.cause, s.since, s.advice, (ADOPT_COMMAND,), True)
            for s in stops
        ),
        *(Stuck(*item) for item in stuck_in_retention(journal, datetime.now(UTC))),
        *(_stuck_record(sync, sync.open_since) for sync in records if sync.open_since),
        *(Stuck("record", *call) for call in read_back.calls),
    ]
    return Status(jobs, stuck)


def _last(journal: JournalReader, tag: str) -> RunOutcome | None:
    for entry in journal.entries(Selection(tag=tag), newest_first=True, limit=1):
        run = journal.recall(Run(entry.event.run))
        started = (run.started or entry.event).timestamp
        if end := run.finished:
            return RunOutcome(
                run.name, started, end.timestamp, end.exit_code, end.error, end.counts
            )
        return RunOutcome(run.name, started, None, None, None, {})
    return None


def _stuck_record(sync: KeywordSync, since: datetime) -> Stuck:
    commands, needs_attention = [KEYWORDS_COMMAND], True
    if sync.state.dismissed and not (sync.state.failure and sync.state.failure.step is Step.MARK):
        cause, advice = "dismissed, not yet marked", "The next run marks it."
        needs_attention = False
    elif sync.state.held_behind is not None:
        cause = f"held behind record {sync.state.held_behind}"
        advice = f"Fix or dismiss record {sync.state.held_behind}, then run again."
    elif sync.state.failure and sync.state.is_settled:
        cause, advice = (
            sync.state.failure.cause,
            "Only the mark is owed. Run again when Imaging takes it.",
        )
    elif sync.state.failure:
        cause, advice = (
            sync.state.failure.cause,
            "Fix the cause and run again, or give the record up.",
        )
        commands.append(dismiss_command(sync.record_id))
    else:
        cause = "sent, not yet marked" if sync.state.is_settled else "not yet sent in full"
        advice, needs_attention = "A run is at work on it, or the next run finishes it.", False
    return Stuck("record", sync.record_id, cause, since, advice, tuple(commands), needs_attention)
