"""This module follows one Imaging record through its life.

An ordinary record has five events: Listed, Decided, Attempted, Sent and Processed. `events` defines
them all, and `calls` keeps track of the record's separate calls. There are three parts here:

- `KeywordSync` is the aggregate. Its commands record the events.
- `RecordState` is what those events add up to. Nothing else works that out.
- The objections say which events cannot come next.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, NoReturn, assert_never
from uuid import UUID

from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Event, FailedStep, JournaledAggregate, stream_id
from domain.journal.standing import NEEDS_PERSON, Cause, Ending, Tally, Trouble, Wait
from domain.keys import Key
from domain.keywords.calls import Call, Calls, Origin, Stray
from domain.keywords.decision import (
    RULES_VERSION,
    Decision,
    DecisionSettings,
    Verdict,
    decide,
    value_sent,
)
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
from domain.keywords.flags import YES, Flag, Flags, default_flags, flags_for
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import PastEffect, ReasonNotToSend, Ruling
from domain.keywords.records import Record
from domain.keywords.relation import Effect, is_key_keyword
from domain.text import canonical

# If Imaging accepts this many marks in a row and still lists the record, it is ignoring them.
MOST_MARKS = 2
MARKS_HAD_NO_EFFECT = (
    f"Imaging still lists it, unchanged, after accepting {MOST_MARKS} marks in a row"
)

_SKIPPED_AS = {
    ReasonNotToSend.REPLACED: SkipReason.NEWER_VALUE,
    ReasonNotToSend.TO_BE_REPLACED: SkipReason.NEWER_FOLLOWS,
    ReasonNotToSend.REPEAT: SkipReason.REPEAT,
}


class RecordStatus(StrEnum):
    """A record's status says how far it has got, in the words that people are shown."""

    WAITING = "waiting"
    HELD = "held"
    FAILED = "failed"
    AWAITING_MARK = "awaiting its mark"
    DONE = "done"


class RecordCause(Cause):
    """Each cause is one way in which a record can be a problem."""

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


