"""One key's part of an event in plain words, with the other keys counted."""

from application.audit.one_key.parts import Part, Shortfall
from application.audit.one_key.withholding import WITHHELD
from application.audit.sentences import describe, records
from application.wording import counted
from domain.keywords import events as record
from domain.retention import events as batch
from domain.retention.holds import HoldEvent

_SHORTFALLS = {
    Shortfall.NO_CALL: "No call was made for this key.",
    Shortfall.NONE_ACCEPTED: "A call was tried for this key, and none was accepted.",
    Shortfall.IN_DOUBT: "A call was made for this key, and nobody knows if OnBase received it.",
}


def describe_part(part: Part) -> str:
    event, others = part.event, part.others
    claims, calls = counted(others, "other claim"), counted(others, "call")
    match event:
        case record.Processed() if part.shortfall:
            return f"Imaging marked the record processed. {_SHORTFALLS[part.shortfall]}"
        case HoldEvent() if event.number == WITHHELD:
            return f"{describe(event)} It is written otherwise there, but covers this number."
        case _ if not others:
            return describe(event)
        case record.Decided() if not event.decision.instructions:
            change = records.change(event.record)
            return f"{change} To send: no call for this key, and {calls} for other keys."
        case record.Decided():
            return f"{describe(event)} Also {calls} for other keys."
        case record.Reopened():
            whose = f"{len(event.lost):,} for this key, and {others:,} for others"
            return f'{event.account} reopened it to repair lost calls ({whose}): "{event.reason}".'
        case record.Listed() | record.Cleared():
            return f"{describe(event)} It names {counted(others, 'other key')}."
        case batch.Planned():
            return f"{describe(event)} Its batch has {claims}."
        case batch.Attempted():
            return f"Asking OnBase to archive a retention request for this claim and {claims}."
        case batch.Marked():
            which = f"this claim and {claims}" if event.ids else f"{claims}, but not this one,"
            return f"Imaging marked {which} as user {event.audit_user}."
    return describe(event)


def no_such_key(key: str) -> str:
    return (
        f'The search for "{key.strip()}" is exact, apart from letter case: part of a number finds '
        "nothing, and leading zeros count. A claim that is due for retention enters the journal "
        "with its batch, so one that a run listed and never reached is not found."
    )
