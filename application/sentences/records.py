"""An Imaging record's events in plain words."""

from typing import assert_never

from application.wording import counted, sentence, utc
from domain.journal.history import FailedStep
from domain.keywords import events as record
from domain.keywords.decision import Decision, Verdict
from domain.keywords.events import SkipReason
from domain.keywords.records import Record

SKIPPED = {
    SkipReason.SAME_VALUE: "the prior and new values are the same",
    SkipReason.NO_DOCUMENTS: "there are no documents to update",
    SkipReason.UPDATE_WITHOUT_DOCUMENTS: "it has no documents",
    SkipReason.ALREADY_SENT: "OnBase accepted the same call in an earlier run",
    SkipReason.NEWER_VALUE: "a later record has already sent a newer value",
    SkipReason.NEWER_FOLLOWS: "a later record is about to send a newer value",
    SkipReason.REPEAT: "OnBase has accepted the same call before, and a repeat could do harm",
}


def describe_decision(decision: Decision) -> str:
    """Puts into words every part of a decision that `replay` compares."""
    parts = [
        f"{decision.verdict} ({', '.join(decision.rules)})",
        f"from {quoted(decision.prior_value)} to {quoted(decision.new_value)}",
        *map(str, decision.instructions),
        *(f"skip {key or 'an update'}: no documents" for key in decision.without_documents),
    ]
    return "; ".join(parts)


def describe(event: record.AnyRecordEvent) -> str:  # noqa: C901  (one case for each event)
    match event:
        case record.Listed(record=listed):
            queued = f" It was queued at {utc(listed.queued)}." if listed.queued else ""
            return f"Imaging listed it: {change(listed)}{queued}"
        case record.Decided():
            return _decided(event)
        case record.Skipped(newer=int(newer), reason=SkipReason.NEWER_FOLLOWS):
            return f"No call for {event.key}: record {newer} is being resent with a newer value."
        case record.Skipped(newer=int(newer)):
            return f"No call for {event.key}: record {newer} has already sent a newer value."
        case record.Skipped():
            return f"No call for {event.key or 'it'}: {SKIPPED[event.reason]}."
        case record.Attempted():
            again = " An earlier attempt may have arrived, so this may be a duplicate."
            return (
                f"Asking OnBase to {event.instruction}.{again if event.possible_duplicate else ''}"
            )
        case record.Sent(instruction=call, document_handle=handle):
            receipt = "" if handle is None else f", document handle {handle}"
            again = " An earlier try may have arrived too." if event.possible_duplicate else ""
            return f"OnBase accepted the {call.keyword} update for {call.key}{receipt}.{again}"
        case record.Interrupted(instruction=call):
            return (
                f"The run was interrupted during the call for {call.key}, so nobody knows whether "
                "OnBase received it."
            )
        case record.Failed(record=received) if received:
            return f"{change(received)} Could not be decided: {sentence(event.cause)}"
        case record.Failed(step=FailedStep.DECIDE):
            return f"Not sent: {sentence(event.cause)}"
        case record.Failed(instruction=call):
            what = f"call for {call.key}" if call else "mark"
            return f"The {what} failed ({event.delivery}): {sentence(event.cause)}"
        case record.Held():
            return f"{change(event.record)} Held, so as not to overtake record {event.behind}."
        case record.Overtaken():
            return f"Earlier record {event.by} may overwrite its value, so it will be sent again."
        case record.Dismissed():
            return f'{event.account} dismissed it, so the rest is never sent: "{event.reason}".'
        case record.Processed():
            return "Imaging marked it processed."
        case record.Cleared(record=cleared):
            what = f"{change(cleared)} " if cleared and cleared.keyword else ""
            return f"{what}Imaging cleared it, not processed: its person does not exist."
        case record.Withdrawn(unsent=True):
            return "It was not sent in full, and Imaging no longer lists it."
        case record.Withdrawn():
            return "It was unfinished, and Imaging no longer lists it."
        case record.Acknowledged():
            return f'{event.account} dismissed it, withdrawn unsent as it was: "{event.reason}".'
        case record.StrayReplaced(instruction=call):
            return (
                f"Record {event.newer} has since set {call.keyword} for {call.key}, which replaces "
                "the call that this record no longer asks for."
            )
        case record.StraysDismissed():
            return (
                f'{event.account} dismissed the calls that it no longer asks for: "{event.reason}".'
            )
        case record.Reopened(lost=lost):
            what = f"to repair {counted(len(lost), 'lost call')}" if lost else "to send it again"
            return f'{event.account} reopened it {what}: "{event.reason}".'
        case record.Closed():
            return "Nothing more is to be sent again, and nothing is marked."
        case _:
            assert_never(event)


def _decided(event: record.Decided) -> str:
    decision, received = event.decision, event.record
    words = [change(received)]
    if decision.new_value != received.new_value or decision.prior_value != received.prior_value:
        words.append(f"As a flag, that is {decision.prior_value} to {decision.new_value}.")
    if decision.verdict is not Verdict.SEND:
        words.append(f"Nothing to send: {decision.verdict}.")
    else:
        documents = (
            f"for {counted(received.total_documents, 'document')}"
            if event.settings.count_documents
            else "without counting documents"
        )
        words.append(f"To send: {counted(len(decision.instructions), 'call')} {documents}.")
    return " ".join(words)


def change(received: Record) -> str:
    if received.defect:  # its values cannot be trusted: a missing one is not an empty one
        return f"A malformed record about {received.keys.trigger or 'no key'}."
    return (
        f"{received.keyword or 'An unnamed keyword'} of {received.keys.trigger or 'no key'} "
        f"changed from {quoted(received.prior_value)} to {quoted(received.new_value)}."
    )


def quoted(value: str | None) -> str:
    return "nothing" if value is None else f'"{value}"'
