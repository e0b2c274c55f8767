"""This module says whether an older call may still be sent after newer ones were (OPS-013).

Suppose that record 7 failed, and record 9 then set the same keyword on the same claim. Sending 7
now would put the old value back, so it is skipped. If 9 reached only some of 7's documents, neither
sending nor skipping is safe, and a person must decide.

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
    """A past effect is a call that a record has made, or a change that it left unsent.

    The documents may have an unsent value all the same: an operator dismissed the record, perhaps
    to set it by hand, or there were no documents until later.
    """

    effect: Effect
    is_accepted: bool = False  # otherwise its outcome is unknown, or it is no call
    is_unanswered: bool = False  # it is on its way, or its run was killed
    finished: int | None = None  # the version at which its record next ended


class ReasonNotToSend(Enum):
    """A call is not sent for one of these reasons. The first three skip it; the rest fail it."""

    REPLACED = auto()  # a newer call has set the same keyword on the same documents
    TO_BE_REPLACED = auto()  # a later call of the same resend will do so
    REPEAT = auto()  # OnBase has accepted it before, and sending it again could do harm
    LATE_ID = auto()  # its id is lower, but it may be the newer change (see `rule_on`)
    KEY_CHANGE = auto()  # one of the two calls changes which documents the other finds
    OVERLAP = auto()  # it could overwrite a newer value on some of the documents


_REASONS = {
    Relation.SAME_TARGET: ReasonNotToSend.REPLACED,
    Relation.KEY_CHANGE: ReasonNotToSend.KEY_CHANGE,
    Relation.MAY_OVERLAP: ReasonNotToSend.OVERLAP,
}


@dataclass(frozen=True, slots=True)
class Ruling:
    """A ruling says that a call must not be sent, why, and which newer effect is in its way."""

    reason: ReasonNotToSend
    call: Instruction
    newer: Effect | None = None
    relation: Relation | None = None

    @property
    def is_skip(self) -> bool:
        return self.reason in (
            ReasonNotToSend.REPLACED,
            ReasonNotToSend.TO_BE_REPLACED,
            ReasonNotToSend.REPEAT,
        )

    @property
    def cause(self) -> str:
        if self.newer is None:
            return f"OnBase has already accepted its call for {self.call.key}"
        risk = f"its call for {self.call.key} {self._risk_from(self.newer)}"
        if self.reason is not ReasonNotToSend.LATE_ID:
            return risk
        return (
            f"{risk}. Its change first appeared after that record had finished, so Imaging may "
            "have restarted its ids"
        )

    def _risk_from(self, newer: Effect) -> str:
        did = "sent" if newer.custom_query else "left unsent"
        theirs = f"the newer {newer.keyword} that record {newer.record_id} {did} for {newer.key}"
        if self.relation is not Relation.KEY_CHANGE:
            return f"could overwrite {theirs}"
        if not newer.changes_what_is_found_by(self.call.key):
            return f"would change the key of documents too late for {theirs}"
        new_key = newer.key_change.new if newer.key_change else None
        gives = f", which gives its documents {new_key}" if new_key else ""
        return f"could find other documents than it was meant for, after {theirs}{gives}"


def rule_on(call: Instruction, newer: Effect, relation: Relation, *, is_late: bool) -> Ruling:
    """Gives the ruling on a call that is not independent of a newer effect.

    The call `is_late` if the record with the higher id had already ended when this change first
    appeared. Imaging may then have restarted its ids, so that the lower id is really the newer
    change. Skipping it in silence would lose that change.
    """
    reason = ReasonNotToSend.LATE_ID if is_late else _REASONS[relation]
    return Ruling(reason, call, newer, relation)
