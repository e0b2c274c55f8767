"""An Imaging record's events in plain words."""

from typing import assert_never

from application.wording import counted, sentence
from domain.journal.history import Step
from domain.keywords import events as record
from domain.keywords.decision import Decision, Verdict
from domain.keywords.events import SkipReason
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync

_SKIPPED = {
    SkipReason.SAME_VALUE: "the prior and new values are the same",
    SkipReason.NO_DOCUMENTS: "there are no documents to update",
    SkipReason.UPDATE_WITHOUT_DOCUMENTS: "it has no documents",
    SkipReason.ALREADY_SENT: "OnBase accepted the same call in an earlier run",
    SkipReason.NEWER_VALUE: "a later record has already sent a newer value",
}


def describe_decision(decision: Decision) -> str:
    """All that a replay compares."""
    parts = [
        f"{decision.verdict} ({', '.join(decision.rules)})",
        f"from {_quoted(decision.prior_value)} to {_quoted(decision.new_value)}",
        *map(str, decision.instructions),
        *(f"skip {key or 'an update'}: no documents" for key in decision.without_documents),
    ]
    return "; ".join(parts)


def standing(subject: KeywordSync) -> str:
    match subject:
        case KeywordSync(ending=str(ending)):
            return ending
        case KeywordSync(dismissed=True):
            return "open: dismissed, not yet marked"
        case KeywordSync(held_behind=int(behind)):
            return f"open: held behind record {behind}"
        case KeywordSync(failure=failure) if failure:
            return f"open: failed ({failure.cause})"
        case KeywordSync(is_settled=True):
            return "open: nothing left to send, not yet marked"
        case KeywordSync(decision=None):
            return "open: to be decided again"
        case KeywordSync():
            return f"open: {counted(len(subject.unsent), 'call')} not yet accepted"
    raise TypeError(subject)


def describe(event: record.AnyRecordEvent) -> str:
    match event:
        case record.Decided():
            return _decided(event)
        case record.Skipped():
            return f"No call for {event.key or 'it'}: {_SKIPPED[event.reason]}."
        case record.Attempted():
            again = " An earlier attempt may have arrived, so this may be a duplicate."
            return (
                f"Asking OnBase to {event.instruction}.{again if event.possible_duplicate else ''}"
            )
        case record.Sent(instruction=call, document_handle=handle):
            receipt = "" if handle is None else f", document handle {handle}"
            return f"OnBase accepted the {call.keyword} update for {call.key}{receipt}."
        case record.Failed(record=received) if received:
            return f"{_change(received)} Could not be decided: {sentence(event.cause)}"
        case record.Failed(step=Step.DECIDE):
            return f"Not sent: {sentence(event.cause)}"
        case record.Failed(instruction=call):
            what = f"call for {call.key}" if call else "mark"
            return f"The {what} failed ({event.delivery}): {sentence(event.cause)}"
        case record.Held():
            return f"{_change(event.record)} Held, so as not to overtake record {event.behind}."
        case record.Overtaken():
            return f"Earlier record {event.by} may overwrite its value, so it will be sent again."
        case record.Dismissed():
            return f'{event.account} dismissed it, so the rest is never sent: "{event.reason}".'
        case record.Processed():
            return "Imaging marked it processed."
        case record.Cleared():
            return "Imaging cleared it, not processed: its person does not exist."
        case record.Withdrawn():
            return "It was unfinished, and Imaging no longer lists it."
        case _:
            assert_never(event)


def _decided(event: record.Decided) -> str:
    decision, received = event.decision, event.record
    words = [_change(received)]
    if decision.new_value != received.new_value or decision.prior_value != received.prior_value:
        words.append(f"As a flag, that is {decision.prior_value} to {decision.new_value}.")
    if decision.verdict is not Verdict.SEND:
        words.append(f"Nothing to send: {decision.verdict}.")
    else:
        documents = (
            f"for {counted(received.total_documents, 'document')}"
            if event.policy.count_documents
            else "without counting documents"
        )
        words.append(f"To send: {counted(len(decision.instructions), 'call')} {documents}.")
    return " ".join(words)


def _change(received: Record) -> str:
    if received.defect:  # its values cannot be trusted: a missing one is not an empty one
        return f"A malformed record about {received.keys.trigger or 'no key'}."
    return (
        f"{received.keyword or 'An unnamed keyword'} of {received.keys.trigger or 'no key'} "
        f"changed from {_quoted(received.prior_value)} to {_quoted(received.new_value)}."
    )


def _quoted(value: str | None) -> str:
    return "nothing" if value is None else f'"{value}"'
