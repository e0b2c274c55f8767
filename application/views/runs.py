"""How runs and jobs stand, including what a run cannot store about itself: that it was killed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Protocol

from application.errors import DamagedJournalError
from application.ports.journal import JournalReader, Search
from domain.journal.history import Event
from domain.journal.run import SCHEDULED_JOBS, Finished, Job, Run, RunStatus, Started

NOW = Search()  # as a moment: after every event


@dataclass(frozen=True)
class RunView:
    """One run, with the status that the whole journal and its locks give it."""

    history: Run = field(repr=False)
    start: Started = field(repr=False)
    status: RunStatus

    @property
    def name(self) -> str:
        return self.history.name

    @property
    def job(self) -> Job:
        return self.start.job

    @property
    def started(self) -> datetime:
        return self.start.timestamp

    @property
    def end(self) -> Finished | None:
        return self.history.finished

    @property
    def ending(self) -> str:
        """How the run ended, in words that follow "the run"."""
        if self.end and self.status is RunStatus.FAILED:
            return f"failed with exit code {self.end.exit_code}"
        return {
            RunStatus.RUNNING: "is running",
            RunStatus.SUCCEEDED: "succeeded",
            RunStatus.STOPPED: "was asked to stop, and did so cleanly",
        }.get(self.status, "was interrupted: it never finished, and is not running")


@dataclass(frozen=True)
class JobView:
    """How one job last fared. Stray runs, at a site that has no settings for it, do not count."""

    last_run: RunView | None = None
    last_ended: RunView | None = None
    last_success: RunView | None = None
    # The first and the last of the runs that have gone wrong since the last success.
    failures: tuple[RunView, RunView] | None = None

    @property
    def is_running(self) -> bool:
        return self.last_run is not None and self.last_run.status is RunStatus.RUNNING


class InHand(Protocol):
    """Anything that names the run that is dealing with it: a trouble, or a problem."""

    @property
    def in_hand_of(self) -> str | None: ...


class RunViews:
    """Answers questions about runs. It remembers its answers, so each reading needs its own."""

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self.named = lru_cache(maxsize=256)(self._named)

    def _named(self, name: str) -> RunView | None:
        """Returns the run of that name, or None if the journal lacks its start."""
        run = self._journal.load(Run(name))
        return self.view_of(run) if run.started else None

    def view_of(self, run: Run) -> RunView:
        start = run.started
        if start is None:
            raise DamagedJournalError(f"the journal is damaged: run {run.name} has no start.")
        if run.finished or self._holds_its_lock(run, start.job):
            return RunView(run, start, run.status)
        run = self._journal.load(Run(run.name))  # it may have finished this very moment
        return RunView(run, start, run.status if run.finished else RunStatus.INTERRUPTED)

    def account_of(self, name: str) -> str:
        run = self.named(name)
        return run.start.identity.account if run else "unknown"

    def is_in_hand(self, trouble: InHand, moment: Search = NOW) -> bool:
        """Whether some unfinished work was still in good hands at that moment, and so no problem.

        It was while its run was alive. A scheduled run that is stopped cleanly hands its work to
        the job's next run, so that work is no problem until the next run has ended too.
        """
        name = trouble.in_hand_of
        if name is None or (run := self.named(name)) is None:
            return False
        if run.status is RunStatus.RUNNING or self._went_on_after(name, moment):
            return True
        if run.status is not RunStatus.STOPPED or run.job not in SCHEDULED_JOBS:
            return False
        later = self._journal.runs_of(run.job, after=self._position(run.history), oldest_first=True)
        following = next(self._set_up(later), None)
        return (
            following is None
            or following.status is RunStatus.RUNNING
            or self._went_on_after(following.name, moment)
        )

    def ended_at(self, event: Event) -> bool:
        """Whether the event's run is over, and stored nothing after it in the same history."""
        run = self.named(event.run)
        if run is None or run.status in (RunStatus.RUNNING, RunStatus.SUCCEEDED):
            return False
        own = Search(history=event.originator_id, run=event.run)
        last = self._journal.entries(own, newest_first=True, limit=1)
        return all(stored.version == event.originator_version for stored, _ in last)

    def job(self, job: Job) -> JobView:
        journal = self._journal
        newest = self._set_up(journal.runs_of(job))
        last_run = next(newest, None)
        is_running = last_run is not None and last_run.status is RunStatus.RUNNING
        last_ended = next(newest, None) if is_running else last_run
        success = next(map(self.view_of, journal.runs_of(job, only_succeeded=True)), None)

        since = self._position(success.history) if success else None
        first = self._first_failure(journal.runs_of(job, after=since, oldest_first=True))
        last = first and self._first_failure(journal.runs_of(job, after=since))
        return JobView(last_run, last_ended, success, (first, last) if first and last else None)

    def latest(self, count: int) -> list[RunView]:
        """Of every command, newest first. Raises DamagedJournalError if one has no start."""
        events = Search(kinds=(Started, Finished))
        entries = self._journal.entries(events, newest_first=True, limit=2 * count)
        names = dict.fromkeys(event.run for _, event in entries)
        runs = [self.view_of(self._journal.load(Run(name))) for name in names]
        return sorted(runs, key=lambda run: self._position(run.history), reverse=True)[:count]

    def last_sign_of_life(self, run: RunView) -> datetime:
        latest = self._journal.entries(Search(run=run.name), newest_first=True, limit=1)
        return next((event.timestamp for _, event in latest), run.started)

    def _holds_its_lock(self, run: Run, job: Job) -> bool:
        """Whether the lock is taken, and no later run has started under it."""
        position, rivals = self._position(run), (each for each in Job if each.lock is job.lock)
        if any(next(self._journal.runs_of(rival, after=position), None) for rival in rivals):
            return False
        return self._journal.is_locked(job.lock)

    def _went_on_after(self, name: str, moment: Search) -> bool:
        if moment.before is None and moment.last_position is None:
            return False
        last = next(self._journal.entries(Search(run=name), newest_first=True, limit=1), None)
        if last is None:
            raise DamagedJournalError(f"the journal is damaged: its index lacks run {name}.")
        if moment.last_position is not None and last.stored.position > moment.last_position:
            return True
        return moment.before is not None and last.event.timestamp >= moment.before

    def _set_up(self, runs: Iterable[Run]) -> Iterator[RunView]:
        return (run for run in map(self.view_of, runs) if run.start.is_set_up)

    def _first_failure(self, runs: Iterable[Run]) -> RunView | None:
        return next((run for run in self._set_up(runs) if run.status.went_wrong), None)

    def _position(self, run: Run) -> int:
        return self._journal.position_of(run, 1) or 0
