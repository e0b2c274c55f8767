"""How one job last fared, and whether it is running now."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from application.errors import DamagedJournalError, StoppedError
from application.index import started_tag, succeeded_tag
from application.ports.journal import JournalReader, Selection
from domain.journal.run import Finished, Job, Run, Started


class RunState(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    STOPPED = "stopped"  # cleanly, when it was asked to
    FAILED = "failed"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class RunOutcome:
    run: str
    state: RunState
    started: datetime
    finished: datetime | None = None
    exit_code: int | None = None
    error: str | None = None
    code: str | None = None
    counts: dict[str, int] = field(default_factory=dict)

    @property
    def ending(self) -> str:
        return {
            RunState.RUNNING: "is running",
            RunState.SUCCEEDED: "succeeded",
            RunState.STOPPED: "was asked to stop, and did so cleanly",
            RunState.FAILED: f"failed with exit code {self.exit_code}",
            RunState.INTERRUPTED: "was interrupted: it never finished, and is not running",
        }[self.state]

    @property
    def went_wrong(self) -> bool:
        return self.state in (RunState.FAILED, RunState.INTERRUPTED)


@dataclass(frozen=True)
class JobStatus:
    """A run that has only started mends nothing, so health goes by `last_ended`."""

    last_run: RunOutcome | None
    last_ended: RunOutcome | None
    last_success: RunOutcome | None
    was_limited: bool = False

    @property
    def is_running(self) -> bool:
        return self.running is not None

    @property
    def running(self) -> str | None:
        """The name of the run that is alive."""
        last = self.last_run
        return last.run if last and last.state is RunState.RUNNING else None


def job_status(journal: JournalReader, job: Job) -> JobStatus:
    runs = _newest(journal, started_tag(job), 2)
    if not runs:
        return JobStatus(None, None, None)
    last, *earlier = runs
    last_run = _outcome_now(journal, last, job)
    is_running = last_run.state is RunState.RUNNING
    ended = next(map(_outcome, earlier), None) if is_running else last_run
    success = next(map(_outcome, _newest(journal, succeeded_tag(job), 1)), None)
    return JobStatus(
        last_run, ended, success, bool(last.started and last.started.settings.get("limit"))
    )


def latest_runs(journal: JournalReader, count: int) -> list[tuple[Job, RunOutcome]]:
    """Of every job and command, newest first. Only the newest under each lock can be running."""
    starts = journal.entries(Selection(topic=Started.TOPIC), newest_first=True, limit=count)
    latest: list[tuple[Job, RunOutcome]] = []
    for start in [event for _, event in starts if isinstance(event, Started)]:
        run = journal.load(Run(start.run))
        is_newest = all(job.lock is not start.job.lock for job, _ in latest)
        latest.append((start.job, _outcome_now(journal, run, start.job, is_newest=is_newest)))
    return latest


def require_starts(journal: JournalReader, count: int) -> None:
    """Raises DamagedJournalError if one of the runs that ended last has lost its start."""
    for _, end in journal.entries(Selection(topic=Finished.TOPIC), newest_first=True, limit=count):
        _outcome(journal.load(Run(end.run)))


def _newest(journal: JournalReader, tag: str, count: int) -> list[Run]:
    entries = journal.entries(Selection(tag=tag), newest_first=True, limit=count)
    return [journal.load(Run(event.run)) for _, event in entries]


def _outcome_now(
    journal: JournalReader, run: Run, job: Job, *, is_newest: bool = True
) -> RunOutcome:
    is_running = run.finished is None and is_newest and journal.is_locked(job.lock)
    if run.finished is None and not is_running:
        run = journal.load(Run(run.name))  # it may have ended this very moment
    return _outcome(run, is_running=is_running)


def _outcome(run: Run, *, is_running: bool = False) -> RunOutcome:
    if run.started is None:
        raise DamagedJournalError(f"the journal is damaged: run {run.name} has no start.")
    started, end = run.started.timestamp, run.finished
    if end is None:
        state = RunState.RUNNING if is_running else RunState.INTERRUPTED
        return RunOutcome(run.name, state, started)
    state = RunState.FAILED if end.exit_code else RunState.SUCCEEDED
    if end.code == StoppedError.code:
        state = RunState.STOPPED
    return RunOutcome(
        run.name, state, started, end.timestamp, end.exit_code, end.error, end.code, end.counts
    )
