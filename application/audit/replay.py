"""Decides every stored decision again, and checks that each history could have happened."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any
from uuid import UUID

from application.audit.period import Period, Place
from application.ports.journal import Entry, JournalReader, Search
from application.ports.system import Advance
from application.sentences import describe
from application.sentences.records import describe_decision
from application.views.fold import Fold
from domain.catalogue import AnyEvent
from domain.errors import RuleError
from domain.journal.history import JournaledAggregate
from domain.journal.seal import Sealed
from domain.keywords.decision import Decision, DecisionSettings, decide
from domain.keywords.events import Decided, Failed, RecordEvent
from domain.keywords.readback.events import FindingEvent
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync
from domain.masking import Masking, changes_in
from domain.renumberings import claims_renumbered_by
from domain.retention.batch import Archived, Resolved, RetentionBatch
from domain.retention.review import ArchiveReview
from domain.run_review import RunReview


@dataclass(frozen=True)
class Difference:
    """An event that could not have happened, or a decision that now comes out differently."""

    subject: str
    position: int
    run: str
    record: int | None
    stored: str
    replayed: str
    is_impossible: bool = False


class Replay:
    """One replay of the journal.

    It reads every event, since any history rests on what came before, and judges only those of the
    period. `changes` replaces fields of each decision's settings, to ask what would have been
    decided under them.
    """

    def __init__(
        self,
        journal: JournalReader,
        masking: Masking,
        changes: dict[str, Any],
        since: datetime | None = None,
        before: datetime | None = None,
    ) -> None:
        self._period = Period(since, before)
        self._purge = journal.last_purge()
        self._runs = RunReview()
        self.counts: Counter[str] = Counter()
        self._journal = journal
        self._masking = masking
        self._changes = changes
        self._fold = Fold.over(journal)
        self._broken: set[UUID] = set()
        self._archives = ArchiveReview(self._purge)

    def differences(self, last_position: int, advance: Advance) -> Iterator[Difference]:
        position = 0
        for entry in self._journal.entries(Search(last_position=last_position)):
            stored, event = entry
            advance(stored.position - position)
            position = stored.position
            view, objection = self._apply(entry)
            if self._period.place(position, event.timestamp) is Place.WITHIN:
                self.counts["events"] += 1
                if isinstance(event, FindingEvent) and event.circumstances is None:
                    self.counts["earlier findings"] += 1
                yield from self._judge(position, event, view, objection)

    def _judge(
        self, position: int, event: AnyEvent, view: JournaledAggregate, objection: str | None
    ) -> Iterator[Difference]:
        """Yields the event's differences. They are found on the real values, and shown masked."""
        sides = self._decide_again(event)
        if objection or sides:
            record = event.record_id if isinstance(event, RecordEvent) else None
            difference = partial(Difference, event.subject, position, event.run, record)
            about = [
                *changes_in(event),
                view.state.record if isinstance(view, KeywordSync) else None,
            ]
            if objection:
                shown, why = self._masking.mask((event, objection), *about)
                yield difference(describe(shown), f"impossible: {why}", is_impossible=True)
            if sides:
                stored, replayed = self._masking.mask(sides, *about)
                yield difference(_side(stored), _side(replayed))

    def _apply(self, entry: Entry) -> tuple[JournaledAggregate, str | None]:
        """Returns the event's aggregate, and why the event could not have happened, if so."""
        event, objections = entry.event, list[str | None]()
        step = self._fold(entry, lambda view: objections.append(self._in_its_history(event, view)))
        is_before_cut = self._purge is not None and entry.stored.position < self._purge.cut_position
        self._archives.note(event, claims_renumbered_by(event), is_before_cut=is_before_cut)
        if isinstance(step.view, RetentionBatch) and isinstance(event, Archived | Resolved):
            objections.append(self._archives.objection(step.view, event))
        objections.append(self._runs.objection(event, step.closed_as, is_before_cut=is_before_cut))
        return step.view, next(filter(None, objections), None)

    def _in_its_history(self, event: AnyEvent, view: JournaledAggregate) -> str | None:
        history = event.originator_id
        if isinstance(event, Sealed) or history in self._broken:
            return None
        if view.id != history or view.version != event.originator_version - 1:
            self._broken.add(history)
            return "events of its history are missing, misplaced or out of order"
        return view.objection(event)

    def _decide_again(self, event: AnyEvent) -> tuple[Decision | RuleError, ...] | None:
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
        return None if is_same else (stored, replayed)

    def _decide(self, record: Record, settings: DecisionSettings) -> Decision | RuleError:
        self.counts["decisions"] += 1
        try:
            return decide(record, settings.changed(self._changes) if self._changes else settings)
        except RuleError as error:
            return error


def _side(outcome: Decision | RuleError) -> str:
    if isinstance(outcome, RuleError):
        return f"fail ({outcome.rule}): {outcome}"
    return describe_decision(outcome)
