"""The Run aggregate records one execution of a job, or one action by an operator."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Self, assert_never
from uuid import UUID

from domain import rules
from domain.journal.history import Event, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause


class Job(StrEnum):
    """A job is a kind of run: a scheduled job, or an operator's command that writes the journal."""

    KEYWORDS = "keywords"
    RETENTION = "retention"
    DISMISS = "dismiss"
    RESOLVE = "resolve"
    LEGAL_HOLD = "legal-hold"
    UPGRADE = "upgrade"
    ADOPT = "adopt"
    RESEND = "resend"
    REPAIR = "repair"
    CONFIRM = "confirm"
    WAIVE = "waive"
    PURGE = "purge"

    @property
    def lock(self) -> "Job":
        """The job whose lock this one takes. Two runs that share a lock never overlap."""
        return _LOCK_OF.get(self, self)

    @property
    def stops_with(self) -> "Job | None":
        """The job whose trust check this one must pass, or None if it needs none (OPS-011).

        For example, a journal that may be the wrong one stops `resend` whenever it stops
        `keywords`. It never stops `dismiss`.
        """
        if self in _JOURNAL_ONLY:
            return None
        return self if self is Job.RETENTION else Job.KEYWORDS


SCHEDULED_JOBS = (Job.KEYWORDS, Job.RETENTION, Job.CONFIRM)

# An operator's action changes a job's unfinished work, so it must not overlap that job.
_LOCK_OF = {
    Job.DISMISS: Job.KEYWORDS,
    Job.RESEND: Job.KEYWORDS,
    Job.REPAIR: Job.KEYWORDS,
    Job.PURGE: Job.KEYWORDS,  # a purge takes every other lock too
    Job.RESOLVE: Job.RETENTION,
    Job.ADOPT: Job.RETENTION,
    Job.WAIVE: Job.CONFIRM,
}
# These jobs call no other system, so they may run on a journal that is not yet adopted.
_JOURNAL_ONLY = {Job.DISMISS, Job.RESOLVE, Job.LEGAL_HOLD, Job.WAIVE, Job.UPGRADE, Job.ADOPT}


@dataclass(frozen=True, slots=True)
class Identity:
    """An identity says which account ran the program, on which host, and in which version."""

    account: str
    host: str
    version: str

    @property
    def release(self) -> int:
        """The first number of the version; 0 if it has none."""
        major = self.version.partition(".")[0]
        return int(major) if major.isdecimal() else 0


class Started(Event):
    """A run began, under these settings.

    `settings` is empty if they were wrong or missing, so that the job could do nothing.
    `has_wrong_settings` tells those two cases apart. Formats 1 and 2 do not have it.
    """

    TOPIC = "Run.Started"

    job: Job
    identity: Identity
    settings: dict[str, Any]
    database: str | None = None  # identifies the PostgreSQL database, and changes if it is restored
    has_wrong_settings: bool = False
    # The keywords that this run, or any earlier one, had set as sensitive.
    sensitive: tuple[str, ...] = ()

    @property
    def is_set_up(self) -> bool:
        """False for a stray command, such as `keywords` at a site that runs only retention."""
        return bool(self.settings) or self.has_wrong_settings


class Upgraded(Event):
    """The run brought the journal to a newer format."""

    TOPIC = "Run.Upgraded"
    RULES = (rules.UPGRADE,)

    old_format: int
    new_format: int


class ClearingAsked(Event):
    """The run is about to ask Imaging to clear the records that have an invalid person.

    This is stored before the request is sent. Only the answer says which records were cleared, so
    the journal must show when an answer was lost.
    """

    TOPIC = "Run.ClearingAsked"
    RULES = (rules.INVALID_PERSON,)


class ClearingAnswered(Event):
    """Imaging said which records it cleared. Their Cleared events are stored in the same write."""

    TOPIC = "Run.ClearingAnswered"

    records: int


class DoubtsOutwaited(Event):
    """The run waited until no earlier unanswered call could still take effect in OnBase."""

    TOPIC = "Run.DoubtsOutwaited"
    RULES = (rules.LATE_CALLS,)


class ReadUpTo(Event):
    """`confirm` has read back, at least once, every call up to this position in the journal."""

    TOPIC = "Run.ReadUpTo"
    RULES = (rules.READ_BACK,)

    position: int


class Adopted(Event):
    """An operator declared the journal to be the right one, despite the listed `causes`."""

    TOPIC = "Run.Adopted"
    RULES = (rules.RIGHT_JOURNAL,)

    account: str
    reason: str
    causes: tuple[str, ...]
    may_lack_events: bool = False  # False if only a system's address had changed


class Finished(Event):
    """The run ended. If it failed, `error` and `code` come from its first error line."""

    TOPIC = "Run.Finished"

    job: Job
    counts: dict[str, int]
    exit_code: int
    error: str | None
    code: str | None = None


AnyRunEvent = (
    Started
    | Upgraded
    | Adopted
    | ReadUpTo
    | DoubtsOutwaited
    | ClearingAsked
    | ClearingAnswered
    | Finished
)