class KeywordSync(JournaledAggregate):
    """A record is listed and decided, each of its calls is sent, and it is marked processed.

    A failure leaves it open. The next run decides it afresh and sends what OnBase has not
    accepted yet, unless an operator dismisses it first. It can also end unprocessed: cleared or
    withdrawn by Imaging. Listed again after any ending, it starts over. A resend or a repair
    reopens it, and closes it again without a mark.
    """

    KIND = "KeywordSync"

    def __init__(self, record_id: int) -> None:
        super().__init__()
        self.record_id = record_id
        self.state = RecordState()

    @staticmethod
    def create_id(record_id: int) -> UUID:
        return stream_id("record", record_id)

    # How it stands

    @property
    def status(self) -> RecordStatus:
        state = self.state
        if not state.is_open:
            return RecordStatus.DONE
        if state.is_settled:
            return RecordStatus.AWAITING_MARK
        if state.setback is None:
            return RecordStatus.WAITING
        return RecordStatus.HELD if state.setback.cause is RecordCause.HELD else RecordStatus.FAILED

    @property
    def trouble(self) -> Trouble | None:
        state = self.state
        if strays := state.calls.open_strays:
            others = f" It made {len(strays) - 1:,} more such." if len(strays) > 1 else ""
            detail = f"It asked OnBase to {next(iter(strays))}.{others}"
            return Trouble(RecordCause.STRAY_CALL, detail)
        if state.is_withdrawn_unsent:
            return Trouble(RecordCause.WITHDRAWN)
        if state.setback:
            return Trouble(state.setback.cause, state.setback.detail)
        if state.reopened and not state.is_settled:
            return Trouble(RecordCause.CUT_OFF, in_hand_of=state.reopened.run)
        if state.calls.unanswered and not state.is_settled:
            return Trouble(RecordCause.IN_DOUBT, in_hand_of=state.attempted_by)
        return None

    @property
    def wait(self) -> Wait | None:
        """Since when the record has been waiting for its first turn, if it still is."""
        state = self.state
        if (
            state.decision
            or state.ending
            or self.trouble
            or state.is_settled
            or not state.wait_began
        ):
            return None
        return Wait(state.wait_began, state.is_securing)

    @property
    def is_open(self) -> bool:
        return self.state.is_open

    @property
    def tally(self) -> Tally:
        return self.state.tally

    @property
    def unsent(self) -> list[Instruction]:
        """The calls that are still due, in the order of the decision."""
        return self.state.calls.split(self.state.instructions)[0]

    # What Imaging does

    def note_listed(self, run: str, record: Record, flags: Flags) -> None:
        """Records the listing if the record is new, has changed, or had already ended.

        If Imaging withdrew a change unsent and now lists another under the same id, nothing is
        recorded until an operator has dismissed the first. Otherwise the first would be forgotten.
        """
        state, is_same = self.state, record.is_same_change(self.state.record)
        if (state.ending or not is_same) and (is_same or not state.is_withdrawn_unsent):
            self._note(Listed, run, record=record, flags=flags_for(record.keyword, flags))

    def clear(self, run: str, record: Record, flags: Flags) -> None:
        own_flags = flags_for(record.keyword, flags)
        self._note(Cleared, run, keys=record.all_keys(), record=record, flags=own_flags)

    def withdraw(self, run: str) -> None:
        self._note(Withdrawn, run, unsent=not self.state.is_settled)

    # Deciding

    def decide(self, run: str, record: Record, settings: DecisionSettings) -> Decision:
        """Records the decision, or records why there can be none and raises that RuleError.

        Neither is recorded again while nothing has changed.
        """
        state = self.state
        inputs: dict[str, Any] = {"record": record, "settings": settings.narrowed_to(record)}
        try:
            decision = decide(**inputs)
        except RuleError as error:
            self._fail_once(run, FailedStep.DECIDE, str(error), error.rule, **inputs)
            raise
        if decision == state.decision and not state.has_sent_since:
            return decision
        self._note(Decided, run, rules_version=RULES_VERSION, decision=decision, **inputs)

        if decision.verdict is not Verdict.SEND:
            self._skip(run, SkipReason(decision.verdict), decision.rules[0])
        for key in decision.without_documents:
            self._skip(run, SkipReason.UPDATE_WITHOUT_DOCUMENTS, rules.DOCUMENT_COUNT, key)
        for accepted in state.calls.split(decision.instructions)[1]:
            self._skip(run, SkipReason.ALREADY_SENT, rules.NO_REPEAT, accepted.key)
        return decision

    def keep_order(self, run: str, rulings: Sequence[Ruling]) -> None:
        """Skips the calls that newer ones make needless. Raises RuleError if one could do harm."""
        for ruling in rulings:
            if not ruling.is_skip:
                self.fail_order(run, ruling.cause)
        for key, ruling in {ruling.call.key: ruling for ruling in rulings}.items():
            newer = ruling.newer.record_id if ruling.newer else None
            self._skip(run, _SKIPPED_AS[ruling.reason], rules.NEWEST_WINS, key, newer)

    def fail_order(self, run: str, cause: str) -> NoReturn:
        self._fail_once(run, FailedStep.DECIDE, cause, rules.NEWEST_WINS)
        raise RuleError(cause, rules.NEWEST_WINS)

    def hold(self, run: str, record: Record, behind: int) -> None:
        if behind != self.state.held_behind:
            self._note(Held, run, record=record, behind=behind)

    # Sending

    def attempt(self, run: str, call: Instruction) -> None:
        is_in_doubt = self.state.calls[call].is_in_doubt
        self._note(Attempted, run, instruction=call, possible_duplicate=is_in_doubt)

    def confirm_sent(
        self, run: str, call: Instruction, handle: int | None, *, possible_duplicate: bool = False
    ) -> None:
        outcome = {"document_handle": handle, "possible_duplicate": possible_duplicate}
        self._note(Sent, run, instruction=call, **outcome)

    def fail_call(
        self,
        run: str,
        call: Instruction,
        cause: str,
        delivery: Delivery,
        *,
        is_outage: bool = False,
    ) -> None:
        about = {"instruction": call, "is_outage": is_outage}
        self._fail(run, FailedStep.SEND, cause, delivery, rules.AT_LEAST_ONCE, **about)

    def note_interruptions(self, run: str) -> None:
        """Records that each attempt without an outcome was interrupted.

        Only the holder of the job's lock may call this. No other run can then be waiting for a
        reply, so the run that made the attempt must have been killed.
        """
        for call in self.state.calls.entries:
            if call.is_unanswered:
                self._note(Interrupted, run, instruction=call.instruction)

    def note_stray_replaced(self, run: str, call: Instruction, newer: int) -> None:
        self._note(StrayReplaced, run, instruction=call, newer=newer)

    # Marking

    def confirm_marked(self, run: str) -> None:
        self._note(Processed, run)

    def fail_mark(self, run: str, cause: str, delivery: Delivery) -> None:
        self._fail(run, FailedStep.MARK, cause, delivery, rules.MARK_RECORD)

    def fail_for_ignored_marks(self, run: str) -> None:
        self._fail_once(
            run, FailedStep.MARK, MARKS_HAD_NO_EFFECT, rules.CHANGED_QUEUE, Delivery.REFUSED
        )

    # What an operator does

    def dismiss(self, run: str, account: str, reason: str) -> None:
        """Settles the problem that `trouble` shows, and no other that may lie behind it."""
        kind: type[Event] = Dismissed
        if self.state.calls.open_strays:
            kind = StraysDismissed
        elif self.state.is_withdrawn_unsent and not self.state.reopened:
            kind = Acknowledged
        self._note(kind, run, account=account, reason=reason)

    def why_not_reopen(self, lost: Sequence[Instruction] = ()) -> str | None:
        return _objection_to_reopening(self.state, lost)

    def reopen(self, run: str, account: str, reason: str, lost: Iterable[Instruction] = ()) -> None:
        self._note(Reopened, run, account=account, reason=reason, lost=tuple(lost))

    def close(self, run: str) -> None:
        self._note(Closed, run)

    # Its history

    def objection(self, event: AnyRecordEvent) -> str | None:
        return _objection_to(event, self.state)

    def evolve(self, event: AnyRecordEvent) -> None:
        self.state.evolve(event)

    def _skip(
        self,
        run: str,
        reason: SkipReason,
        rule: str,
        key: Key | None = None,
        newer: int | None = None,
    ) -> None:
        self._note(Skipped, run, reason=reason, rule=rule, key=key, newer=newer)

    def _fail_once(
        self,
        run: str,
        step: FailedStep,
        cause: str,
        rule: str,
        delivery: Delivery = Delivery.NOT_DELIVERED,
        **inputs: Any,
    ) -> None:
        """Records a failure unless it repeats the last one, so a stuck record adds no events."""
        last = self.state.failure
        if (
            last is None
            or (last.step, last.cause) != (step, cause)
            or self.state.held_behind is not None
        ):
            self._fail(run, step, cause, delivery, rule, **inputs)

    def _fail(
        self, run: str, step: FailedStep, cause: str, delivery: Delivery, rule: str, **about: Any
    ) -> None:
        self._note(Failed, run, step=step, cause=cause, delivery=delivery, rule=rule, **about)

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, record_id=self.record_id, **fields)


