"""A read-back's findings in plain words."""

from typing import assert_never

from application.wording import counted, sentence
from domain.keywords.readback import events
from domain.keywords.readback.finding import Doubt
from domain.keywords.readback.reading import Seen

_MOST_NAMED = 10  # the event holds them all
_DOUBTS = {
    Doubt.MASKED: "OnBase masks that keyword",
    Doubt.TOO_MANY: "the query finds more documents than readback.max_documents",
    Doubt.NO_DOCUMENT: "the read-back account sees no document for that key",
    Doubt.SPELLING: "the spelling of the date or number leaves it open",
    Doubt.SHORTENED: "OnBase seems to have cut or rounded the value",
    Doubt.MERGED: "the documents found may be others that share the key",
}


def describe(event: events.AnyReadBackEvent) -> str:
    call = event.instruction
    expected = f"{call.keyword} of {call.key} should be {_values(call.value)}"
    match event:
        case events.Confirmed():
            return f"OnBase applied the call: {expected}. {_seen(event)}"
        case events.Lost() if (record_id := event.known.lost_key_change) is not None:
            return (
                f"The call missed documents, since OnBase lost record {record_id}'s change to "
                f"their key: {expected}."
            )
        case events.Lost():
            return f"OnBase lost the call: {expected}. {_seen(event)}"
        case events.Doubled():
            return f"OnBase holds several values: {expected} alone. {_seen(event)}"
        case events.Changed():
            return f"Someone else changed the value: {expected}. {_seen(event)}"
        case events.Unknown():
            return f"{expected}, but {sentence(_doubt(event))} {_seen(event)}".rstrip()
        case events.Replaced():
            return (
                f"The lost call for {call.key} no longer matters: record {event.by} has sent "
                f"a newer {call.keyword}."
            )
        case events.Waived():
            return f'{event.account} waived the lost call to {call}: "{event.reason}".'
        case _:
            assert_never(event)


def _doubt(event: events.Unknown) -> str:
    if event.doubt is Doubt.NEWER_RECORD:
        return f"the newer record {event.known.newer_record} may bear on the same documents"
    return event.reading.refusal or _DOUBTS[event.doubt]


def _seen(event: events.Found) -> str:
    reading, counted_by_imaging = event.reading, event.instruction.document_count or 0
    if not reading.seen:
        return ""
    shown = "; ".join(map(_on_documents, reading.seen[:_MOST_NAMED]))
    more = "; and other values" if len(reading.seen) > _MOST_NAMED else ""
    is_short = len(reading.documents) < counted_by_imaging
    count = f" Imaging counted {counted(counted_by_imaging, 'document')}." if is_short else ""
    return f"{_query(event)} shows {shown}{more}.{count}"


def _query(event: events.Found) -> str:
    change = event.known.renumbering
    if change is None:
        return "The query"
    if change.is_own:
        return f"The old key finds nothing, and the query for {change.key}"
    return f"Record {change.record_id} has since changed a key. The query for {change.key}"


def _on_documents(seen: Seen) -> str:
    named, rest = seen.documents[:_MOST_NAMED], len(seen.documents) - _MOST_NAMED
    noun = "document" if len(named) == 1 else "documents"
    more = f" and {rest:,} more" if rest > 0 else ""
    return f"{_values(*seen.values)} on {noun} {', '.join(named)}{more}"


def _values(*values: str | None) -> str:
    return " and ".join(f'"{value}"' for value in values if value is not None) or "nothing"