class RunStatus(StrEnum):
    """Whether a run is at work, or how it ended."""

    RUNNING = "running"
    SUCCEEDED = "succeeded"
    STOPPED = "stopped"  # cleanly, when it was asked to
    FAILED = "failed"
    INTERRUPTED = "interrupted"

    @property
    def went_wrong(self) -> bool:
        return self in (RunStatus.FAILED, RunStatus.INTERRUPTED)


class RunCause(Cause):
    """These are the ways in which a job's last run can have gone wrong."""

    INTERRUPTED = "run-interrupted", "The last run never finished, and is not running."
    UNAVAILABLE = "run-unavailable", "The last run failed: Imaging or OnBase was unavailable."
    SETTINGS = "run-settings", "The last run failed: its settings are wrong.", NEEDS_PERSON
    HOLD_FILE = (
        "run-hold-file",
        "The last run failed: the legal hold file is missing or was refused.",
        NEEDS_PERSON,
    )
    FAILED = "run-failed", "The last run failed."


# These are codes of a run's first error line. They are stored, so they never change.
_STOPPED = "stopped"
_CAUSE_OF_CODE = {
    "unavailable": RunCause.UNAVAILABLE,
    "no-reply": RunCause.UNAVAILABLE,
    "outage": RunCause.UNAVAILABLE,
    "settings": RunCause.SETTINGS,
    "legal-hold-file": RunCause.HOLD_FILE,
}


def as_run_name(time: datetime) -> str:
    """A run's name begins with the second in which it started, so names sort by time."""
    return f"{time:%Y%m%d-%H%M%S}"


class Run(JournaledAggregate):
    """A run is one execution of a job, or one action by an operator.

    A run that is killed stores nothing more, so its own events say for ever that it is running.
    `application.views.runs` uses the locks and the later runs to tell that it was interrupted.
    """

    KIND = "Run"

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.started: Started | None = None
        self.finished: Finished | None = None
        self.unanswered_clearings = 0

    @staticmethod
    def create_id(name: str) -> UUID:
        return stream_id("run", name)

    @property
    def status(self) -> RunStatus:
        if self.finished is None:
            return RunStatus.RUNNING
        if self.finished.code == _STOPPED:
            return RunStatus.STOPPED
        return RunStatus.FAILED if self.finished.exit_code else RunStatus.SUCCEEDED

    @property
    def is_open(self) -> bool:
        return self.started is not None and self.finished is None

    @property
    def cause_of_failure(self) -> RunCause:
        """This has a meaning only if the caller knows that the run failed or was interrupted."""
        if self.finished is None:
            return RunCause.INTERRUPTED
        return _CAUSE_OF_CODE.get(self.finished.code or "", RunCause.FAILED)

    @classmethod
    def begin(cls, job: Job, identity: Identity, settings: dict[str, Any], **details: Any) -> Self:
        """Starts a run under a new name. `details` are the other fields of Started."""
        run = cls(f"{as_run_name(Started.create_timestamp())}-{secrets.token_hex(3)}")
        run.start(job, identity, settings, **details)
        return run

    def start(self, job: Job, identity: Identity, settings: dict[str, Any], **details: Any) -> None:
        self._record(Started, self.name, job=job, identity=identity, settings=settings, **details)

    def upgrade(self, old_format: int, new_format: int) -> None:
        self._record(Upgraded, self.name, old_format=old_format, new_format=new_format)

    def ask_to_clear(self) -> None:
        self._record(ClearingAsked, self.name)

    def confirm_cleared(self, records: int) -> None:
        self._record(ClearingAnswered, self.name, records=records)

    def note_doubts_outwaited(self) -> None:
        self._record(DoubtsOutwaited, self.name)

    def read_up_to(self, position: int) -> None:
        self._record(ReadUpTo, self.name, position=position)

    def adopt(
        self, account: str, reason: str, causes: tuple[str, ...], *, may_lack_events: bool
    ) -> None:
        self._record(
            Adopted,
            self.name,
            account=account,
            reason=reason,
            causes=causes,
            may_lack_events=may_lack_events,
        )

    def finish(
        self,
        counts: dict[str, int],
        exit_code: int,
        error: str | None = None,
        code: str | None = None,
    ) -> None:
        job = self.started and self.started.job
        ending = {"exit_code": exit_code, "error": error, "code": code}
        self._record(Finished, self.name, job=job, counts=counts, **ending)

    def objection(self, event: AnyRunEvent) -> str | None:
        if self.finished:
            return "it has already finished"
        if isinstance(event, Started):
            return "it has already started" if self.started else None
        return None if self.started else "it has not started"

    def evolve(self, event: AnyRunEvent) -> None:
        match event:
            case Started():
                self.started = event
            case Finished():
                self.finished = event
            case ClearingAsked():
                self.unanswered_clearings += 1
            case ClearingAnswered():
                self.unanswered_clearings -= 1
            case Upgraded() | Adopted() | ReadUpTo() | DoubtsOutwaited():
                pass
            case _:
                assert_never(event)
