"""Every call that one record ever had, and how far each got."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from domain.keys import Key
from domain.keywords.instruction import Instruction


class CallStatus(StrEnum):
    """The last two are known only from read-back, which has a history of its own."""

    DUE = "due"
    SKIPPED = "skipped"
    REFUSED = "refused"
    IN_DOUBT = "in doubt"
    ACCEPTED = "accepted"
    CONFIRMED = "confirmed"
    NOT_CONFIRMED = "not confirmed"


@dataclass(slots=True)
class Call:
    """A record that lists an update twice sends it twice, hence the counts."""

    instruction: Instruction
    due: int = 0
    accepted: int = 0  # for the present change
    is_unanswered: bool = False
    is_in_doubt: bool = False
    doubted_at: datetime | None = None  # when a doubt was last recorded, whatever came after
    reached: int | None = None  # the last version at which OnBase accepted it, or may have
    finished: int | None = None  # the version of the record's first ending after that
    was_refused: bool = False  # on its last attempt; it certainly did not arrive then
    replaced_by: int | None = None  # the newer record for which it was skipped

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
            self.due, call.due = self.due - call.due, 0

    def attempt(self, instruction: Instruction, version: int) -> None:
        if instruction.value != self.last_value:  # should the record change back, it is due again
            self.forget_acceptances()
            self.last_value = instruction.value
        call = self._entry(instruction)
        if call.is_unanswered:  # format 1 has no Interrupted
            call.is_in_doubt, call.reached = True, version - 1
        else:
            call.is_unanswered, self.unanswered = True, self.unanswered + 1
        call.was_refused, call.replaced_by = False, None

    def accept(self, instruction: Instruction, version: int) -> None:
        call = self._answered(instruction)
        call.is_in_doubt = False
        call.accepted, call.reached = call.accepted + 1, version
        if call.due:
            call.due, self.due = call.due - 1, self.due - 1

    def refuse(self, instruction: Instruction) -> None:
        self._answered(instruction).was_refused = True

    def doubt(self, instruction: Instruction, version: int, time: datetime) -> None:
        call = self._answered(instruction)
        call.is_in_doubt = True
        call.reached, call.doubted_at = version, time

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