@dataclass(frozen=True, slots=True)
class Setback:
    """A setback is the last thing that went wrong. It lasts until a new try succeeds."""

    cause: RecordCause
    detail: str | None = None


@dataclass(slots=True)
class RecordState:
    """The state is what a record's events add up to.

    The record, its decision and its dismissal are kept after an ending, since Imaging may list it
    again. A snapshot stores exactly these fields, so changing them needs a new version of the
    index.
    """

    record: Record | None = None
    flag: Flag | None = None  # its keyword's entry in the table of flags, as it was at the time
    appeared: int = 0  # the version at which this change was first seen; a correction keeps it
    listed: int = 0  # the version of its last Listed
    decision: Decision | None = None
    has_sent_since: bool = False  # whether OnBase has accepted a call since that decision
    calls: Calls = field(default_factory=Calls)
    failure: Failed | None = None
    held_behind: int | None = None  # the id of the failed record that it waits for
    dismissed: bool = False
    marks: int = 0  # how many in a row Imaging has accepted for this same change
    ending: Processed | Cleared | Withdrawn | None = None
    mark_was_rejected: bool = False  # Imaging rejected its mark, and no longer lists it
    reopened: Reopened | None = None  # set while a resend or a repair is under way
    setback: Setback | None = None
    attempted_by: str | None = None  # the run that made its last attempt
    tally: Tally = field(default_factory=Tally)
    would_end_as: Ending = Ending.SKIPPED  # if it were marked now
    wait_began: datetime | None = None  # when it was queued, or else listed; format 1 has neither
    last_accepted: datetime | None = None

    @property
    def is_securing(self) -> bool:
        if not (self.record and self.flag and self.flag.secures):
            return False
        return self.resolve(self.record.new_value) == YES

    def resolve(self, value: str | None) -> str | None:
        """Translates one of the record's values to Y or N, if its keyword is a flag."""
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
        """What the record asks for, whatever has been decided or sent.

        They come from the record alone, without the settings, so they have no custom query.
        """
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

    def past_effects(self) -> Iterator[PastEffect]:
        """Yields what the record has sent or left unsent, which older records must not undo."""
        for call in self.calls.entries:
            if call.reached or call.is_unanswered:
                is_accepted = bool(call.reached) and not call.is_in_doubt
                effect = self.effect_of(call.instruction)
                yield PastEffect(effect, is_accepted, call.is_unanswered, call.finished)
        if self.dismissed or (self.decision and self.decision.lacks_documents):
            for effect in self.intended_effects:
                if self.dismissed or self.has_no_documents_for(effect.key):
                    yield PastEffect(effect)

    def has_no_documents_for(self, key: Key) -> bool:
        """Whether the decision sends nothing by this key because Imaging counted no documents."""
        decision = self.decision
        return decision is not None and (
            decision.verdict is Verdict.NO_DOCUMENTS or key in decision.keys_without_documents
        )

    def unless_a_repeat(self, call: Instruction, ruling: Ruling | None) -> Ruling | None:
        """Turns the ruling into a skip if OnBase already has the call and a repeat could do harm.

        A repeat could do harm if a newer change stands in its way. So could the repeat of any key
        change, since another claim may have taken the old number by now.
        """
        if not self.calls[call].is_standing or (ruling and ruling.is_skip):
            return ruling
        return (
            Ruling(ReasonNotToSend.REPEAT, call)
            if ruling or self.effect_of(call).key_change
            else None
        )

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
        """Whether it is open with nothing left to send, so that it can be marked or closed."""
        is_known = self.decision or self.dismissed or self.is_repair or self.marks_have_no_effect
        return self.is_open and bool(is_known) and not self.calls.due

    @property
    def is_stopped_by_newer(self) -> bool:
        """Whether it failed because sending it could undo a newer change."""
        return bool(self.is_open and self.setback and self.setback.cause is RecordCause.NEWER_VALUE)

    @property
    def is_withdrawn_unsent(self) -> bool:
        """Whether Imaging withdrew it before it was sent, and no operator has dismissed it yet."""
        return isinstance(self.ending, Withdrawn) and self.ending.unsent and not self.dismissed

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """All the calls of the present decision or repair, whether or not they are still due."""
        if self.reopened and self.reopened.lost:
            return self.reopened.lost
        return self.decision.instructions if self.decision else ()

    @property
    def stray_calls(self) -> list[Instruction]:
        """The calls that went out and that the record no longer asks for, even settled ones."""
        return [call.instruction for call in self.calls.entries if call.stray]

    def _origin_of(self, call: Instruction) -> Origin:
        """A call that is done belongs to the record as it was then, and a due one as it is now."""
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
        self._infer_interruption(event)
        self._apply(event)
        # Imaging can clear a record that it never listed, which then opens and closes at once.
        if not was_open and (self.is_open or isinstance(event, Cleared)):
            self._open(event)
        if self.setback and self._has_overcome(self.setback):
            self.setback = None

    def _infer_interruption(self, event: AnyRecordEvent) -> None:
        """Format 1 has no Interrupted event. A later run's event shows that the attempt died."""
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
                has_ended = self.ending and not self.reopened
                if has_ended or not event.record.is_same_change(self.record):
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
            # A listing without flags is release 2's. That release only warned of a stray call,
            # so an upgrade must not turn its old ones into open problems.
            self._find_strays(is_history=event.flags is None)

    def _find_strays(self, *, is_history: bool) -> None:
        """After a correction, finds the calls that went out and are no longer asked for."""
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
        """Takes this version of the record, and forgets the decision and failure of the last.

        Format 1 has no Listed event, so any event that holds a record may be the first to do so. An
        event that stores no flags was made under the default ones.
        """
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
                if event.reason.is_about_order:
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
            # It was resent while Imaging still listed it, so it stays open for its mark.
            self.reopened = None
            return
        if isinstance(event, Processed):
            # A record whose marks were ignored gets here only once Imaging has stopped listing
            # it, so the count starts again.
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


