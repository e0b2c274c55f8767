"""A legal hold's events in plain words."""

from typing import assert_never

from domain.retention import holds


def describe(event: holds.AnyHoldEvent) -> str:
    match event:
        case holds.Placed():
            return f'{event.account} placed it under a legal hold: "{event.reason}".'
        case holds.Lifted(matter=str() as matter):
            return f'{event.account} lifted its legal hold for "{matter}": "{event.reason}".'
        case holds.LatenessAcknowledged(deletion=deletion):
            return (
                f"{event.account} acknowledged that the hold came too late for claim "
                f'{deletion.claim} of batch {deletion.batch}: "{event.reason}".'
            )
        case holds.Lifted():
            return f'{event.account} lifted its legal hold: "{event.reason}".'
        case holds.Excluded():
            return (
                f"Due on {event.day} as retention id {event.retention_id}, but left out: "
                "it is under a legal hold."
            )
        case _:
            assert_never(event)
