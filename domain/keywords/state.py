"""Where one Imaging record stands after its events. This is the only place that works it out.

A snapshot stores exactly this state, so a change to its fields needs a new version of the index.
"""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import assert_never

from domain import rules
from domain.journal.history import Delivery, FailedStep
from domain.journal.standing import NEEDS_PERSON, Cause, Ending, Tally, Trouble, Wait
from domain.keywords.calls import Call, Calls, Origin, Stray
from domain.keywords.decision import Decision, value_sent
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
    StrayReplaced,
    StraysDismissed,
    Withdrawn,
)
from domain.keywords.flags import YES, Flag, Flags, default_flags
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.keywords.relation import Effect
from domain.keywords.renames import is_key_keyword
from domain.text import canonical

MOST_MARKS = 2  # in a row, of a record that Imaging then lists again unchanged


class RecordStatus(StrEnum):
    WAITING = "waiting"
    HELD = "held"
    FAILED = "failed"
    AWAITING_MARK = "awaiting its mark"
    DONE = "done"


class RecordCause(Cause):
    OUTAGE = "call-outage", "OnBase was unavailable, so the change has not reached it."
    REFUSED = "call-refused", "OnBase refused the call."
    IN_DOUBT = "call-in-doubt", "A call had no clear answer, so OnBase may not have received it."
    HELD = "held", "The change is held behind an earlier one that failed."
    CUT_OFF = "resend-cut-off", "A resend or a repair ended before it had sent all of its calls."
    MARK_FAILED = "mark-failed", "Imaging did not take the record's mark."
    UNDECIDABLE = "undecidable", "The record cannot be sent as it stands.", NEEDS_PERSON
    NEWER_VALUE = "newer-value", "Sending the change could undo a newer one.", NEEDS_PERSON
    MARK_IGNORED = (
        "mark-ignored",
        "Imaging accepts the record's mark, and ignores it.",
        NEEDS_PERSON,
    )
    STRAY_CALL = (
        "stray-call",
        "A call went out that the record no longer asks for, since Imaging corrected it.",
        NEEDS_PERSON,
    )
    WITHDRAWN = "withdrawn-unsent", "Imaging withdrew the change before it was sent.", NEEDS_PERSON


_ABOUT_THE_MARK = (RecordCause.MARK_FAILED, RecordCause.MARK_IGNORED)


@dataclass(frozen=True, slots=True)
class Setback:
    """The last thing that went wrong. It lasts through each new try, until one succeeds."""

    cause: RecordCause
    detail: str | None = None


