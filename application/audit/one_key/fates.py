"""What became of one change for one key, followed event by event."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from application.audit.sentences.records import FREE_TO_GO, SKIPPED
from domain.journal.history import Delivery, Step
from domain.keys import Key
from domain.keywords import events as record
from domain.keywords.readback import events as read_back
from domain.keywords.records import Record


class Fate(NamedTuple):
    """`tone` is the name of the event that it is most like."""

    words: str
    tone: str
    has_arrived: bool = False


_ACCEPTED = Fate("accepted by OnBase, and not read back", "Sent", has_arrived=True)
_IN_DOUBT = Fate("of unknown outcome: OnBase may have received the call", "Unknown")
_READ_BACK = {
    read_back.Confirmed: "applied: the documents showed it when read back",
    read_back.Lost: "accepted by OnBase, but lost: the documents did not show it",
    read_back.Doubled: "accepted by OnBase, but the documents hold another value beside it",
    read_back.Changed: "accepted by OnBase, but someone else has changed the documents",
    read_back.Unknown: "accepted by OnBase; reading it back could not tell if it was applied",
    read_back.Replaced: "accepted by OnBase but lost, and since replaced by a newer value",
    read_back.Waived: "accepted by OnBase but lost, and an operator waived it",
}


def _unsent(why: str, tone: str = "Held") -> Fate:
    return Fate(f"not sent: {why}", tone)


def _held(behind: int) -> Fate:
    return _unsent(f"it is held behind record {behind}")


_WAITING = _unsent("it waits for its turn")


@dataclass
class Change:
    """`keys` are those that its calls go by, or would. A fate quotes the cause of a failure
    to decide, so other keys must have been taken out of that.
    """

    received: Record
    keys: list[Key | None]
    is_over: bool = False
    held_behind: int | None = None
    _obstacle: Fate = _WAITING
    _is_given_up: bool = False
    _skipped: dict[Key | None, Fate] = field(default_factory=dict)
    _called: dict[Key | None, Fate] = field(default_factory=dict)
    _before_attempt: dict[Key | None, Fate | None] = field(default_factory=dict)
    _called_at: dict[Key | None, int] = field(default_factory=dict)

    def fates(self) -> Counter[Fate]:
        known = self._skipped | self._called
        return Counter(known.get(key, self._obstacle) for key in self.keys)

    def follow(self, position: int, event: record.AnyRecordEvent) -> None:
        self.is_over = not event.LEAVES_OPEN
        match event:
            case record.Attempted() | record.Sent() | record.Interrupted():
                self._follow_call(position, event)
            case record.Failed(instruction=call) if call:
                self._follow_call(position, event)
            case record.Decided():
                self._skipped, self._is_given_up = {}, False
                self._obstacle = _unsent("its call has not had its turn")
            case record.Skipped():
                self._skip(event)
            case record.Failed(step=Step.DECIDE):
                self._obstacle = _unsent(event.cause.rstrip(". "), "Failed")
            case record.Held():
                self._obstacle, self.held_behind = _held(event.behind), event.behind
            case record.Dismissed() | record.Acknowledged():
                self._give_up(_unsent(f"{event.account} dismissed the record"))
            case record.Cleared():
                self._give_up(_unsent("Imaging cleared it: its person does not exist", "Skipped"))
            case record.Withdrawn() if not self._is_given_up:
                self._give_up(_unsent("Imaging withdrew the record", "Failed"))
            case (
                record.Listed() | record.Failed() | record.Overtaken() | record.Processed()
                | record.Withdrawn() | record.Reopened() | record.Closed()
            ):  # fmt: skip
                pass
            case _:
                assert_never(event)

    def release(self) -> None:
        """The record that held it no longer does."""
        if self.held_behind is not None and self._obstacle == _held(self.held_behind):
            self._obstacle = _unsent(FREE_TO_GO)

    def replace(self) -> None:
        if not self._is_given_up:
            self._give_up(_unsent("Imaging put another change in its place", "Skipped"))

    def read_back(self, position: int, event: read_back.AnyReadBackEvent) -> None:
        """A finding about an earlier call says nothing of a later one."""
        key = event.instruction.key
        about = event.sent_position if isinstance(event, read_back.Found) else position
        if about >= self._called_at.get(key, about + 1):
            is_lost = isinstance(event, read_back.Lost | read_back.Replaced | read_back.Waived)
            self._called[key] = Fate(_READ_BACK[type(event)], event.name, has_arrived=not is_lost)

    def _give_up(self, fate: Fate) -> None:
        self._obstacle, self._is_given_up = fate, True
        self._skipped = {key: f for key, f in self._skipped.items() if f.tone == "Skipped"}

    def _skip(self, event: record.Skipped) -> None:
        fate = _unsent(SKIPPED[event.reason], "Skipped")
        if event.reason in (record.SkipReason.SAME_VALUE, record.SkipReason.NO_DOCUMENTS):
            self._give_up(fate)
        elif event.reason is not record.SkipReason.ALREADY_SENT:
            self._skipped[event.key] = fate

    def _follow_call(
        self,
        position: int,
        event: record.Attempted | record.Sent | record.Interrupted | record.Failed,
    ) -> None:
        key = event.instruction.key if event.instruction else None
        if isinstance(event, record.Attempted):
            self._before_attempt[key] = self._called.get(key)
        if isinstance(event, record.Failed) and event.delivery is not Delivery.IN_DOUBT:
            self._called.pop(key, None)
            if before := self._before_attempt.get(key):
                self._called[key] = before
            self._skipped[key] = _unsent(f"its call failed ({event.delivery})", "Failed")
        else:
            self._called[key] = _ACCEPTED if isinstance(event, record.Sent) else _IN_DOUBT
            if not isinstance(event, record.Attempted):
                self._called_at[key] = position
        if isinstance(event, record.Failed):
            self._obstacle = _unsent("it waits behind a call of the record that failed")
