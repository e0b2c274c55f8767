"""This module looks up what the journal knows about an accepted call, for `confirm`.

It tells whether the call is to be read, under which keys, what else may explain its documents, and
what could be done if they differ.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from application.keywords.newer_calls import NewerCalls
from application.keywords.resend_plan import whole_resend
from application.ports.journal import JournalReader, Search
from domain.keys import Key, KeyType
from domain.keywords.calls import CallStatus
from domain.keywords.events import Attempted, Listed, Sent
from domain.keywords.readback.aggregate import AcceptedCall, ReadBack, ReadBackStatus
from domain.keywords.readback.events import Remedy
from domain.keywords.readback.judge import (
    Circumstances,
    Finding,
    NewerValue,
    judge,
    newer_values_shown,
)
from domain.keywords.readback.reading import Reading
from domain.keywords.relation import Effect
from domain.keywords.sync import KeywordSync
from domain.text import canonical, is_blank

# A key's earlier values come from this many older records at most, since an agency may have
# thousands. A document with a still older value is found changed, and a person looks at it.
_MOST_OLDER_RECORDS = 50


class CallLookup:
    """A lookup remembers what it has read of the journal, until `catch_up` finds newer calls."""

    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self._known_up_to = journal.last_position()
        self._newer = NewerCalls(journal)
        self._last_record: KeywordSync | None = None

    def catch_up(self) -> bool:
        """Returns whether a keyword run has listed or sent anything since the last look."""
        since = Search(kinds=(Listed, Attempted, Sent), first_position=self._known_up_to + 1)
        self._known_up_to = self._journal.last_position()
        if has_moved_on := any(self._journal.entries(since, limit=1)):
            self._newer, self._last_record = NewerCalls(self._journal), None
        return has_moved_on

    def record_of(self, call: AcceptedCall) -> KeywordSync:
        if self._last_record is None or self._last_record.record_id != call.record_id:
            self._last_record = self._newer.record(call.record_id)
        return self._last_record

    def effect_of(self, call: AcceptedCall) -> Effect:
        return self.record_of(call).state.effect_of(call.instruction)

    def replacement_of(self, call: AcceptedCall) -> int | None:
        """Returns the id of a newer record whose call for the same target OnBase has accepted."""
        replacement = self._newer.replacement_of(self.effect_of(call))
        return replacement.record_id if replacement else None

    # What bears on the finding

    def circumstances(self, call: AcceptedCall, read_back: ReadBack) -> Circumstances:
        """Returns enough to judge documents that show exactly the call's value, as most do."""
        effect = self.effect_of(call)
        outdating = self._newer.key_changes.outdating(effect)
        return Circumstances(
            secures=self.record_of(call).state.secures(call.instruction),
            key_change=effect.key_change,
            outdated_by=outdating.record_id if outdating else None,
            further_keys=self._further_keys(effect),
            expects_documents=read_back.expects_documents or self._follows_a_missed_change(effect),
        )

    def with_other_values(
        self, call: AcceptedCall, reading: Reading, circumstances: Circumstances
    ) -> Circumstances:
        """Adds older and newer records' values, which may explain the documents that differ."""
        effect = self.effect_of(call)
        others = (seen for seen in reading.seen if not seen.shows_exactly(effect.value))
        keys = list(dict.fromkeys([effect.key, *(key for seen in others for key in seen.keys)]))
        earlier = {canonical(v) for v in self._earlier_values(call, keys) if not is_blank(v)}
        return replace(
            circumstances,
            earlier_values=tuple(sorted(earlier - {canonical(effect.value)})),
            newer_values=tuple(value for key in keys for value in self._newer_values(effect, key)),
        )

    def _follows_a_missed_change(self, effect: Effect) -> bool:
        """Whether an earlier record was to give documents the call's key, and may not have.

        The documents then exist under another key, so finding none does not close the call.
        """
        return any(
            change.record_id < effect.record_id and self._was_missed(change)
            for change in self._newer.key_changes.of(effect.key)
            if change.key_change and change.key_change.new == effect.key
        )

    def _was_missed(self, change: Effect) -> bool:
        """Whether the key change may have left documents under another key.

        One that read-back still has open needs no answer here, since later calls wait for it.
        """
        state = self._newer.record(change.record_id).state
        statuses = {
            self._journal.load(ReadBack(change.record_id, call.instruction)).status
            for call in state.calls.to(change.key)
            if call.status is CallStatus.ACCEPTED and call.instruction.value == change.value
        }
        if ReadBackStatus.CONFIRMED in statuses:
            return False
        is_unsent = not statuses and not state.has_no_documents_for(change.key)
        # A stray call may have taken the documents elsewhere, so that none was left to move.
        return is_unsent or ReadBackStatus.WAIVED in statuses or bool(state.stray_calls)

    def _further_keys(self, effect: Effect) -> tuple[Key, ...]:
        """Returns the keys that find the call's documents after its own and newer key changes.

        If claim A became B and then C, a call for A is also read under B and C.
        """
        keys = {effect.key: None}
        if effect.key_change and (own := _key_after(effect, effect.key)):
            keys[own] = None
        steps, unfollowed = set[tuple[Key, int]](), [(effect.key, effect.record_id)]
        while unfollowed:
            key, record_id = unfollowed.pop()
            for change in self._newer.key_changes.after(record_id, key):
                next_key = _key_after(change, key)
                if next_key and (step := (next_key, change.record_id)) not in steps:
                    keys[next_key] = None
                    steps.add(step)
                    unfollowed.append(step)
        return tuple(keys)[1:]

    def _earlier_values(self, call: AcceptedCall, keys: list[Key]) -> Iterator[str | None]:
        older_ids = {
            record_id
            for key in keys
            for record_id in islice(
                (each for each in self._journal.callers(key) if each < call.record_id),
                _MOST_OLDER_RECORDS,
            )
        }
        keyword = canonical(call.instruction.keyword)
        for sync in (self.record_of(call), *map(self._newer.record, older_ids)):
            state = sync.state
            if state.record and canonical(state.record.keyword) == keyword:
                yield state.resolve(state.record.prior_value)
            for made in (each.instruction for key in keys for each in state.calls.to(key)):
                if canonical(made.keyword) == keyword:
                    yield made.value

    def _newer_values(self, effect: Effect, key: Key) -> Iterator[NewerValue]:
        for past in self._newer.by_key(key, effect.record_id):
            newer = past.effect
            if (
                (newer.keyword, newer.custom_query) == (effect.keyword, effect.custom_query)
                and not past.is_unanswered  # it may yet be refused
                and not self._newer.key_changes.is_out_of_date(newer)
            ):
                yield NewerValue(newer.record_id, newer.key, newer.value)

    # What could be done about a difference

    def remedy(
        self, call: AcceptedCall, read_back: ReadBack, reading: Reading, known: Circumstances
    ) -> Remedy:
        judgement = judge(call.instruction, reading, known)
        if known.key_change and judgement.obstacle and judgement.obstacle.needs_a_person:
            by_either_key = self._newer.records_by_either_key(self.effect_of(call))
            return Remedy(newer_records=tuple(by_either_key))
        if judgement.finding not in (Finding.LOST, Finding.CHANGED):
            return Remedy()

        # Calls for two claims look independent, but a document can belong to both. So the
        # documents themselves show which newer values a repair would overwrite.
        overwritten = {
            newer.record_id
            for seen in reading.seen
            if not seen.shows_exactly(call.instruction.value)
            for newer in newer_values_shown(seen, reading.keyword_type, known)
        }
        sync, bar = self.record_of(call), None
        if judgement.finding is Finding.LOST:
            state = sync.state
            bar = read_back.bar_to_repair(
                call,
                unsecures=state.unsecures(call.instruction),
                may_undo_newer=bool(
                    overwritten or self._newer.why_not_repair(sync, call.instruction)
                ),
                is_given_up=state.dismissed or bool(not state.is_open and sync.why_not_reopen()),
            )
            if bar is None:
                return Remedy()
        related = self._newer.related_to(self.effect_of(call))
        newer_records = overwritten.union(past.effect.record_id for past, _ in related)
        together = (sync, *map(self._newer.record, overwritten))
        resends = [whole_resend(self._newer, each) or () for each in together]
        resend = {record_id for each in resends for record_id in each} if all(resends) else set()
        return Remedy(bar, tuple(sorted(resend)), tuple(sorted(newer_records)))


def _key_after(change: Effect, key: Key) -> Key | None:
    """Returns the key that now finds the documents that the change took from `key`, if any.

    A claim that moves to another policy is found by its own number, which leaves out the documents
    that the new policy already had.
    """
    if change.key_change is None or change.key_change.old != key:
        return None
    is_a_claims_move = change.key.type is KeyType.CLAIM and key.type is not KeyType.CLAIM
    return change.key if is_a_claims_move else change.key_change.new
