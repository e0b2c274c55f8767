"""When a lost call may be sent again (OPS-023)."""

from collections.abc import Iterable
from enum import StrEnum

from domain.journal.history import Event
from domain.keywords.events import Closed, Dismissed, Reopened
from domain.keywords.instruction import Instruction
from domain.keywords.readback.finding import Known
from domain.text import canonical

MOST_REPAIRS = 2

_SECURED_FLAGS = ("CLAIM SECURED FLAG", "POLICY SECURED FLAG")


class Bar(StrEnum):
    UNSECURES = "a repair never turns a secured flag to N"
    KEY_IS_LOST = "the change that gives the documents its key must be mended first"
    RENUMBERED = "a repair could reach other documents, since a key has changed"
    TRIED_TWICE = "it has been sent again twice"
    DISMISSED = "an operator dismissed its repair"


def bar_to_repair(call: Instruction, known: Known, since_lost: Iterable[Event]) -> Bar | None:
    """`since_lost` is the record's history after the call that was first found lost."""
    if known.lost_key_change is not None:
        return Bar.KEY_IS_LOST
    if known.renumbering:
        return Bar.RENUMBERED
    # A Y that should be N may be a person's doing, and opening documents cannot be undone.
    if canonical(call.keyword) in _SECURED_FLAGS and call.value != "Y":
        return Bar.UNSECURES
    repairs, is_in_repair = 0, False
    for event in since_lost:
        if isinstance(event, Reopened | Closed):
            is_in_repair = isinstance(event, Reopened) and call in event.lost
            repairs += is_in_repair
        elif isinstance(event, Dismissed) and is_in_repair:
            return Bar.DISMISSED
    return Bar.TRIED_TWICE if repairs >= MOST_REPAIRS else None
