"""The life of one Imaging record."""

from collections.abc import Iterable, Sequence
from typing import Any, NoReturn
from uuid import UUID

from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Event, FailedStep, JournaledAggregate, stream_id
from domain.journal.standing import Tally, Trouble, Wait
from domain.keys import Key
from domain.keywords import events
from domain.keywords.decision import RULES_VERSION, Decision, DecisionSettings, Verdict, decide
from domain.keywords.events import AnyRecordEvent, SkipReason
from domain.keywords.flags import Flags, flags_for
from domain.keywords.instruction import Instruction
from domain.keywords.objections import objection_to, objection_to_reopening
from domain.keywords.ordering import ReasonNotToSend, Ruling
from domain.keywords.records import Record
from domain.keywords.state import MOST_MARKS, RecordState, RecordStatus

MARKS_HAD_NO_EFFECT = (
    f"Imaging still lists it, unchanged, after accepting {MOST_MARKS} marks in a row"
)

_SKIPPED_AS = {
    ReasonNotToSend.REPLACED: SkipReason.NEWER_VALUE,
    ReasonNotToSend.TO_BE_REPLACED: SkipReason.NEWER_FOLLOWS,
    ReasonNotToSend.REPEAT: SkipReason.REPEAT,
}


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
        return self.state.status

    @property
    def is_open(self) -> bool:
        return self.state.is_open

    @property
    def trouble(self) -> Trouble | None:
        return self.state.trouble

    @property
    def tally(self) -> Tally:
        return self.state.tally

    @property
    def wait(self) -> Wait | None:
        return self.state.wait

    @property
    def unsent(self) -> list[Instruction]:
        return self.state.calls.split(self.state.instructions)[0]

    # What Imaging does

    def note_listed(self, run: str, record: Record, flags: Flags | None = None) -> None:
        """Another change waits until an operator has spoken of one that was withdrawn unsent."""
        state, is_same = self.state, record.is_same_change(self.state.record)
        if (state.ending or not is_same) and (is_same or not state.is_withdrawn_unsent):
            self._note(events.Listed, run, record=record, flags=flags_for(record.keyword, flags))

    def clear(self, run: str, record: Record, flags: Flags | None = None) -> None:
        own_flags = flags_for(record.keyword, flags)
        self._note(events.Cleared, run, keys=record.all_keys(), record=record, flags=own_flags)

    def withdraw(self, run: str) -> None:
        self._note(events.Withdrawn, run, unsent=not self.state.is_settled)

    # Deciding

    def decide(self, run: str, record: Record, settings: DecisionSettings) -> Decision:
        """Records the decision; or records why there can be none, and raises that RuleError.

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
        self._note(events.Decided, run, rules_version=RULES_VERSION, decision=decision, **inputs)

        if decision.verdict is not Verdict.SEND:
            self._skip(run, SkipReason(decision.verdict), decision.rules[0])
        for key in decision.without_documents:
            self._skip(run, SkipReason.UPDATE_WITHOUT_DOCUMENTS, rules.DOCUMENT_COUNT, key)
        for accepted in state.calls.split(decision.instructions)[1]:
            self._skip(run, SkipReason.ALREADY_SENT, rules.NO_REPEAT, accepted.key)
        return decision

    def keep_order(self, run: str, rulings: Sequence[Ruling]) -> None:
        """Skips the calls that need not go; or records why one cannot, and raises that."""
        for ruling in rulings:
            if not ruling.is_skip:
                self.fail_order(run, ruling.cause)
        for key, ruling in {ruling.call.key: ruling for ruling in rulings}.items():
            newer = ruling.newer.record_id if ruling.newer else None
            self._skip(run, _SKIPPED_AS[ruling.obstacle], rules.NEWEST_WINS, key, newer)

    def fail_order(self, run: str, cause: str) -> NoReturn:
        self._fail_once(run, FailedStep.DECIDE, cause, rules.NEWEST_WINS)
        raise RuleError(cause, rules.NEWEST_WINS)

    def hold(self, run: str, record: Record, behind: int) -> None:
        if behind != self.state.held_behind:
            self._note(events.Held, run, record=record, behind=behind)

    # Sending

    def attempt(self, run: str, call: Instruction) -> None:
        is_in_doubt = self.state.calls[call].is_in_doubt
        self._note(events.Attempted, run, instruction=call, possible_duplicate=is_in_doubt)

    def confirm_sent(
        self, run: str, call: Instruction, handle: int | None, *, possible_duplicate: bool = False
    ) -> None:
        outcome = {"document_handle": handle, "possible_duplicate": possible_duplicate}
        self._note(events.Sent, run, instruction=call, **outcome)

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
        """For the next holder of the lock, to whom an attempt with no outcome means a kill."""
        for call in self.state.calls.entries:
            if call.is_unanswered:
                self._note(events.Interrupted, run, instruction=call.instruction)

    def note_stray_replaced(self, run: str, call: Instruction, newer: int) -> None:
        self._note(events.StrayReplaced, run, instruction=call, newer=newer)

    # Marking

    def confirm_marked(self, run: str) -> None:
        self._note(events.Processed, run)

    def fail_mark(self, run: str, cause: str, delivery: Delivery) -> None:
        self._fail(run, FailedStep.MARK, cause, delivery, rules.MARK_RECORD)

    def fail_for_returning(self, run: str) -> None:
        self._fail_once(
            run, FailedStep.MARK, MARKS_HAD_NO_EFFECT, rules.CHANGED_QUEUE, Delivery.REFUSED
        )

    # What an operator does

    def dismiss(self, run: str, account: str, reason: str) -> None:
        """Settles the problem that `trouble` shows, and no other that may lie behind it."""
        kind: type[Event] = events.Dismissed
        if self.state.calls.open_strays:
            kind = events.StraysDismissed
        elif self.state.is_withdrawn_unsent and not self.state.reopened:
            kind = events.Acknowledged
        self._note(kind, run, account=account, reason=reason)

    def why_not_reopen(self, lost: Sequence[Instruction] = ()) -> str | None:
        return objection_to_reopening(self.state, lost)

    def reopen(self, run: str, account: str, reason: str, lost: Iterable[Instruction] = ()) -> None:
        self._note(events.Reopened, run, account=account, reason=reason, lost=tuple(lost))

    def close(self, run: str) -> None:
        self._note(events.Closed, run)

    # History

    def objection(self, event: AnyRecordEvent) -> str | None:
        return objection_to(event, self.state)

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
        self._note(events.Skipped, run, reason=reason, rule=rule, key=key, newer=newer)

    def _fail_once(
        self,
        run: str,
        step: FailedStep,
        cause: str,
        rule: str,
        delivery: Delivery = Delivery.NOT_DELIVERED,
        **inputs: Any,
    ) -> None:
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
        self._note(
            events.Failed, run, step=step, cause=cause, delivery=delivery, rule=rule, **about
        )

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, record_id=self.record_id, **fields)