@dataclass(slots=True)
class RecordState:
    """The record, its decision and its dismissal outlast an ending, since it may come back."""

    record: Record | None = None
    flag: Flag | None = None  # its keyword's entry in the table of flags, as it was at the time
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
    setback: Setback | None = None
    attempted_by: str | None = None  # the run that made its last attempt
    tally: Tally = field(default_factory=Tally)
    would_end_as: Ending = Ending.SKIPPED  # if it were marked now
    wait_began: datetime | None = None  # when it was queued, or else listed; format 1 has neither
    last_accepted: datetime | None = None

    @property
    def status(self) -> RecordStatus:
        if not self.is_open:
            return RecordStatus.DONE
        if self.is_settled:
            return RecordStatus.AWAITING_MARK
        if self.setback is None:
            return RecordStatus.WAITING
        return RecordStatus.HELD if self.setback.cause is RecordCause.HELD else RecordStatus.FAILED

    @property
    def trouble(self) -> Trouble | None:
        if strays := self.calls.open_strays:
            others = f" It made {len(strays) - 1:,} more such." if len(strays) > 1 else ""
            detail = f"It asked OnBase to {next(iter(strays))}.{others}"
            return Trouble(RecordCause.STRAY_CALL, detail)
        if self.is_withdrawn_unsent:
            return Trouble(RecordCause.WITHDRAWN)
        if self.setback:
            return Trouble(self.setback.cause, self.setback.detail)
        if self.reopened and not self.is_settled:
            return Trouble(RecordCause.CUT_OFF, in_hand_of=self.reopened.run)
        if self.calls.unanswered and not self.is_settled:
            return Trouble(RecordCause.IN_DOUBT, in_hand_of=self.attempted_by)
        return None

    @property
    def wait(self) -> Wait | None:
        if self.decision or self.ending or self.trouble or self.is_settled or not self.wait_began:
            return None
        return Wait(self.wait_began, self.is_securing)

    @property
    def is_securing(self) -> bool:
        if not (self.record and self.flag and self.flag.secures):
            return False
        return self.resolve(self.record.new_value) == YES

    def resolve(self, value: str | None) -> str | None:
        """One of the record's values, as Y or N if its keyword is a flag."""
        return self.flag.translate(value) if self.flag else value

    def secures(self, call: Instruction) -> bool:
        return self._origin_of(call).is_secured_flag and call.value == YES

    def unsecures(self, call: Instruction) -> bool:
        return self._origin_of(call).is_secured_flag and call.value != YES

    def effect_of(self, call: Instruction) -> Effect:
        assert self.record
        return Effect.of(self.record.id, call, self._origin_of(call).prior_value)

    @property
    def intended_effects(self) -> list[Effect]:
        """What the record asks for, whatever has been decided or sent. None has a custom query."""
        record = self.record
        if record is None or not record.keyword:
            return []
        value = value_sent(self.resolve(record.new_value))
        policies = {update.keys.query: update.claims_policy for update in record.updates}
        calls = (
            Instruction("", key, record.keyword, value, policy=policies.get(key))
            for key in dict.fromkeys(record.query_keys())
            if key
        )
        return [Effect.of(record.id, call, record.prior_value) for call in calls]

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
    def is_stopped_by_newer(self) -> bool:
        """It failed because sending it could undo a newer change."""
        return bool(self.is_open and self.setback and self.setback.cause is RecordCause.NEWER_VALUE)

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
        """All that went out and that it no longer asks for, whether or not they are settled."""
        return [call.instruction for call in self.calls.entries if call.stray]

    def _origin_of(self, call: Instruction) -> Origin:
        made = self.calls[call]
        return made.origin if made.origin and not made.due else self._origin

    @property
    def _origin(self) -> Origin:
        group, prior = (
            (self.record.doc_type_group, self.record.prior_value) if self.record else ("", "")
        )
        return Origin(canonical(group), prior, bool(self.flag and self.flag.secures))

    def evolve(self, event: AnyRecordEvent) -> None:
        was_open = self.is_open
        self._make_up_for_a_kill(event)
        self._apply(event)
        # Imaging can clear a record that it never listed, which then opens and closes at once.
        if not was_open and (self.is_open or isinstance(event, Cleared)):
            self._open(event)
        if self.setback and self._has_overcome(self.setback):
            self.setback = None

    def _make_up_for_a_kill(self, event: AnyRecordEvent) -> None:
        """Format 1 has no Interrupted. There, an event of a later run shows that one was killed."""
        if self.calls.unanswered and event.run != self.attempted_by and not self.setback:
            self.setback = Setback(RecordCause.IN_DOUBT)

    def _open(self, event: AnyRecordEvent) -> None:
        self.tally, self.last_accepted = self.tally.opening(), None
        is_given_up = self.dismissed and not self.reopened
        self.would_end_as = Ending.DISMISSED if is_given_up else Ending.SKIPPED
        if self.record and not self.reopened:
            listed = event.timestamp if isinstance(event, Listed) else None
            queued = self.record.queued
            # If it was queued after it was listed, one of the two clocks is wrong.
            self.wait_began = queued if queued and queued <= event.timestamp else listed

    def _has_overcome(self, setback: Setback) -> bool:
        return not self.is_open or (self.is_settled and setback.cause not in _ABOUT_THE_MARK)

    def _apply(self, event: AnyRecordEvent) -> None:
        version = event.originator_version
        match event:
            case Listed():
                self._list(event)
            case Decided():
                if self.would_end_as is Ending.DISMISSED:  # corrected, so not given up after all
                    self.would_end_as = Ending.SKIPPED
                self._start_over(event.record, version, event.settings.flags)
                self.decision, self.has_sent_since = event.decision, False
                self.calls.expect(event.decision.instructions)
                self.calls.give_up_replacing(Stray.OPEN)
            case Skipped() | Attempted() | Sent() | Interrupted() | StrayReplaced():
                self._follow_call(event)
            case Failed():
                self._fail(event)
            case Held():
                if (self.ending and not self.reopened) or not event.record.is_same_change(
                    self.record
                ):
                    self._start_over(event.record, version)
                self.held_behind = event.behind
                self.setback = Setback(RecordCause.HELD, f"It follows record {event.behind}.")
            case Overtaken():
                self.decision = None
                self.calls.expect()
                self.calls.forget_acceptances()
            case Dismissed() | Acknowledged():
                self.dismissed, self.held_behind = True, None
                self.would_end_as = Ending.DISMISSED
                self.calls.expect()
                self.calls.give_up_replacing(Stray.SETTLED)
            case StraysDismissed():
                self.calls.dismiss_strays()
            case Reopened():
                self._reopen(event)
            case Processed() | Cleared() | Withdrawn() | Closed():
                self._end(event)
            case _:
                assert_never(event)

    def _list(self, event: Listed) -> None:
        record, version = event.record, event.originator_version
        is_same = record.is_same_change(self.record) and not self.mark_was_rejected
        if self.ending and not is_same:
            self.appeared, self.marks = version, 0
            self.calls.start_afresh()
        is_still_dismissed = self.dismissed and is_same
        self.reopened, self.setback, self.listed = None, None, version
        self._start_over(record, version, event.flags)
        self.dismissed = is_still_dismissed
        if not is_same:
            # Release 2 warned of a stray call when it happened, and that stays history.
            self._find_strays(is_history=event.flags is None)

    def _find_strays(self, *, is_history: bool) -> None:
        """After a correction: which of the calls that went out does the record still ask for?"""
        made = [call for call in self.calls.entries if (call.reached or 0) > self.appeared]
        asked = {(e.keyword, e.key): e for e in self.intended_effects} if made else {}
        for call in made:
            stray = self._stray_of(
                call, asked.get((canonical(call.instruction.keyword), call.instruction.key))
            )
            is_settled = stray and (is_history or call.stray is Stray.SETTLED)
            self.calls.set_stray(call, Stray.SETTLED if is_settled else stray)

    def _stray_of(self, call: Call, asked: Effect | None) -> Stray | None:
        if asked is None or (call.origin and call.origin.group != self._origin.group):
            return Stray.OPEN
        if asked.value == call.instruction.value:
            return None
        return Stray.OPEN if is_key_keyword(asked.keyword) else Stray.TO_BE_REPLACED

    def _start_over(self, record: Record, version: int, flags: Flags | None = None) -> None:
        """Format 1 has no Listed, so any event that holds a record may be the first to."""
        if not record.is_same_change(self.record):
            self.marks = 0
            if self.ending or self.record is None:
                self.appeared = version
        if not self.reopened:
            self.ending = None
        self.record, self.decision, self.failure, self.held_behind = record, None, None, None
        self.flag = (default_flags() if flags is None else flags).get(canonical(record.keyword))
        self.dismissed = self.mark_was_rejected = False
        self.calls.expect()

    def _follow_call(self, event: Skipped | Attempted | Sent | Interrupted | StrayReplaced) -> None:
        version = event.originator_version
        match event:
            case Skipped():
                if event.reason.is_for_order:
                    self.calls.skip(event.key, event.newer)
                    self.failure = self.held_behind = None
                elif event.reason is SkipReason.ALREADY_SENT:
                    self.would_end_as = Ending.SENT
            case Attempted():
                self.calls.attempt(event.instruction, version, self._origin)
                self.attempted_by = event.run
                self.failure = self.held_behind = None
            case Sent():
                if event.possible_duplicate:
                    self.calls.doubt(event.instruction, version)
                self.calls.accept(event.instruction, version)
                self.has_sent_since, self.would_end_as = True, Ending.SENT
                self.last_accepted = event.timestamp
            case Interrupted():
                self.calls.doubt(event.instruction, version)
            case StrayReplaced():
                self.calls.set_stray(self.calls[event.instruction], Stray.SETTLED)
            case _:
                assert_never(event)

    def _fail(self, event: Failed) -> None:
        if event.record:
            flags = event.settings.flags if event.settings else None
            self._start_over(event.record, event.originator_version, flags)
        elif event.instruction and event.delivery is Delivery.IN_DOUBT:
            self.calls.doubt(event.instruction, event.originator_version)
        elif event.instruction:
            self.calls.refuse(event.instruction)
        self.failure, self.held_behind = event, None
        self.setback = Setback(_cause_of(event), event.cause)

    def _reopen(self, event: Reopened) -> None:
        if self.is_stopped_by_newer:
            self.failure = self.setback = None
        self.reopened = event
        self.calls.forget_acceptances()
        self.calls.expect(event.lost)
        if not event.lost:
            self.decision, self.dismissed = None, False

    def _end(self, event: Processed | Cleared | Withdrawn | Closed) -> None:
        if isinstance(event, Closed) and self.ending is None:
            self.reopened = (
                None  # it was resent while Imaging still listed it, so it needs its mark
            )
            return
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
            self._start_over(event.record, event.originator_version, event.flags)
        elif isinstance(event, Withdrawn):
            self.mark_was_rejected = self.is_settled and not self.dismissed
        if not isinstance(event, Closed):
            self.ending = event
        self.reopened = self.failure = self.held_behind = None
        self.calls.finish(event.originator_version)
        self.calls.give_up_replacing(Stray.OPEN)
        self.tally = self.tally.closing(self._ending_by(event))

    def _ending_by(self, event: Processed | Cleared | Withdrawn | Closed) -> Ending:
        if isinstance(event, Cleared):
            return Ending.CLEARED
        return Ending.WITHDRAWN if isinstance(event, Withdrawn) else self.would_end_as


def _cause_of(failure: Failed) -> RecordCause:
    if failure.step is FailedStep.DECIDE:
        is_out_of_order = failure.rule == rules.NEWEST_WINS
        return RecordCause.NEWER_VALUE if is_out_of_order else RecordCause.UNDECIDABLE
    if failure.step is FailedStep.MARK:
        is_ignored = failure.rule == rules.CHANGED_QUEUE
        return RecordCause.MARK_IGNORED if is_ignored else RecordCause.MARK_FAILED
    if failure.is_outage or failure.delivery is Delivery.NOT_DELIVERED:
        return RecordCause.OUTAGE
    return RecordCause.REFUSED if failure.delivery is Delivery.REFUSED else RecordCause.IN_DOUBT
