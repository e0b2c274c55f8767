"""Every call that one record ever had, and how far each got."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.relation import is_key_keyword
from domain.text import canonical


class CallStatus(StrEnum):
    """The last two are known only from read-back, which has a history of its own."""

    DUE = "due"
    SKIPPED = "skipped"
    REFUSED = "refused"
    IN_DOUBT = "in doubt"
    ACCEPTED = "accepted"
    CONFIRMED = "confirmed"
    NOT_CONFIRMED = "not confirmed"


class Stray(StrEnum):
    """How a call stands that went out, and that its record no longer asks for (OPS-006)."""

    TO_BE_REPLACED = "to be replaced"  # by the corrected record's own call for that target
    OPEN = "open"  # a problem for a person
    SETTLED = "settled"


@dataclass(frozen=True, slots=True)
class Origin:
    """What its record was when a call was made. Imaging may correct the record afterwards."""

    group: str
    prior_value: str | None
    is_secured_flag: bool


@dataclass(slots=True)
class Call:
    """A record that lists an update twice sends it twice, hence the counts."""

    instruction: Instruction
    due: int = 0
    accepted: int = 0  # for the present change
    is_unanswered: bool = False
    is_in_doubt: bool = False
    was_in_doubt: bool = False  # ever, whatever came after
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
    """Each event about a call takes the same time, however many calls the record has."""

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
        """One that the record never had is blank."""
        known = (call for call in self.to(instruction.key) if call.instruction == instruction)
        return next(known, None) or Call(instruction)

    def to(self, key: Key | None) -> list[Call]:
        return self._by_key.get(key, []) if key else []

    def split(
        self, instructions: Iterable[Instruction]
    ) -> tuple[list[Instruction], list[Instruction]]:
        """Those of the instructions that are due, and the others, each in order."""
        due: list[Instruction] = []
        others: list[Instruction] = []
        seen: Counter[Instruction] = Counter()
        for instruction in instructions:
            seen[instruction] += 1
            (due if seen[instruction] <= self[instruction].due else others).append(instruction)
        return due, others

    def expect(self, instructions: Iterable[Instruction] = ()) -> None:
        """Makes these due, less what OnBase has accepted, in place of all that was due."""
        for call in self.entries:
            call.due = 0
        for instruction, times in Counter(instructions).items():
            call = self._entry(instruction)
            call.due = max(times - call.accepted, 0)
        self.due = sum(call.due for call in self.entries)

    def skip(self, key: Key | None, newer: int | None) -> None:
        for call in self.to(key):
            if call.due:
                call.was_refused, call.replaced_by = False, newer
                self._settle_strays_under(call.instruction)
            self.due, call.due = self.due - call.due, 0

    def attempt(self, instruction: Instruction, version: int, origin: Origin) -> None:
        if instruction.value != self.last_value:  # should the record change back, it is due again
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
        """For another value or another change, of which OnBase has accepted nothing yet."""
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
        """For the stray calls whose replacements are not due after all."""
        for call in self.entries:
            if call.stray is Stray.TO_BE_REPLACED and not any(
                other.due and _replaces(other.instruction, call.instruction)
                for other in self.to(call.instruction.key)
            ):
                self.set_stray(call, outcome)

    def dismiss_strays(self) -> None:
        """Their documents were put right, so each is due again should the record change back."""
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

    def _entry(self, instruction: Instruction) -> Call:
        call = self[instruction]
        if call not in self.to(instruction.key):
            self.entries.append(call)
            self._by_key.setdefault(instruction.key, []).append(call)
        return call


def _replaces(later: Instruction, earlier: Instruction) -> bool:
    """For two calls of one record by one key. After a key change, its key finds nothing."""
    return (
        later.custom_query == earlier.custom_query
        and canonical(later.keyword) == canonical(earlier.keyword)
        and not is_key_keyword(earlier.keyword)
    )
