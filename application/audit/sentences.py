"""Each event, and the state of each record and batch, in plain words."""

from application.wording import counted, sentence
from domain.journal.history import Event, Step, Subject
from domain.journal.run import Finished, Run, Started
from domain.journal.seal import Sealed
from domain.keywords import events as record
from domain.keywords.decision import Decision, Verdict
from domain.keywords.events import SkipReason
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync
from domain.retention import events as batch
from domain.retention.batch import RetentionBatch

_SKIPPED = {
    SkipReason.SAME_VALUE: "the prior and new values are the same",
    SkipReason.NO_DOCUMENTS: "there are no documents to update",
    SkipReason.UPDATE_WITHOUT_DOCUMENTS: "it has no documents",
    SkipReason.ALREADY_SENT: "OnBase accepted the same call in an earlier run",
    SkipReason.NEWER_VALUE: "a later record has already sent a newer value",
}


def describe(event: Event) -> str:
    match event:
        case record.RecordEvent():
            return _of_record(event)
        case batch.BatchEvent():
            return _of_batch(event)
        case Started(identity=who):
            return f"{who.account} started {event.job} on {who.host} (release {who.version})."
        case Finished():
            counts = ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(event.counts.items()))
            ending = f"The run ended with exit code {event.exit_code}: {counts or 'nothing done'}."
            return f"{ending} Error: {event.error}" if event.error else ending
        case Sealed():
            return f"Seal {event.originator_version}: {event.digest}"
    raise TypeError(event)


def describe_decision(decision: Decision) -> str:
    """All that a replay compares."""
    parts = [
        f"{decision.verdict} ({', '.join(decision.rules)})",
        f"from {_quoted(decision.prior_value)} to {_quoted(decision.new_value)}",
        *map(str, decision.instructions),
        *(f"skip {key or 'an update'}: no documents" for key in decision.without_documents),
    ]
    return "; ".join(parts)


def standing(subject: Subject) -> str:
    match subject:
        case Run(finished=None):
            return "not finished: still running, or interrupted"
        case Run(finished=Finished(exit_code=exit_code)):
            return f"finished with exit code {exit_code}"
        case RetentionBatch():
            return str(subject.state)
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


def _of_record(event: record.RecordEvent) -> str:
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
    return "It was unfinished, and Imaging no longer lists it."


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


def _of_batch(event: batch.BatchEvent) -> str:
    match event:
        case batch.Planned():
            claims = ", ".join(
                f"{c.number} (id {c.id}, closed {c.close_date})" for c in event.claims
            )
            return f"{counted(len(event.claims), 'claim')} due on {event.day}: {claims}."
        case batch.Attempted():
            claims = counted(len(event.claim_numbers), "claim")
            return f"Asking OnBase to archive a retention request for {claims}."
        case batch.Archived():
            return f"OnBase archived the retention request as document {event.document_id}."
        case batch.Failed(step=Step.DECIDE):
            return f"Could not be sent: {sentence(event.cause)}"
        case batch.Failed():
            what = "mark" if event.step is Step.MARK else "archive"
            return f"The {what} failed ({event.delivery}): {sentence(event.cause)}"
        case batch.Resolved(document_id=found):
            outcome = "not archived" if found is None else f"archived, document {found}"
            return f'{event.account} resolved it as {outcome}: "{event.reason}".'
        case batch.Marked():
            return f"Imaging marked {counted(len(event.ids), 'claim')} as user {event.audit_user}."
        case batch.Withdrawn():
            return "Archived but left unmarked: Imaging rejects the mark, and lists none of it."
    return "Never archived: a later run took over its claims."
