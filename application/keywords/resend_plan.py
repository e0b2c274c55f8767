"""This module says which records of a resend can go, and which calls are skipped (OPS-015)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from application.keywords.newer_calls import NewerCalls
from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import AFTER_A_RESTORE, ReasonNotToSend, Ruling
from domain.keywords.relation import Effect, Relation, relate
from domain.keywords.sync import KeywordSync

_MOST_RECORDS = 20  # `status` suggests no resend of more records than this

Resending = tuple[KeywordSync, Sequence[Instruction]]  # a record, with the calls that it is to make


@dataclass
class ResendPlan:
    """The plan rules on each call of a resend, going from the newest record to the oldest.

    An older call may overwrite a newer one only if the newer record is sent again after it. For
    example, record 7 secured a policy, and record 9 unsecured one of its claims. Resending 7 alone
    would undo 9, but 7 and 9 can go together. By starting with the newest, the plan already knows
    which newer records will go when it comes to an older one.
    """

    newer: NewerCalls
    rulings: dict[int, list[Ruling]] = field(default_factory=dict)  # by record
    # The record, keyword and key of each call of the newer records that this resend includes.
    # An older call may overwrite these, since their records are sent again after it.
    _to_follow: set[tuple[int, str, Key]] = field(default_factory=set)
    _next_for: dict[tuple[str, Key, str | None], Effect] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._in_the_way = self.newer.ignoring(
            lambda past: (past.record_id, past.keyword, past.key) in self._to_follow
        )

    @classmethod
    def of(cls, newer: NewerCalls, records: Iterable[Resending]) -> "ResendPlan":
        plan = cls(newer)
        for sync, calls in sorted(records, key=lambda each: each[0].record_id, reverse=True):
            plan._add(sync, calls)
        return plan

    def obstacle_to(self, record_id: int) -> Ruling | None:
        """Returns the ruling that keeps the record from going, if there is one."""
        return next((ruling for ruling in self.rulings[record_id] if not ruling.is_skip), None)

    def _add(self, sync: KeywordSync, calls: Sequence[Instruction]) -> None:
        effects = {call: sync.state.effect_of(call) for call in calls}
        rulings = (self._ruling_on(sync, call, effect) for call, effect in effects.items())
        self.rulings[sync.record_id] = [ruling for ruling in rulings if ruling]
        if self.obstacle_to(sync.record_id):
            return
        skipped = {ruling.call for ruling in self.rulings[sync.record_id]}
        for call, effect in effects.items():
            self._to_follow.add((effect.record_id, effect.keyword, effect.key))
            if call not in skipped:
                self._next_for[_target_of(effect)] = effect

    def _ruling_on(self, sync: KeywordSync, call: Instruction, effect: Effect) -> Ruling | None:
        following = self._next_for.get(_target_of(effect))
        if following and relate(effect, following, self.newer.key_changes) is Relation.SAME_TARGET:
            return Ruling(ReasonNotToSend.TO_BE_REPLACED, call, following)
        return self._in_the_way.ruling_on(sync, call)


def why_not_resend(
    newer: NewerCalls, sync: KeywordSync, calls: Sequence[Instruction]
) -> str | None:
    """Says what keeps a record out of every resend, whichever other records go with it."""
    for call in calls:
        if obstacle := newer.why_never_again(sync.state.effect_of(call)):
            return obstacle
        if sync.state.unsecures(call) and newer.predates_a_restore(sync):
            return f"it unsecures documents, and {AFTER_A_RESTORE}"
        ruling = newer.ruling_on(sync, call) if sync.state.ending is None else None
        if ruling and ruling.reason is ReasonNotToSend.LATE_ID:
            return ruling.cause
    return None


def _calls_last_decided(sync: KeywordSync) -> Sequence[Instruction]:
    return sync.state.decision.instructions if sync.state.decision else ()


def whole_resend(
    newer: NewerCalls,
    sync: KeywordSync,
    calls_of: Callable[[KeywordSync], Sequence[Instruction]] = _calls_last_decided,
) -> list[int] | None:
    """Returns the ids to resend together so that `sync` can go, or None if no such set is found.

    It starts with `sync`, and keeps adding the newer records that the resend would undo, up to
    `_MOST_RECORDS`. By default a record's calls are those of its stored decision, since `status`
    may have no settings to decide with. A record from before a restore is never suggested, because
    the journal cannot tell whether its value is still the newest.
    """
    records: list[Resending] = []
    joining: list[KeywordSync] = [sync]
    while joining:
        for each in joining:
            calls = calls_of(each)
            is_given_up = each.state.dismissed  # never suggest resending a dismissed record
            if (
                not calls
                or is_given_up
                or newer.predates_a_restore(each)
                or each.why_not_reopen()
                or why_not_resend(newer, each, calls)
            ):
                return None
            records.append((each, calls))
        plan, named = ResendPlan.of(newer, records), {each.record_id for each, _ in records}
        obstacles = [r for rulings in plan.rulings.values() for r in rulings if not r.is_skip]
        if not obstacles:
            return sorted(named)
        missing = {ruling.newer.record_id for ruling in obstacles if ruling.newer} - named
        if len(named) + len(missing) <= _MOST_RECORDS:
            joining = [newer.record(record_id) for record_id in missing]
        else:
            joining = []
    return None


def _target_of(effect: Effect) -> tuple[str, Key, str | None]:
    return effect.keyword, effect.key, effect.custom_query
