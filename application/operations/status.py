"""How each job last fared, what waits, what is stuck, and whether all that is healthy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from application.keywords.stuck import stuck_records
from application.operations.job_status import JobStatus, job_status
from application.operations.unapplied import read_back_status
from application.ports.journal import JournalReader
from application.retention.stuck import stuck_in_retention
from application.stuck import Stuck
from application.trust.stop import ADOPT_COMMAND, Stop
from application.wording import counted, span
from domain.journal.run import Job

# An age under None is the keyword job's, or retention's at a site that runs only that.
MaxAges = Mapping[Job | None, timedelta]

_LONGEST_PAUSE = timedelta(minutes=15)  # between two runs, while records wait


@dataclass(frozen=True)
class Status:
    now: datetime
    jobs: dict[Job, JobStatus]
    stuck: list[Stuck]
    waiting: int
    waiting_since: datetime | None
    max_ages: Mapping[Job, timedelta] = field(default_factory=dict)

    @property
    def is_healthy(self) -> bool:
        return not self.reasons

    @cached_property
    def reasons(self) -> list[str]:
        """Why it is not healthy. They hold no claim data, since monitors pass them on."""
        reasons = [
            f"the last {job} run {state.last_ended.ending}"
            for job, state in self.jobs.items()
            if state.last_ended and state.last_ended.went_wrong
        ]
        if stuck := sum(item.needs_attention for item in self.stuck):
            reasons.append(f"{counted(stuck, 'thing')} stuck")
        if self.waiting_since and self._waits_too_long(self.waiting_since):
            oldest = span(self.now - self.waiting_since)
            reasons.append(f"{counted(self.waiting, 'record')} waiting, the oldest for {oldest}")
        return [*reasons, *self._too_old()]

    def age_s(self, since: datetime) -> int:
        return int((self.now - since).total_seconds())

    def by_cause(self) -> dict[str, list[Stuck]]:
        groups: dict[str, list[Stuck]] = {}
        for item in self.stuck:
            groups.setdefault(item.cause, []).append(item)
        return groups

    def _waits_too_long(self, since: datetime) -> bool:
        """A run that is at work, or was stopped a moment ago, is no reason to wake anyone."""
        job, max_age = self.jobs[Job.KEYWORDS], self.max_ages.get(Job.KEYWORDS)
        if max_age is not None and self.now - since > max_age:
            return True
        if job.is_running or job.last_run is None:
            return False
        ended = job.last_run.finished
        return ended is None or job.was_limited or self.now - ended > (max_age or _LONGEST_PAUSE)

    def _too_old(self) -> Iterator[str]:
        for job, max_age in self.max_ages.items():
            success = self.jobs[job].last_success
            if success is None:
                yield f"{job} has never succeeded"
            elif (age := self.now - (success.finished or success.started)) > max_age:
                yield f"{job} last succeeded {span(age)} ago, which is over --max-age"


def read_status(
    journal: JournalReader,
    now: datetime,
    stops: Sequence[Stop] = (),
    max_ages: MaxAges | None = None,
) -> Status:
    max_ages, read_back = max_ages or {}, read_back_status(journal, now)
    named = (Job.KEYWORDS, Job.RETENTION, *read_back.jobs, *filter(None, max_ages))
    jobs = {job: job_status(journal, job) for job in dict.fromkeys(named)}
    keywords, retention = jobs[Job.KEYWORDS], jobs[Job.RETENTION]
    is_sending = keywords.is_running or any(
        job_status(journal, job).is_running for job in (Job.RESEND, Job.REPAIR)
    )
    stuck = [
        *(
            Stuck("journal", s.journal, s.cause, s.since, s.advice, (ADOPT_COMMAND,), True)
            for s in stops
        ),
        *stuck_in_retention(journal, now, running=retention.running),
        *stuck_records(journal, now, is_running=is_sending),
        *read_back.calls,
    ]
    main = Job.RETENTION if retention.last_run and not keywords.last_run else Job.KEYWORDS
    ages = {job or main: age for job, age in max_ages.items()}
    return Status(now, jobs, stuck, *journal.waiting(), ages)