# What cannot happen next. Each command asks before it records an event, and so does a replay.

_UNSEEN = "the journal has never seen it"


def _objection_to(event: AnyRecordEvent, state: RecordState) -> str | None:
    match event:
        case Attempted():
            is_due = state.calls[event.instruction].due
            return None if is_due else f"no decision calls for the attempt to {event.instruction}"
        case Sent(document_handle=int(handle)) if handle < 1:
            return f"{handle} is no document handle"
        case Sent() | Interrupted() | Failed(step=FailedStep.SEND):
            return _objection_to_outcome(event.instruction, state)
        case Processed() | Failed(step=FailedStep.MARK):
            return _objection_to_mark(state)
        case Skipped():
            return None if _may_skip(event, state) else "no decision calls for that to be skipped"
        case Dismissed():
            return _unless_open(state) or _objection_to_dismissal(state)
        case Withdrawn() | Overtaken():
            return _unless_open(state)
        case Acknowledged():
            return None if state.is_withdrawn_unsent else "it was not withdrawn unsent"
        case StrayReplaced() | StraysDismissed():
            return _objection_to_settling(event, state)
        case Reopened():
            return _objection_to_reopening(state, event.lost)
        case Closed():
            return None if state.reopened and state.is_settled else "no resend of it is complete"
        case Listed() | Decided() | Failed() | Held() | Cleared():
            return None  # Imaging may list or clear any id at any time
        case _:
            assert_never(event)


