"""How a record and its calls stand, once what read-back found is added to its own history."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from application.ports.journal import JournalReader, Search
from application.views.fold import Fold
from application.wording import counted
from domain.journal.standing import Ending
from domain.keys import Key
from domain.keywords.calls import Call, CallStatus
from domain.keywords.decision import Verdict
from domain.keywords.readback.aggregate import ReadBack, ReadBackStatus
from domain.keywords.sync import KeywordSync, RecordCause, RecordStatus
from domain.text import canonical, same_value

_VERDICTS = {
    Verdict.SAME_VALUE: "the prior and new values are the same",
    Verdict.NO_DOCUMENTS: "there are no documents to update",
}
_READ_BACK = {
    ReadBackStatus.CONFIRMED: "applied: the documents showed it when read back",
    ReadBackStatus.LOST: "accepted by OnBase, but lost: the documents did not show it",
    ReadBackStatus.DOUBLED: "accepted by OnBase, but the documents hold another value beside it",
    ReadBackStatus.CHANGED: "accepted by OnBase, but the documents show another value",
    ReadBackStatus.UNKNOWN: "accepted by OnBase; reading it back could not tell if it was applied",
    ReadBackStatus.CANNOT_BE_CHECKED: "accepted by OnBase; its documents cannot be checked",
    ReadBackStatus.POSTPONED: "accepted by OnBase; reading it back waits for another problem",
    ReadBackStatus.SENT_AGAIN: "sent again and accepted by OnBase, and not confirmed yet",
    ReadBackStatus.CORRECTED: "accepted by OnBase, but Imaging then corrected the record",
    ReadBackStatus.REPLACED: "accepted by OnBase but not confirmed, and replaced by a newer value",
    ReadBackStatus.WAIVED: "accepted by OnBase but not confirmed, and an operator waived it",
}
_GIVEN_UP = {
    ReadBackStatus.REPLACED: "a newer value then replaced it",
    ReadBackStatus.WAIVED: "an operator then waived it",
}


class Result(NamedTuple):
    """What became of a change for one key. The words hold no free text."""

    status: CallStatus
    words: str
    accepted_at: int | None = None  # the position at which OnBase last accepted it, unless lost


@dataclass(frozen=True)
class RecordView:
    """One change of a record. `read_backs` are those of its calls, as they stood at the time."""

    journal: JournalReader
    sync: KeywordSync
    read_backs: Mapping[object, ReadBack]  # by their ids

    def result_for(self, key: Key | None) -> Result:
        call = self._call_for(key)
        if call is None or call.status in (CallStatus.DUE, CallStatus.SKIPPED):
            return self._unsent(key, call)
        if call.status is CallStatus.IN_DOUBT:
            words = "in doubt: OnBase may or may not have received the call"
            return Result(call.status, words + self._dismissal)

        accepted = self._accepted(call) if self._was_accepted(call) else None
        if call.status is CallStatus.ACCEPTED:
            return accepted or self._unsent(key, None)
        setback = self.sync.state.setback
        is_outage = setback is not None and setback.cause is RecordCause.OUTAGE
        words = "OnBase was unavailable" if is_outage else "OnBase refused the call"
        words += self._dismissal
        if accepted:
            words = f"not sent again: {words}. The first time, it was {accepted.words}"
            return Result(call.status, words, accepted.accepted_at)
        return Result(call.status, f"not sent: {words}")

    def in_words(self) -> str:
        """The whole record, with the free text of any failure."""
        wrong = Counter(
            read_back.status
            for call in self.sync.state.calls.entries
            if (read_back := self._read_back_of(call))
            and (
                read_back.trouble
                or read_back.status.is_wrong
                or read_back.status is ReadBackStatus.WAIVED
            )
        )
        found = " and ".join(f"{counted(n, 'call')} {status}" for status, n in wrong.items())
        return f"{self._progress()}, but after read-back, {found}" if found else self._progress()

    @property
    def _dismissal(self) -> str:
        return ", and an operator dismissed the record" if self.sync.state.dismissed else ""

    def _progress(self) -> str:
        state, status = self.sync.state, self.sync.status
        again = "being sent again, and " if state.reopened else ""
        if status is RecordStatus.HELD:
            return f"{again}held behind record {state.held_behind}"
        if status is RecordStatus.FAILED and state.setback:
            return f"{again}failed ({state.setback.detail or state.setback.cause.sentence})"
        if status is RecordStatus.WAITING:
            unanswered = counted(state.calls.unanswered, "call")
            return again + (
                f"waiting, with {unanswered} unanswered" if state.calls.unanswered else "waiting"
            )
        if status is RecordStatus.AWAITING_MARK:
            failed = f" ({state.setback.detail})" if state.setback else ""
            return f"{self._outcome()}, and awaiting its mark{failed}"
        if state.tally.ending is Ending.CLEARED:
            return "cleared by Imaging, since its person does not exist"
        if state.tally.ending is Ending.WITHDRAWN:
            if state.is_withdrawn_unsent:
                return "withdrawn by Imaging before it was sent in full"
            return f"{self._outcome()}, and withdrawn by Imaging"
        return f"{self._outcome()}, and marked processed"

    def _outcome(self) -> str:
        state = self.sync.state
        if state.dismissed:
            return "dismissed"
        if any(map(self._was_accepted, state.calls.entries)):
            return "sent"
        why = _VERDICTS.get(state.decision.verdict) if state.decision else None
        return f"skipped ({why or 'no call was needed'})"

    def _unsent(self, key: Key | None, call: Call | None) -> Result:
        state, ending = self.sync.state, self.sync.tally.ending
        decision, is_done = state.decision, not state.is_open
        if call and call.replaced_by:
            why = f"record {call.replaced_by} had already sent a newer value"
        elif decision and decision.verdict in _VERDICTS:
            why = _VERDICTS[decision.verdict]
        elif decision and key in decision.keys_without_documents:
            why = "it has no documents"
        elif state.dismissed:
            why = "an operator dismissed the record"
        elif is_done and ending is Ending.CLEARED:
            why = "Imaging cleared the record, since its person does not exist"
        elif is_done and ending is Ending.WITHDRAWN:
            why = "Imaging withdrew the record"
        elif is_done or state.is_settled:
            why = "no call was needed"
        else:
            return Result(CallStatus.DUE, f"not sent yet: {self._why_it_waits()}")
        return Result(CallStatus.SKIPPED, f"not sent: {why}")

    def _why_it_waits(self) -> str:
        state = self.sync.state
        if self.sync.status is RecordStatus.HELD:
            return f"it is held behind record {state.held_behind}"
        return "the record has failed" if state.setback else "it waits for its turn"

    def _accepted(self, call: Call) -> Result:
        position, read_back = self._position_of(call), self._read_back_of(call)
        if read_back is None:
            return Result(CallStatus.ACCEPTED, "accepted by OnBase, and not read back", position)
        words = _READ_BACK[read_back.status]
        if wrong := found_wrong_and_given_up(read_back):
            words = f"{_READ_BACK[wrong]}, and {_GIVEN_UP[read_back.status]}"
        if read_back.status is ReadBackStatus.CONFIRMED:
            return Result(CallStatus.CONFIRMED, words, position)
        is_missing = read_back.status is ReadBackStatus.LOST or read_back.status in _GIVEN_UP
        return Result(CallStatus.NOT_CONFIRMED, words, None if is_missing else position)

    def _read_back_of(self, call: Call) -> ReadBack | None:
        """A finding about an earlier call says nothing of a later one."""
        if not self.read_backs:
            return None
        found = self.read_backs.get(ReadBack.create_id(self.sync.record_id, call.instruction))
        is_about_it = found and (found.sent_position or 0) >= (self._position_of(call) or 0)
        return found if is_about_it and self._was_accepted(call) else None

    def _call_for(self, key: Key | None) -> Call | None:
        """The one that the present decision asks for; or else the last made for this change."""
        state = self.sync.state
        if state.record is None:
            return None
        keyword, value = canonical(state.record.keyword), state.resolve(state.record.new_value)
        calls = [
            call
            for call in state.calls.to(key)
            if canonical(call.instruction.keyword) == keyword
            and same_value(call.instruction.value, value)
        ]
        return max(
            calls, key=lambda c: (c.instruction in self._asked, c.reached or 0), default=None
        )

    def _was_accepted(self, call: Call) -> bool:
        """Whether OnBase accepted the call for this change, not an earlier one with the same id."""
        return (call.reached or 0) > self.sync.state.appeared and not call.is_in_doubt

    def _position_of(self, call: Call) -> int | None:
        return self.journal.position_of(self.sync, call.reached) if call.reached else None

    @cached_property
    def _asked(self) -> frozenset[object]:
        return frozenset(self.sync.state.instructions)


def found_wrong_and_given_up(read_back: ReadBack) -> ReadBackStatus | None:
    """Returns what was wrong with a call that was then waived or replaced, if anything was.

    Giving a call up closes its problem, and must not hide that OnBase lost it.
    """
    finding = read_back.finding
    if not (finding and finding.sent_position == read_back.sent_position):
        return None
    found = ReadBackStatus(finding.FINDING)
    return found if found.is_wrong and read_back.status in _GIVEN_UP else None


def record_view(journal: JournalReader, record_id: int, until: Search) -> RecordView:
    """Returns the record as it stood at `until.before`. The rest of `until` is ignored."""
    sync, read_backs, fold = KeywordSync(record_id), dict[object, ReadBack](), Fold.keeping_all()
    for entry in journal.entries(Search(record=record_id, before=until.before)):
        view = fold(entry).view
        if isinstance(view, KeywordSync):
            sync = view
        elif isinstance(view, ReadBack):
            read_backs[view.id] = view
    return RecordView(journal, sync, read_backs)
