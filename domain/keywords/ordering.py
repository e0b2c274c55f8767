"""Whether an older call may still go, after newer ones have (OPS-013).

The rule uses record ids and journal positions, never clocks. It counts every newer call that OnBase
accepted or may have, whatever became of that record since.
"""

from dataclasses import dataclass
from enum import Enum, auto

from domain.keywords.instruction import Instruction
from domain.keywords.relation import Effect, Relation

AFTER_A_PURGE = (
    "its id is no higher than that of a purged record, so it could overwrite a newer value that "
    "the journal no longer knows"
)
AFTER_A_RESTORE = (
    "it is older than the journal's restore, so it could overwrite the newer value of a call that "
    "the journal has lost"
)


@dataclass(frozen=True, slots=True)
class PastEffect:
    """A call that a record has made, or a change that it left unsent.

    The documents may have an unsent value all the same: an operator dismissed the record, perhaps
    to set it by hand, or there were no documents until later.
    """

    effect: Effect
    is_accepted: bool = False  # otherwise its outcome is unknown, or it is no call
    is_unanswered: bool = False  # it is on its way, or its run was killed
    finished: int | None = None  # the version at which its record next ended


class ReasonNotToSend(Enum):
    """Why a call does not go. The first three are skipped, and the others are for a person."""

    REPLACED = auto()
    TO_BE_REPLACED = auto()  # by a later call of the same resend
    REPEAT = auto()
    LATE_ID = auto()
    KEY_CHANGE = auto()
    OVERLAP = auto()


_OBSTACLES = {
    Relation.SAME_TARGET: ReasonNotToSend.REPLACED,
    Relation.KEY_CHANGE: ReasonNotToSend.KEY_CHANGE,
    Relation.MAY_OVERLAP: ReasonNotToSend.OVERLAP,
}


@dataclass(frozen=True, slots=True)
class Ruling:
    """A call that must not be sent, and the newer effect that stands in its way, if one does."""

    obstacle: ReasonNotToSend
    call: Instruction
    newer: Effect | None = None

    @property
    def is_skip(self) -> bool:
        return self.obstacle in (
            ReasonNotToSend.REPLACED,
            ReasonNotToSend.TO_BE_REPLACED,
            ReasonNotToSend.REPEAT,
        )

    @property
    def cause(self) -> str:
        newer, own = self.newer, f"its call for {self.call.key}"
        if newer is None:
            return f"OnBase has already accepted {own}"
        did = "sent" if newer.custom_query else "left unsent"
        rival = f"the newer {newer.keyword} that record {newer.record_id} {did} for {newer.key}"
        if self.obstacle is ReasonNotToSend.LATE_ID:
            return (
                f"{own} could overwrite {rival}. Its change first appeared after that record had "
                "finished, so Imaging may have restarted its ids"
            )
        if self.obstacle is not ReasonNotToSend.KEY_CHANGE:
            return f"{own} could overwrite {rival}"
        if newer.changes_what_is_found_by(self.call.key):
            return f"{own} could find other documents than it was meant for, after {rival}"
        return f"{own} would change the key of documents too late for {rival}"


def rule_on(call: Instruction, newer: Effect, relation: Relation, *, is_late: bool) -> Ruling:
    """For a call that is not independent of a newer effect.

    It is late if the newer record had ended before this call's change first appeared. The higher
    id may then be the older change after all, and a silent skip would lose updates.
    """
    return Ruling(ReasonNotToSend.LATE_ID if is_late else _OBSTACLES[relation], call, newer)