def _unless_open(state: RecordState) -> str | None:
    if state.is_open:
        return None
    return "it is already finished" if state.ending else _UNSEEN


def _objection_to_outcome(call: Instruction | None, state: RecordState) -> str | None:
    return None if call and state.calls[call].is_unanswered else f"there was no attempt to {call}"


def _objection_to_mark(state: RecordState) -> str | None:
    if state.reopened:
        return "a resend marks nothing"
    if not state.is_settled:
        return "it cannot be marked before OnBase has accepted all of its calls"
    return None


def _objection_to_dismissal(state: RecordState) -> str | None:
    if state.is_settled:
        return "it has nothing left to send, and the next run marks it"
    return None if state.failure else "it has not failed"


def _objection_to_settling(
    event: StrayReplaced | StraysDismissed, state: RecordState
) -> str | None:
    strays = state.calls.open_strays
    if isinstance(event, StraysDismissed):
        return None if strays else "it has no stray call"
    is_possible = event.instruction in strays and event.newer > event.record_id
    return None if is_possible else "no newer call can have replaced that one"


def _objection_to_reopening(state: RecordState, lost: Sequence[Instruction] = ()) -> str | None:
    """`lost` holds the calls of a repair, and is empty for a resend."""
    may_be_resent = not lost and (state.is_resend or state.is_stopped_by_newer)
    if state.is_open and not may_be_resent:
        return "it is not finished, so the keyword job still has it"
    if isinstance(state.ending, Cleared):
        return "Imaging cleared it, since its person does not exist"
    if state.is_withdrawn_unsent:
        return "Imaging withdrew it unsent"
    if any(not state.calls[call].reached for call in lost):
        return "it never made that call"
    return None if state.record else _UNSEEN


def _may_skip(event: Skipped, state: RecordState) -> bool:
    if event.reason.is_about_order:
        is_newer = event.newer is None or event.newer > event.record_id
        return is_newer and any(call.due for call in state.calls.to(event.key))
    if state.decision is None or not state.is_open:
        return False
    if event.reason is SkipReason.ALREADY_SENT:
        return any(call.accepted for call in state.calls.to(event.key))
    if event.reason is SkipReason.UPDATE_WITHOUT_DOCUMENTS:
        return event.key in state.decision.keys_without_documents
    return event.reason.value == state.decision.verdict.value
