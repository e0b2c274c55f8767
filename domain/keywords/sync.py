"""The life of one Imaging record."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from domain import rules
from domain.errors import RuleError
from domain.journal.history import Delivery, Event, Step, Subject, stream_id
from domain.keys import Key
from domain.keywords.conflicts import is_same_target, may_overwrite
from domain.keywords.decision import RULES_VERSION, Decision, Policy, Verdict, decide
from domain.keywords.events import (
    Attempted,
    Cleared,
    Decided,
    Dismissed,
    Failed,
    Held,
    Overtaken,
    Processed,
    Sent,
    Skipped,
    SkipReason,
    Withdrawn,
)
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record


class KeywordSync(Subject):
    """A record is decided, each of its calls is attempted and sent, and it is marked processed.

    A failure leaves it open. The next run decides it afresh and sends what OnBase has not
    accepted yet, unless an operator dismisses it first. It can also end unprocessed: cleared or
    withdrawn by Imaging. Listed again after any ending, it starts over.
    """

    def __init__(self, record_id: int) -> None:
        super().__init__()
        self.record_id = record_id
        self.record: Record | None = None
        self.decision: Decision | None = None
        self.unsent: list[Instruction] = []
        self.sent: list[Instruction] = []  # since it was last processed
        self.in_doubt: list[Instruction] = []
        self.failure: Failed | None = None
        self.held_behind: int | None = None
        self.dismissed = False
        self.was_corrected = False  # it changed in Imaging while it was open
        self.ending: str | None = None

    @staticmethod
    def create_id(record_id: int) -> UUID:
        return stream_id("record", record_id)

    @property
    def is_settled(self) -> bool:
        """Nothing is left to send, so only the mark is owed."""
        return self.dismissed or (self.decision is not None and not self.unsent)

    def needs_only_mark(self, listed: Record) -> bool:
        return self.is_settled and listed.is_same_change(self.record)

    def is_dismissed_as(self, listed: Record) -> bool:
        """A record corrected since its dismissal is not the one that was given up."""
        return self.dismissed and listed.is_same_change(self.record)

    # Commands

    def decide(self, run: str, record: Record, policy: Policy) -> Decision:
        """Records the decision; or records why there can be none, and raises that RuleError."""
        inputs: dict[str, Any] = {"record": record, "policy": policy.narrowed_to(record)}
        try:
            decision = decide(**inputs)
        except RuleError as error:
            self._fail(run, Step.DECIDE, str(error), Delivery.NOT_DELIVERED, error.rule, **inputs)
            raise
        self._note(Decided, run, rules_version=RULES_VERSION, decision=decision, **inputs)

        if decision.verdict is not Verdict.SEND:
            self._skip(run, SkipReason(decision.verdict), decision.rules[0])
        for key in decision.without_documents:
            self._skip(run, SkipReason.UPDATE_WITHOUT_DOCUMENTS, rules.DOCUMENT_COUNT, key)
        for instruction in self.needless_calls():
            self._skip(run, SkipReason.ALREADY_SENT, rules.NO_REPEAT, instruction.key)
        return decision

    def yield_to(self, run: str, newer: Sequence[Sent]) -> None:
        """Keeps a corrected record from overwriting the calls that went ahead while it was stuck.

        A call that a newer one has replaced is skipped. If one may only overlap with a newer
        one, this records that and raises RuleError.
        """
        for call in dict.fromkeys(self.unsent):
            rivals = [sent for sent in newer if may_overwrite(call, sent.instruction)]
            if any(is_same_target(call, sent.instruction) for sent in rivals):
                self._skip(run, SkipReason.NEWER_VALUE, rules.CHANGED_QUEUE, call.key)
            elif rivals:
                cause = (
                    f"as corrected, it could overwrite the newer {call.keyword} that record "
                    f"{rivals[-1].record_id} sent for {rivals[-1].instruction.key}"
                )
                self._fail(run, Step.DECIDE, cause, Delivery.NOT_DELIVERED, rules.CHANGED_QUEUE)
                raise RuleError(cause, rules.CHANGED_QUEUE)

    def needless_calls(self) -> list[Instruction]:
        """The instructions of the present decision that are not left to send."""
        return _less(self.decision.instructions, self.unsent) if self.decision else []

    def attempt(self, run: str, instruction: Instruction) -> None:
        duplicate = instruction in self.in_doubt
        self._note(Attempted, run, instruction=instruction, possible_duplicate=duplicate)

    def confirm_sent(self, run: str, instruction: Instruction, handle: int | None) -> None:
        self._note(Sent, run, instruction=instruction, document_handle=handle)

    def fail_call(self, run: str, instruction: Instruction, cause: str, delivery: Delivery) -> None:
        self._fail(run, Step.SEND, cause, delivery, rules.AT_LEAST_ONCE, instruction=instruction)

    def fail_mark(self, run: str, cause: str, delivery: Delivery) -> None:
        self._fail(run, Step.MARK, cause, delivery, rules.MARK_RECORD)

    def hold(self, run: str, record: Record, behind: int) -> None:
        if behind != self.held_behind or not record.is_same_change(self.record):
            self._note(Held, run, record=record, behind=behind)

    def give_way(self, run: str, earlier_record: int) -> None:
        self._note(Overtaken, run, by=earlier_record)

    def dismiss(self, run: str, account: str, reason: str) -> None:
        self._note(Dismissed, run, account=account, reason=reason)

    def confirm_marked(self, run: str) -> None:
        self._note(Processed, run)

    def clear(self, run: str, keys: tuple[Key, ...]) -> None:
        self._note(Cleared, run, keys=keys)

    def withdraw(self, run: str) -> None:
        self._note(Withdrawn, run)

    def _skip(self, run: str, reason: SkipReason, rule: str, key: Key | None = None) -> None:
        self._note(Skipped, run, reason=reason, rule=rule, key=key)

    def _fail(
        self, run: str, step: Step, cause: str, delivery: Delivery, rule: str, **subject: Any
    ) -> None:
        self._note(Failed, run, step=step, cause=cause, delivery=delivery, rule=rule, **subject)

    def _note(self, event_class: type[Event], run: str, **fields: Any) -> None:
        self._record(event_class, run, record_id=self.record_id, **fields)

    # History

    def objection(self, event: Event) -> str | None:
        match event:
            case Attempted() if event.instruction not in self.unsent:
                return f"no decision calls for the attempt to {event.instruction}"
            case Sent() | Failed(step=Step.SEND) if event.instruction not in self.in_doubt:
                return f"there was no attempt to {event.instruction}"
            case Processed() | Failed(step=Step.MARK) if not self.is_settled:
                return "it cannot be marked before OnBase has accepted all of its calls"
            case Sent(document_handle=int(handle)) if handle < 1:
                return f"{handle} is no document handle"
            case Skipped() if not self._may_skip(event):
                return "no decision calls for that to be skipped"
            case Dismissed() | Withdrawn() | Overtaken() if self.open_since is None:
                return "it is already finished" if self.ending else "the journal has never seen it"
            case Dismissed() if self.is_settled:
                return "it has nothing left to send, and the next run marks it"
            case Dismissed() if self.failure is None:
                return "it has not failed"
        return None

    def _may_skip(self, event: Skipped) -> bool:
        if self.decision is None:
            return False
        match event.reason:
            case SkipReason.UPDATE_WITHOUT_DOCUMENTS:
                return event.key in self.decision.without_documents
            case SkipReason.ALREADY_SENT:
                return any(call.key == event.key for call in self.sent)
            case SkipReason.NEWER_VALUE:
                return self.was_corrected
        return event.reason.value == self.decision.verdict.value

    def evolve(self, event: Event) -> None:
        match event:
            case Decided():
                self._start_over(event.record)
                self.decision = event.decision
                self.unsent = _less(event.decision.instructions, self.sent)
            case Skipped(reason=SkipReason.NEWER_VALUE):
                self.unsent = [call for call in self.unsent if call.key != event.key]
            case Attempted(instruction=call):
                self.in_doubt.append(call)
                # Should the record change back, the value that this call replaces is due again.
                self.sent = [sent for sent in self.sent if sent.value == call.value]
            case Sent(instruction=call):
                self.in_doubt = [doubt for doubt in self.in_doubt if doubt != call]
                self.unsent = _less(self.unsent, [call])
                self.sent.append(call)
            case Failed():
                if event.record:
                    self._start_over(event.record)
                if event.instruction and event.delivery is not Delivery.IN_DOUBT:
                    self.in_doubt = _less(self.in_doubt, [event.instruction])
                self.failure = event
            case Held():
                if not event.record.is_same_change(self.record):
                    self._start_over(event.record)
                self.held_behind = event.behind
            case Overtaken():
                self.decision, self.unsent, self.sent = None, [], []
            case Dismissed():
                self.dismissed, self.unsent = True, []
            case Processed() | Cleared() | Withdrawn():
                self._end(event)

    def _end(self, event: Processed | Cleared | Withdrawn) -> None:
        ending = event.name.lower() + (" after a dismissal" if self.dismissed else "")
        self._start_over(None)
        self.ending = ending
        if isinstance(event, Processed):
            self.sent, self.in_doubt = [], []

    def _start_over(self, record: Record | None) -> None:
        if record is None:
            self.was_corrected = False
        elif self.record and not record.is_same_change(self.record):
            self.was_corrected = True
        self.record, self.decision, self.unsent = record, None, []
        self.failure = self.held_behind = self.ending = None
        self.dismissed = False


def _less(instructions: Iterable[Instruction], removed: list[Instruction]) -> list[Instruction]:
    """Removes each one once: a record that lists an update twice is sent twice."""
    remaining = list(instructions)
    for instruction in removed:
        if instruction in remaining:
            remaining.remove(instruction)
    return remaining
