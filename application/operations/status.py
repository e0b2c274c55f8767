"""`status`: the open problems, each with its level and what to do, and how each job last fared.

Only here does the clock count. An auditor's copy of the journal may be weeks old, so the problems
themselves know nothing of it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from application.operations.advice import Advice, Adviser
from application.ports.journal import JournalReader, Waiting
from application.trust.stop import Stop
from application.views.problems import About, Problem, open_problems, problem_of_journal
from application.views.readback import oldest_unread_call
from application.views.runs import JobView, RunViews
from application.wording import counted, span
from domain.journal.run import SCHEDULED_JOBS, Job, RunStatus

DEFAULT_MAX_AGES = {
    Job.KEYWORDS: timedelta(hours=1),
    Job.CONFIRM: timedelta(hours=2),
    Job.RETENTION: timedelta(hours=26),
}
LONGEST_UNSECURED = timedelta(minutes=15)

# The `--max-age` of each job, where None means "off". An age that names no job is the keyword
# job's or, at a site that runs only retention, that job's.
MaxAges = Mapping[Job | None, timedelta | None]


class Level(StrEnum):
    """How urgent a problem, or the whole status, is."""

    OK = "ok"
    WARNING = "warning"  # the jobs will try again by themselves
    CRITICAL = "critical"  # a person is needed


@dataclass(frozen=True)
class Alert:
    """A problem as an operator is told of it. `escalation` says why the clock made it critical."""

    problem: Problem
    advice: Advice
    escalation: str | None = None

    @property
    def level(self) -> Level:
        return Level.CRITICAL if self.problem.needs_person or self.escalation else Level.WARNING

    @property
    def headline(self) -> str:
        """The problem in one line. It holds no claim data, since monitors pass it on."""
        problem = self.problem
        of_job = f"{problem.job}: " if problem.about is About.RUN else ""
        return " ".join(filter(None, (of_job + problem.cause.sentence, self.escalation)))


@dataclass(frozen=True)
class Status:
    """How everything stands now, for `status`, the monitors and the console's overview."""

    now: datetime
    jobs: dict[Job, JobView]
    alerts: list[Alert]  # the critical ones first
    waiting: Waiting
    overdue: list[str]  # a sentence for each job that should have run, and has not

    @property
    def level(self) -> Level:
        if self.overdue or any(alert.level is Level.CRITICAL for alert in self.alerts):
            return Level.CRITICAL
        return Level.WARNING if self.alerts else Level.OK

    @property
    def is_healthy(self) -> bool:
        return self.level is Level.OK

    @property
    def reasons(self) -> list[str]:
        """Why it is not healthy, in sentences that hold no claim data."""
        reasons = list(self.overdue)
        for headline, alerts in self.by_headline().items():
            kinds = Counter(a.problem.about for a in alerts if a.problem.about is not About.RUN)
            counts = [counted(n, kind, _PLURALS.get(kind)) for kind, n in kinds.items()]
            reasons.append(f"{headline} ({', '.join(counts)})" if counts else headline)
        return reasons

    def age_s(self, since: datetime) -> int:
        return int((self.now - since).total_seconds())

    def by_headline(self) -> dict[str, list[Alert]]:
        groups: dict[str, list[Alert]] = {}
        for alert in self.alerts:
            groups.setdefault(alert.headline, []).append(alert)
        return groups


_PLURALS = {About.BATCH: "batches"}


def read_status(
    journal: JournalReader,
    now: datetime,
    stops: Sequence[Stop] = (),
    max_ages: MaxAges | None = None,
    reads_back: bool | None = None,
) -> Status:
    """`reads_back` says whether `[readback]` is set. Without the settings, it is None."""
    runs, waiting = RunViews(journal), journal.waiting()
    problems = open_problems(journal, runs)
    adviser = Adviser(journal, problems)
    jobs = {job: runs.job(job) for job in SCHEDULED_JOBS}
    if reads_back is None:
        reads_back = jobs[Job.CONFIRM].last_run is not None
    main = Job.KEYWORDS
    if jobs[Job.RETENTION].last_run and not jobs[Job.KEYWORDS].last_run:
        main = Job.RETENTION
    given = {job or main: age for job, age in (max_ages or {}).items()}
    if not (reads_back or Job.CONFIRM in given):
        del jobs[Job.CONFIRM]

    clock = _Clock(journal, runs, now, waiting, given)
    alerts = [
        *map(_alert_of_stop, stops),
        *(Alert(p, adviser(p), clock.escalation_of(p)) for p in problems),
    ]
    alerts.sort(key=lambda alert: alert.level is not Level.CRITICAL)
    overdue = [reason for job, view in jobs.items() for reason in clock.overdue(job, view)]
    return Status(now, jobs, alerts, waiting, overdue)


def _alert_of_stop(stop: Stop) -> Alert:
    problem = problem_of_journal(stop.journal, stop.cause, stop.since)
    return Alert(problem, Advice(stop.advice, (stop.command,)))


@dataclass(frozen=True)
class _Clock:
    """Finds what has gone on for too long: a problem that has lasted, or a job that is overdue."""

    journal: JournalReader
    runs: RunViews
    now: datetime
    waiting: Waiting
    given_ages: Mapping[Job, timedelta | None]

    def escalation_of(self, problem: Problem) -> str | None:
        if problem.needs_person:
            return None
        age, max_age = self.now - problem.since, self._max_age(problem.job)
        if max_age and age > max_age:
            return f"This has lasted over {span(max_age)}."
        # A keyword run that fails leaves the rest of the queue waiting.
        if problem.about is About.RUN and problem.job is Job.KEYWORDS:
            securing = self.waiting.securing_since
            is_unsecured = securing is not None and self.now - securing > LONGEST_UNSECURED
        else:
            is_unsecured = problem.leaves_documents_open
        if is_unsecured and age > LONGEST_UNSECURED:
            return f"It has left documents unsecured for over {span(LONGEST_UNSECURED)}."
        return None

    def overdue(self, job: Job, view: JobView) -> Iterator[str]:
        max_age = self._max_age(job)
        if max_age is None:
            return
        last = view.last_run
        silence = self.now - self.runs.last_sign_of_life(last) if last else timedelta()
        if view.is_running:
            if silence > max_age:
                yield f"{job}: A run is alive, and has recorded nothing for {span(silence)}."
        elif view.last_success is None and job in self.given_ages:
            yield f"{job}: It has never succeeded."
        elif view.last_success and silence > max_age:
            yield f"{job}: It has not run for {span(silence)}."
        elif (since := self._passed_over_since(job, view)) and self.now - since > max_age:
            what = (
                "A call has waited to be read back" if job is Job.CONFIRM else "A record has waited"
            )
            yield f"{job}: {what} for {span(self.now - since)}."

    def _passed_over_since(self, job: Job, view: JobView) -> datetime | None:
        """Since when the job has left work undone, with no failure to show for it."""
        if job is Job.CONFIRM:
            return oldest_unread_call(self.journal, self.now)
        has_succeeded = view.last_run and view.last_run.status is RunStatus.SUCCEEDED
        return self.waiting.since if job is Job.KEYWORDS and has_succeeded else None  # by --limit

    def _max_age(self, job: Job) -> timedelta | None:
        return self.given_ages.get(job, DEFAULT_MAX_AGES[job])
