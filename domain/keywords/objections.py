"""What cannot happen next to an Imaging record. Commands ask, and so does a replay."""

from collections.abc import Sequence
from typing import assert_never

from domain.journal.history import FailedStep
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
from domain.keywords.instruction import Instruction
from domain.keywords.state import RecordState

_UNSEEN = "the journal has never seen it"


def objection_to(event: AnyRecordEvent, state: RecordState) -> str | None:
    match event:
        case Attempted():
            is_due = state.calls[event.instruction].due
            return None if is_due else f"no decision calls for the attempt to {event.instruction}"
        case Sent(document_handle=int(handle)) if handle < 1:
            return f"{handle} is no document handle"
        case Sent() | Interrupted() | Failed(step=FailedStep.SEND):
            return _to_outcome(event.instruction, state)
        case Processed() | Failed(step=FailedStep.MARK):
            return _to_mark(state)
        case Skipped():
            return None if _may_skip(event, state) else "no decision calls for that to be skipped"
        case Dismissed():
            return _unless_open(state) or _to_dismissal(state)
        case Withdrawn() | Overtaken():
            return _unless_open(state)
        case Acknowledged():
            return None if state.is_withdrawn_unsent else "it was not withdrawn unsent"
        case StrayReplaced() | StraysDismissed():
            return _to_settling(event, state)
        case Reopened():
            return objection_to_reopening(state, event.lost)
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


def _to_outcome(call: Instruction | None, state: RecordState) -> str | None:
    return None if call and state.calls[call].is_unanswered else f"there was no attempt to {call}"


def _to_mark(state: RecordState) -> str | None:
    if state.reopened:
        return "a resend marks nothing"
    return (
        None
        if state.is_settled
        else "it cannot be marked before OnBase has accepted all of its calls"
    )


def _to_dismissal(state: RecordState) -> str | None:
    if state.is_settled:
        return "it has nothing left to send, and the next run marks it"
    return None if state.failure else "it has not failed"


def _to_settling(event: StrayReplaced | StraysDismissed, state: RecordState) -> str | None:
    strays = state.calls.open_strays
    if isinstance(event, StraysDismissed):
        return None if strays else "it has no stray call"
    is_possible = event.instruction in strays and event.newer > event.record_id
    return None if is_possible else "no newer call can have replaced that one"


def objection_to_reopening(state: RecordState, lost: Sequence[Instruction] = ()) -> str | None:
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
    if event.reason.is_for_order:
        is_newer = event.newer is None or event.newer > event.record_id
        return is_newer and any(call.due for call in state.calls.to(event.key))
    if state.decision is None or not state.is_open:
        return False
    if event.reason is SkipReason.ALREADY_SENT:
        return any(call.accepted for call in state.calls.to(event.key))
    if event.reason is SkipReason.UPDATE_WITHOUT_DOCUMENTS:
        return event.key in state.decision.keys_without_documents
    return event.reason.value == state.decision.verdict.value
