"""One execution of a job, or one operator's action."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any
from uuid import UUID

from domain.journal.history import Event, Subject, stream_id


class Job(StrEnum):
    KEYWORDS = "keywords"
    RETENTION = "retention"
    DISMISS = "dismiss"
    RESOLVE = "resolve"


@dataclass(frozen=True, slots=True)
class Identity:
    """Who runs the program, where, and which release."""

    account: str
    host: str
    version: str


class Started(Event):
    TOPIC = "Run.Started"

    job: Job
    identity: Identity
    settings: dict[str, Any]


class Finished(Event):
    TOPIC = "Run.Finished"

    job: Job
    counts: dict[str, int]
    exit_code: int
    error: str | None


class Run(Subject):
    """A run that has not finished is still going, or was interrupted."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.started: Started | None = None
        self.finished: Finished | None = None

    @staticmethod
    def create_id(name: str) -> UUID:
        return stream_id("run", name)

    def start(self, job: Job, identity: Identity, settings: dict[str, Any]) -> None:
        self._record(Started, self.name, job=job, identity=identity, settings=settings)

    def finish(self, counts: dict[str, int], exit_code: int, error: str | None) -> None:
        job = self.started and self.started.job
        self._record(Finished, self.name, job=job, counts=counts, exit_code=exit_code, error=error)

    def objection(self, event: Event) -> str | None:
        if self.finished:
            return "it has already finished"
        if isinstance(event, Started):
            return "it has already started" if self.started else None
        return None if self.started else "it has not started"

    def evolve(self, event: Event) -> None:
        match event:
            case Started():
                self.started = event
            case Finished():
                self.finished = event
