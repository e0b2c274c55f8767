"""When a lost call may be sent again (OPS-023)."""

from enum import StrEnum

from domain.keywords.instruction import Instruction
from domain.text import canonical

MOST_REPAIRS = 2

_SECURED_FLAGS = ("CLAIM SECURED FLAG", "POLICY SECURED FLAG")


class Bar(StrEnum):
    UNSECURES = "a repair never turns a secured flag to N"
    TRIED_TWICE = "it has been sent again twice"


def bar_to_repair(call: Instruction, repairs_so_far: int) -> Bar | None:
    """A Y that should be N may be a person's doing, and opening documents cannot be undone."""
    if canonical(call.keyword) in _SECURED_FLAGS and call.value != "Y":
        return Bar.UNSECURES
    return Bar.TRIED_TWICE if repairs_so_far >= MOST_REPAIRS else None
