"""Read-back's events in plain words."""

from typing import assert_never

from application.readings import finding_in_words
from domain.keywords.readback import events


def describe(event: events.AnyReadBackEvent) -> str:
    call = event.instruction
    if isinstance(event, events.AnyFinding):
        return finding_in_words(event)
    match event:
        case events.Postponed() if event.behind == event.record_id:
            return f"The call for {call.key} is not read, since Imaging has corrected the record."
        case events.Postponed():
            return (
                f"The call for {call.key} is not read until record {event.behind}'s change of that "
                "key is confirmed or waived."
            )
        case events.SentAgain():
            return f"OnBase has accepted the call for {call.key} again. It is yet to be read back."
        case events.Replaced():
            return (
                f"The call for {call.key} no longer matters: record {event.by} has sent "
                f"a newer {call.keyword}."
            )
        case events.Corrected():
            return (
                f"The call for {call.key} is never confirmed or repaired, since Imaging corrected "
                "the record, which no longer asks for it."
            )
        case events.Waived():
            return f'{event.account} waived the call to {call}: "{event.reason}".'
        case _:
            assert_never(event)
