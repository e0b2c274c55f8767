"""Decides every stored decision again, and checks that each history could have happened."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from application.audit.sentences import describe
from application.audit.sentences.records import describe_decision
from application.ports.journal import JournalReader, Selection
from application.ports.system import Advance
from domain.catalogue import AnyEvent, blank_subject
from domain.errors import RuleError
from domain.journal.history import JournaledAggregate
from domain.journal.run import Run
from domain.journal.seal import Sealed
from domain.keywords.decision import Decision, DecisionSettings, decide
from domain.keywords.events import Decided, Failed, RecordEvent
from domain.keywords.records import Record
from domain.retention.batch import RetentionBatch
from domain.retention.events import Archived, Resolved
from domain.retention.review import ArchiveReview
from domain.run_review import RunReview

_MOST_OPEN = 10_000  # histories in memory; a long listing opens many more


@dataclass(frozen=True)
class Difference:
    subject: str
    position: int
    run: str
    record: int | None
    stored: str
    replayed: str
    is_impossible: bool = False


class Replay:
    """`changes` replaces fields of each decision's settings, to ask what would have been.

    Every event is read, since any history rests on what came before; only the period's are judged.
    """

    def __init__(
        self,
        journal: JournalReader,
        changes: dict[str, Any],
        since: datetime | None = None,
        before: datetime | None = None,
    ) -> None:
        self._since, self._before = since, before
        self._runs = RunReview()
        self.counts: Counter[str] = Counter()
        self._journal = journal
        self._changes = changes
        self._open: dict[
            UUID, JournaledAggregate
        ] = {}  # finished ones are dropped, to keep memory flat
        self._broken: set[UUID] = set()
        self._archives = ArchiveReview()

    def differences(self, last_position: int, advance: Advance) -> Iterator[Difference]:
        position = 0
        for stored, event in self._journal.entries(Selection(last_position=last_position)):
            advance(stored.position - position)
            position = stored.position
            objection, of_run = self._fold(event), self._runs.objection(event)
            if self._is_in_period(event.timestamp):
                self.counts["events"] += 1
                yield from self._judge(position, event, objection or of_run)

    def _is_in_period(self, time: datetime) -> bool:
        return not ((self._since and time < self._since) or (self._before and time >= self._before))

    def _judge(self, position: int, event: AnyEvent, objection: str | None) -> Iterator[Difference]:
        sides = self._decide_again(event)
        if objection or sides:
            record = event.record_id if isinstance(event, RecordEvent) else None
            difference = partial(Difference, event.subject, position, event.run, record)
            if objection:
                yield difference(describe(event), f"impossible: {objection}", is_impossible=True)
            if sides:
                yield difference(*sides)

    def _fold(self, event: AnyEvent) -> str | None:
        stream, version = event.originator_id, event.originator_version
        if isinstance(event, Sealed) or stream in self._broken:
            return None
        subject = self._open.pop(stream, None)
        if subject is None:
            subject = blank_subject(event)
            if version > 1:  # it was finished, and has come back
                self._journal.load(subject, version - 1)
        if subject.id != stream or subject.version != version - 1:
            self._broken.add(stream)
            return "events of its history are missing, misplaced or out of order"

        objection = subject.objection(event)
        event.mutate(subject)
        if len(self._open) < _MOST_OPEN and (event.LEAVES_OPEN or _is_running(subject)):
            self._open[stream] = subject
        self._archives.note(event)
        if isinstance(subject, RetentionBatch) and isinstance(event, Archived | Resolved):
            return objection or self._archives.objection(subject, event)
        return objection

    def _decide_again(self, event: AnyEvent) -> tuple[str, str] | None:
        stored: Decision | RuleError
        match event:
            case Decided():
                stored, replayed = event.decision, self._decide(event.record, event.settings)
            case Failed(record=Record() as record, settings=DecisionSettings() as settings):
                stored, replayed = (
                    RuleError(event.cause, event.rule),
                    self._decide(record, settings),
                )
            case _:
                return None
        if isinstance(stored, RuleError) and isinstance(replayed, RuleError):
            is_same = stored.rule == replayed.rule  # the wording may improve between releases
        else:
            is_same = stored == replayed
        return None if is_same else (_side(stored), _side(replayed))

    def _decide(self, record: Record, settings: DecisionSettings) -> Decision | RuleError:
        self.counts["decisions"] += 1
        try:
            return decide(record, replace(settings, **self._changes) if self._changes else settings)
        except RuleError as error:
            return error


def _is_running(subject: JournaledAggregate) -> bool:
    return isinstance(subject, Run) and subject.finished is None


def _side(outcome: Decision | RuleError) -> str:
    if isinstance(outcome, RuleError):
        return f"fail ({outcome.rule}): {outcome}"
    return describe_decision(outcome)
