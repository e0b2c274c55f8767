"""Where one Imaging record stands after its events. A snapshot stores exactly this."""

from dataclasses import dataclass, field
from typing import assert_never

from domain.journal.history import Delivery
from domain.keywords.calls import Calls
from domain.keywords.conflicts import query_keys
from domain.keywords.decision import Decision
from domain.keywords.events import (
    Acknowledged,
    AnyRecordEvent,
    Attempted,
    Cleared,
    Closed,
    Decided,
    Dismissed,
    Failed,
    Held,
    Interrupted,
    Listed,
    Overtaken,
    Processed,
    Reopened,
    Sent,
    Skipped,
    SkipReason,
    Withdrawn,
)
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record

MOST_MARKS = 2  # in a row, of a record that Imaging then lists again unchanged


@dataclass(slots=True)
class RecordState:
    """The record, its decision and its dismissal outlast an ending, since it may come back."""

    record: Record | None = None
    appeared: int = 0  # the version at which this change was first seen; a correction keeps it
    listed: int = 0  # the version of its last Listed
    decision: Decision | None = None
    has_sent_since: bool = False  # since that decision
    calls: Calls = field(default_factory=Calls)
    failure: Failed | None = None
    held_behind: int | None = None
    dismissed: bool = False
    marks: int = 0
    ending: Processed | Cleared | Withdrawn | None = None
    mark_was_rejected: bool = False  # Imaging rejected its mark, and no longer lists it
    reopened: Reopened | None = None

    @property
    def is_open(self) -> bool:
        return self.record is not None and (self.ending is None or self.reopened is not None)

    @property
    def is_repair(self) -> bool:
        return bool(self.reopened and self.reopened.lost)

    @property
    def is_resend(self) -> bool:
        return bool(self.reopened and not self.reopened.lost)

    @property
    def marks_have_no_effect(self) -> bool:
        return self.ending is None and self.marks >= MOST_MARKS

    @property
    def is_settled(self) -> bool:
        """Open, with nothing left to send."""
        is_known = self.decision or self.dismissed or self.is_repair or self.marks_have_no_effect
        return self.is_open and bool(is_known) and not self.calls.due

    @property
    def holds_others_back(self) -> bool:
        return self.failure is not None and not self.is_settled

    @property
    def is_withdrawn_unsent(self) -> bool:
        """And no operator has spoken yet."""
        return isinstance(self.ending, Withdrawn) and self.ending.unsent and not self.dismissed

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """All that the present decision or repair calls for, due or not."""
        if self.reopened and self.reopened.lost:
            return self.reopened.lost
        return self.decision.instructions if self.decision else ()

    @property
    def stray_calls(self) -> list[Instruction]:
        """Made before the record was corrected, for a keyword or key that it no longer names."""
        made = [c.instruction for c in self.calls.entries if c.reached and not c.finished]
        if not (made and self.record):
            return []
        named = {(self.record.keyword, key) for key in query_keys(self.record)}
        return [call for call in made if (call.keyword, call.key) not in named]

    def evolve(self, event: AnyRecordEvent) -> None:
        version = event.originator_version
        match event:
            case Listed():
                self._list(event.record, version)
            case Decided():
                self._start_over(event.record, version)
                self.decision, self.has_sent_since = event.decision, False
                self.calls.expect(event.decision.instructions)
            case Skipped() | Attempted() | Sent() | Interrupted():
                self._follow_call(event)
            case Failed():
                self._fail(event)
            case Held():
                if (self.ending and not self.reopened) or not event.record.is_same_change(
                    self.record
                ):
                    self._start_over(event.record, version)
                self.held_behind = event.behind
            case Overtaken():
                self.decision = None
                self.calls.expect()
                self.calls.forget_acceptances()
            case Dismissed() | Acknowledged():
                self.dismissed, self.held_behind = True, None
                self.calls.expect()
            case Reopened():
                self._reopen(event)
            case Processed() | Cleared() | Withdrawn() | Closed():
                self._end(event)
            case _:
                assert_never(event)

    def _list(self, record: Record, version: int) -> None:
        is_same = record.is_same_change(self.record) and not self.mark_was_rejected
        if self.ending and not is_same:
            self.appeared, self.marks = version, 0
            self.calls.forget_acceptances()
        is_still_dismissed = self.dismissed and is_same
        self.reopened, self.listed = None, version
        self._start_over(record, version)
        self.dismissed = is_still_dismissed

    def _start_over(self, record: Record, version: int) -> None:
        """Format 1 has no Listed, so any event that holds a record may be the first to."""
        if not record.is_same_change(self.record):
            self.marks = 0
            if self.ending or self.record is None:
                self.appeared = version
        if not self.reopened:
            self.ending = None
        self.record, self.decision, self.failure, self.held_behind = record, None, None, None
        self.dismissed = self.mark_was_rejected = False
        self.calls.expect()

    def _follow_call(self, event: Skipped | Attempted | Sent | Interrupted) -> None:
        version = event.originator_version
        match event:
            case Skipped():
                if event.reason is SkipReason.NEWER_VALUE:
                    self.calls.skip(event.key)
                    self.failure = self.held_behind = None
            case Attempted():
                self.calls.attempt(event.instruction, version)
                self.failure = self.held_behind = None
            case Sent():
                if event.possible_duplicate:
                    self.calls.doubt(event.instruction, version, event.timestamp)
                self.calls.accept(event.instruction, version)
                self.has_sent_since = True
            case Interrupted():
                self.calls.doubt(event.instruction, version, event.timestamp)
            case _:
                assert_never(event)

    def _fail(self, event: Failed) -> None:
        if event.record:
            self._start_over(event.record, event.originator_version)
        elif event.instruction and event.delivery is Delivery.IN_DOUBT:
            self.calls.doubt(event.instruction, event.originator_version, event.timestamp)
        elif event.instruction:
            self.calls.refuse(event.instruction)
        self.failure, self.held_behind = event, None

    def _reopen(self, event: Reopened) -> None:
        self.reopened = event
        self.calls.forget_acceptances()
        self.calls.expect(event.lost)
        if not event.lost:
            self.decision, self.dismissed = None, False

    def _end(self, event: Processed | Cleared | Withdrawn | Closed) -> None:
        if isinstance(event, Processed):
            # One whose marks had no effect is processed only once Imaging has stopped listing it.
            self.marks = 0 if self.marks_have_no_effect else self.marks + 1
            self.calls.forget_acceptances()
        elif (
            isinstance(event, Cleared)
            and event.record
            and not event.record.is_same_change(self.record)
        ):
            self.reopened = None
            self._start_over(event.record, event.originator_version)
        elif isinstance(event, Withdrawn):
            self.mark_was_rejected = self.is_settled and not self.dismissed
        if not isinstance(event, Closed):
            self.ending = event
        self.reopened = self.failure = self.held_behind = None
        self.calls.finish(event.originator_version)
