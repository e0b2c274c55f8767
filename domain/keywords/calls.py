"""This module keeps every call that one record has ever had, and how far each one got.

A call is *stray* if it went out, and Imaging then corrected the record so that it no longer asks
for that call. For example, the call secured claim A, and the corrected record names claim B.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.relation import is_key_keyword
from domain.text import canonical


class CallStatus(StrEnum):
    """A call's status says how far it got. Only read-back can give the last two."""

    DUE = "due"
    SKIPPED = "skipped"
    REFUSED = "refused"
    IN_DOUBT = "in doubt"
    ACCEPTED = "accepted"
    CONFIRMED = "confirmed"
    NOT_CONFIRMED = "not confirmed"


class Stray(StrEnum):
    """A stray call is in one of these states (OPS-006)."""

    TO_BE_REPLACED = "to be replaced"  # by the corrected record's own call for that target
    OPEN = "open"  # a problem for a person
    SETTLED = "settled"


@dataclass(frozen=True, slots=True)
class Origin:
    """An origin keeps what the record said when a call was made, since Imaging may correct it."""

    group: str
    prior_value: str | None
    is_secured_flag: bool


@dataclass(slots=True)
class Call:
    """A call is one instruction, with what has become of it.

    `due` and `accepted` are counts, because a record that lists an update twice sends it twice.
    """

    instruction: Instruction
    due: int = 0  # how many times it is still to be sent
    accepted: int = 0  # how many times OnBase has accepted it for the present change
    is_unanswered: bool = False  # it was attempted, and no outcome is recorded yet
    is_in_doubt: bool = False  # it may have arrived, and has not been accepted since
    was_in_doubt: bool = False  # at any time, even if it was accepted later
    reached: int | None = None  # the last version at which OnBase accepted it, or may have
    finished: int | None = None  # the version of the record's first ending after that
    was_refused: bool = False  # on its last attempt; it certainly did not arrive then
    replaced_by: int | None = None  # the newer record for which it was skipped
    is_standing: bool = False  # accepted for this change, which has sent no other value since
    origin: Origin | None = None
    stray: Stray | None = None

    @property
    def status(self) -> CallStatus:
        if self.is_unanswered or self.is_in_doubt:
            return CallStatus.IN_DOUBT
        if self.was_refused:
            return CallStatus.REFUSED
        if self.due:
            return CallStatus.DUE
        return CallStatus.ACCEPTED if self.reached else CallStatus.SKIPPED


