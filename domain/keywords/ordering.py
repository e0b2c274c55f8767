"""The newest value wins (OPS-013), in a run, a dry run, a resend and a repair alike.

A call is never sent after a call of a higher record id that it could overwrite. The rule uses
record ids and journal positions, never clocks, and counts every newer call that OnBase accepted or
may have, whatever became of that record since.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from domain.keys import Key
from domain.keywords.conflicts import query_keys
from domain.keywords.decision import Verdict
from domain.keywords.flags import resolve
from domain.keywords.instruction import Instruction
from domain.keywords.state import RecordState
from domain.text import canonical, same_value

AFTER_A_RESTORE = (
    "it is older than the journal's restore, so it could overwrite the newer value of a call that "
    "the journal has lost"
)


class Resent(Enum):
    """What a resend will do about an earlier call."""

    REPEATED = auto()
    SUPERSEDED = auto()


@dataclass(frozen=True, slots=True)
class Change:
    """What one record did to a keyword on a key's documents.

    With no custom query, no call was made and yet the documents may have that value: an operator
    dismissed the record, perhaps to set it by hand, or there were no documents until later.
    """

    record_id: int
    keyword: str
    key: Key
    value: str | None
    custom_query: str | None
    finished_at: int | None = None  # the position at which its record finished
    resend: Resent | None = None  # set for the earlier calls of a record that is being resent
    prior_value: str | None = None


@dataclass(frozen=True, slots=True)
class Older:
    """The record whose calls are about to be sent."""

    record_id: int
    appeared_at: int | None  # the position at which it first appeared; None for just now
    is_resend: bool = False
    made: Collection[tuple[str, str | None]] = ()  # the query and value of each accepted call

    @staticmethod
    def of(record_id: int, state: RecordState, appeared_at: int | None) -> "Older":
        calls = (c for c in state.calls.entries if state.is_repair or not c.is_in_doubt)
        made = {(c.instruction.custom_query, c.instruction.value) for c in calls if c.reached}
        return Older(record_id, appeared_at, state.is_resend, made)


class Outcome(Enum):
    LATE_ID = auto()
    REPLACED = auto()
    OVERLAP = auto()


@dataclass(frozen=True, slots=True)
class Ruling:
    """Why a call must not be sent."""

    outcome: Outcome
    call: Instruction
    newer: Change

    @property
    def is_skip(self) -> bool:
        return self.outcome is Outcome.REPLACED

    @property
    def cause(self) -> str:
        newer = self.newer
        did = "sent" if newer.custom_query else "left unsent"
        rival = f"the newer {newer.keyword} that record {newer.record_id} {did} for {newer.key}"
        if self.outcome is Outcome.LATE_ID:
            return (
                f"its call for {self.call.key} could overwrite {rival}. Its change first appeared "
                "after that record had finished, so Imaging may have restarted its ids"
            )
        if _comes_too_late_for(newer, self.call):
            gives = f"would give documents {newer.key}"
            return f"its call for {self.call.key} {gives}, too late for {rival}"
        return f"its call for {self.call.key} could overwrite {rival}"


def rule_on(call: Instruction, older: Older, changes: Iterable[Change]) -> Ruling | None:
    """None if the call may be sent. The first row that fits decides."""
    rivals = [change for change in changes if is_rival(change, call, older)]
    rivals.sort(key=lambda change: change.record_id, reverse=True)
    rows: dict[Outcome, Callable[[Change], bool]] = {
        # A silent skip would lose updates, should the higher id be the older change after all.
        Outcome.LATE_ID: lambda newer: _had_finished(newer, older),
        Outcome.REPLACED: lambda newer: _has_same_target(newer, call),
        Outcome.OVERLAP: lambda _: True,
    }
    fits = (
        Ruling(row, call, newer) for row, test in rows.items() for newer in rivals if test(newer)
    )
    return next(fits, None)


def is_barred_by_restore(known_since: int | None, restored_at: int | None) -> bool:
    """For a change that is corrected, listed again or repaired, whose place in the order is old.

    Any other change was listed all along, so that the lost runs held what conflicts with it.
    """
    return known_since is not None and restored_at is not None and known_since < restored_at


def is_rival(change: Change, call: Instruction, older: Older) -> bool:
    if change.record_id <= older.record_id:
        return False
    if older.is_resend and change.resend:
        # It follows anyway. But what was right still stands, and no resend takes a key back.
        stands_in_the_way = _has_same_target(change, call) or _renumbers(change, call.key)
        return _gives(change, call.key) or (change.resend is Resent.REPEATED and stands_in_the_way)
    if _comes_too_late_for(change, call) and (call.custom_query, call.value) not in older.made:
        return True
    if change.custom_query is None and same_value(change.value, call.value):
        return False
    may_share_documents = change.key.type is not call.key.type or _is_same_key(change.key, call.key)
    if canonical(change.keyword) == canonical(call.keyword) and may_share_documents:
        return True
    return _gives(change, call.key) or _renumbers(change, call.key)


def has_lost_its_key(change: Change, others: Iterable[Change]) -> bool:
    """Sent again, it would miss documents that an older call by another type of key reaches."""
    key = change.key
    return any(
        _renumbers(other, key) or (_sets(other, key) and _is_key(other.prior_value, key))
        for other in others
        if other.record_id > change.record_id
    )


def changes_of(
    record_id: int,
    state: RecordState,
    position_of: Callable[[int], int | None],
    to_resend: Collection[Instruction] = (),
) -> Iterator[Change]:
    """All that a record has done that an older one must respect.

    `position_of` takes a version. `to_resend` holds the calls that a resend is about to make.
    """
    reopened_at = state.reopened.originator_version if state.reopened else 0
    prior_value = state.record.prior_value if state.record else None
    to_set_again = {(call.keyword, call.key) for call in to_resend}
    for call in state.calls.entries:
        if call.reached or call.is_unanswered:
            i, resend = call.instruction, None
            is_earlier = not call.is_unanswered and (call.reached or 0) < reopened_at
            if is_earlier and (i.keyword, i.key) in to_set_again:
                resend = Resent.REPEATED if i in to_resend else Resent.SUPERSEDED
            finished_at = position_of(call.finished) if call.finished else None
            about = (record_id, i.keyword, i.key, i.value, i.custom_query)
            yield Change(*about, finished_at, resend, prior_value)
    if (record := state.record) and record.keyword:
        value = resolve(record.keyword, record.new_value)
        for key in _keys_left_unsent(state):
            yield Change(record_id, record.keyword, key, value, None)


def _keys_left_unsent(state: RecordState) -> list[Key]:
    record, decision = state.record, state.decision
    keys: Iterable[Key | None] = decision.without_documents if decision else ()
    if record and (state.dismissed or (decision and decision.verdict is Verdict.NO_DOCUMENTS)):
        keys = query_keys(record)
    return [key for key in dict.fromkeys(keys) if key]


def _had_finished(newer: Change, older: Older) -> bool:
    if newer.finished_at is None:
        return False
    return older.appeared_at is None or older.appeared_at > newer.finished_at


def _has_same_target(newer: Change, call: Instruction) -> bool:
    return (
        newer.custom_query == call.custom_query
        and canonical(newer.keyword) == canonical(call.keyword)
        and _is_same_key(newer.key, call.key)
    )


def _comes_too_late_for(change: Change, call: Instruction) -> bool:
    """The call gives documents the key by which that change has already looked for them."""
    return _gives(call, change.key) and not _is_same_key(call.key, change.key)


def _gives(change: Change | Instruction, key: Key) -> bool:
    """The key now finds documents that it did not."""
    return _sets(change, key) and _is_key(change.value, key)


def _renumbers(change: Change, key: Key) -> bool:
    return _sets(change, key) and _is_same_key(change.key, key)


def _sets(change: Change | Instruction, key: Key) -> bool:
    return canonical(change.keyword) == key.type


def _is_same_key(one: Key, other: Key) -> bool:
    return one.type is other.type and _is_key(one.value, other)


def _is_key(value: str | None, key: Key) -> bool:
    return canonical(value) == canonical(key.value)