@dataclass
class Calls:
    """This holds all of one record's calls.

    They are indexed by key, so an event about one call takes the same time however many there are.
    """

    entries: list[Call] = field(default_factory=list)
    due: int = 0
    unanswered: int = 0
    last_value: str | None = None

    def __post_init__(self) -> None:
        self._by_key: dict[Key, list[Call]] = {}
        for call in self.entries:
            self._by_key.setdefault(call.instruction.key, []).append(call)
        self.open_strays = {c.instruction: c for c in self.entries if c.stray is Stray.OPEN}

    def __getitem__(self, instruction: Instruction) -> Call:
        """Returns a blank call for an instruction that the record never had."""
        return self._find(instruction) or Call(instruction)

    def to(self, key: Key | None) -> list[Call]:
        return self._by_key.get(key, []) if key else []

    def split(
        self, instructions: Iterable[Instruction]
    ) -> tuple[list[Instruction], list[Instruction]]:
        """Divides the instructions into those that are due and the others, keeping their order."""
        due: list[Instruction] = []
        others: list[Instruction] = []
        seen: Counter[Instruction] = Counter()
        for instruction in instructions:
            seen[instruction] += 1
            (due if seen[instruction] <= self[instruction].due else others).append(instruction)
        return due, others

    def expect(self, instructions: Sequence[Instruction] = ()) -> None:
        """Replaces the due calls with these, apart from any that OnBase has already accepted."""
        for call in self.entries:
            call.due = 0
        self.due = 0
        for instruction, times in Counter(instructions).items() if instructions else ():
            call = self._entry(instruction)
            call.due = max(times - call.accepted, 0)
            self.due += call.due

    def skip(self, key: Key | None, newer: int | None) -> None:
        for call in self.to(key):
            if call.due:
                call.was_refused, call.replaced_by = False, newer
                self._settle_strays_under(call.instruction)
            self.due, call.due = self.due - call.due, 0

    def attempt(self, instruction: Instruction, version: int, origin: Origin) -> None:
        if instruction.value != self.last_value:
            # This overwrites the earlier value, which must go again if the record changes back.
            self.start_afresh()
            self.last_value = instruction.value
        call = self._entry(instruction)
        call.instruction, call.origin = instruction, origin  # with today's count and policy
        self.set_stray(call, None)
        if call.is_unanswered:  # format 1 has no Interrupted
            call.is_in_doubt, call.reached = True, version - 1
        else:
            call.is_unanswered, self.unanswered = True, self.unanswered + 1
        call.was_refused, call.replaced_by = False, None

    def accept(self, instruction: Instruction, version: int) -> None:
        call = self._answered(instruction)
        call.is_in_doubt, call.is_standing = False, True
        call.accepted, call.reached = call.accepted + 1, version
        self._settle_strays_under(instruction)
        if call.due:
            call.due, self.due = call.due - 1, self.due - 1

    def refuse(self, instruction: Instruction) -> None:
        self._answered(instruction).was_refused = True

    def doubt(self, instruction: Instruction, version: int) -> None:
        call = self._answered(instruction)
        call.is_in_doubt = call.was_in_doubt = True
        call.reached = version

    def finish(self, version: int) -> None:
        """When the record ends, nothing is due any more, and an unanswered call is in doubt."""
        self.expect()
        self.unanswered = 0
        for call in self.entries:
            if call.is_unanswered:  # format 1 has no Interrupted
                call.is_unanswered, call.is_in_doubt, call.reached = False, True, version
            if call.reached:
                call.finished = call.finished or version

    def forget_acceptances(self) -> None:
        for call in self.entries:
            call.accepted = 0

    def start_afresh(self) -> None:
        """Forgets what OnBase has accepted, because another value or another change follows."""
        for call in self.entries:
            call.accepted, call.is_standing = 0, False

    # Calls that the record no longer asks for

    def set_stray(self, call: Call, stray: Stray | None) -> None:
        call.stray = stray
        if stray is Stray.OPEN:
            self.open_strays[call.instruction] = call
        elif self.open_strays:
            self.open_strays.pop(call.instruction, None)

    def give_up_replacing(self, outcome: Stray) -> None:
        """Gives this outcome to each stray call whose replacement is not due after all."""
        for call in self.entries:
            if call.stray is Stray.TO_BE_REPLACED and not any(
                other.due and _replaces(other.instruction, call.instruction)
                for other in self.to(call.instruction.key)
            ):
                self.set_stray(call, outcome)

    def dismiss_strays(self) -> None:
        """An operator has undone the stray calls, so each is due if the record changes back."""
        for call in list(self.open_strays.values()):
            call.accepted, call.is_standing = 0, False
            self.set_stray(call, Stray.SETTLED)

    def _settle_strays_under(self, instruction: Instruction) -> None:
        for call in self.to(instruction.key):
            if call.stray and _replaces(instruction, call.instruction):
                self.set_stray(call, Stray.SETTLED)

    def _answered(self, instruction: Instruction) -> Call:
        call = self._entry(instruction)
        if call.is_unanswered:
            call.is_unanswered, self.unanswered = False, self.unanswered - 1
        return call

    def _find(self, instruction: Instruction) -> Call | None:
        for call in self._by_key.get(instruction.key, ()):
            if call.instruction == instruction:
                return call
        return None

    def _entry(self, instruction: Instruction) -> Call:
        call = self._find(instruction)
        if call is None:
            call = Call(instruction)
            self.entries.append(call)
            self._by_key.setdefault(instruction.key, []).append(call)
        return call


def _replaces(later: Instruction, earlier: Instruction) -> bool:
    """Whether the later of a record's two calls by one key overwrites the earlier.

    It never overwrites a key change, after which that key no longer finds the documents.
    """
    return (
        later.custom_query == earlier.custom_query
        and canonical(later.keyword) == canonical(earlier.keyword)
        and not is_key_keyword(earlier.keyword)
    )
