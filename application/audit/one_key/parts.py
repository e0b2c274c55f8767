"""The part of each event that is about the key asked for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar, assert_never

from application.audit.context import Basis, call_in
from application.audit.one_key.withholding import Withholding
from application.ports.journal import JournalReader, Selection
from domain.catalogue import AnyEvent
from domain.keys import Key, KeyType
from domain.keywords import events as record
from domain.keywords.instruction import Instruction
from domain.keywords.readback.events import AnyReadBackEvent
from domain.keywords.records import Record
from domain.keywords.renames import is_key_keyword, keys_among, renamed_by
from domain.keywords.sync import KeywordSync
from domain.retention import events as batch
from domain.retention.claims import DueClaim, claim_numbers
from domain.retention.holds import AnyHoldEvent, Excluded, normalised_claim_number
from domain.text import canonical

E = TypeVar("E", bound=AnyEvent)


class Shortfall(Enum):
    """How a record came to be processed, though OnBase accepted no call for this key."""

    NO_CALL = auto()
    NONE_ACCEPTED = auto()
    IN_DOUBT = auto()


@dataclass(frozen=True)
class Part:
    """`event` names no other key. `others` counts the calls, keys or claims left out of it."""

    event: AnyEvent
    key: Key
    basis: Record | None = None
    others: int = 0
    shortfall: Shortfall | None = None


class View(NamedTuple):
    """A record as it may be shown. With no `key`, it is not about the one asked for."""

    whole: Record
    key: Key | None
    shown: Record
    hides_values: bool  # they are keys, or belong to another key


class OneKey:
    def __init__(self, journal: JournalReader, key: str) -> None:
        self.key = key.strip()
        self._journal = journal
        self._withhold = Withholding(journal, key)
        self._last: View | None = None

    def part_of(self, event: AnyEvent, basis: Basis) -> Part | None:
        """None for an event that is about other keys only, or about none."""
        if isinstance(event, record.Cleared) and not event.record:
            key = self._among(event.keys)
            others = len(event.keys) - 1
            return Part(amended(event, keys=(key,)), key, others=others) if key else None
        if isinstance(event, record.AnyRecordEvent) and isinstance(basis, Record):
            return self._of_record(event, basis)
        if isinstance(event, batch.AnyBatchEvent) and isinstance(basis, tuple):
            return self._of_batch(event, basis)
        if isinstance(event, AnyReadBackEvent):
            call = event.instruction
            key = self._among([call.key, *keys_among(call.keyword, call.value)])
            are_keys = is_key_keyword(call.keyword)
            shown = self._withhold(event, hides_values=are_keys)
            return Part(shown, key) if key else None
        if isinstance(event, AnyHoldEvent) and self._is_covered_by(event):
            hold = self._withhold(event)
            return Part(hold, Key(KeyType.CLAIM, canonical(self.key)))
        return None

    def view_of(self, change: Record) -> View:
        """Remembered, since a person's record may have thousands of claims and of events."""
        if not (self._last and self._last.whole is change):
            keys = [*change.all_keys(), *renamed_by(change)]
            is_bystander = not (self._withhold.is_asked(change.keys.trigger) or self.owns(change))
            hides = is_bystander or is_key_keyword(change.keyword)
            shown = self._withhold(self._narrowed(change), hides_values=hides)
            self._last = View(change, self._among(keys), shown, hides)
        return self._last

    def owns(self, change: Record) -> bool:
        """Not if the change only names this key, and updates the documents of others."""
        keys = [update.keys.query for update in change.updates]
        if self._is_of_this_person(change) or any(self.reaches(change, k) for k in keys or [None]):
            return True
        return self._withhold.is_asked(change.keys.trigger) and not any(keys)

    def without_others(self, text: str) -> str:
        return self._withhold(text)

    def reaches(self, change: Record, key: Key | None) -> bool:
        """Whether a call by that key is this key's own, gives it to documents or takes it away."""
        return self._withhold.is_asked(key) or bool(self._among(renamed_by(change)))

    def _of_record(self, event: record.AnyRecordEvent, change: Record) -> Part | None:
        _, key, shown, hides_values = self.view_of(change)
        if key is None or not all(self.reaches(change, to) for to in _singled_out(event)):
            return None
        others = 0
        match event:
            case record.Decided(decision=decision):
                calls = self._own(change, decision.instructions)
                empty = tuple(k for k in decision.without_documents if self.reaches(change, k))
                others = len(decision.instructions) - len(calls)
                own = replace(decision, instructions=calls, without_documents=empty)
                event = amended(event, decision=own)
            case record.Reopened(lost=lost):
                event = amended(event, lost=self._own(change, lost))
                others = len(lost) - len(event.lost)
            case record.Listed() | record.Cleared():
                others = sum(not self._withhold.is_asked(named) for named in change.all_keys())
        if isinstance(event, record.Cleared):
            event = amended(event, keys=(key,))
        if isinstance(event, record.HoldsRecord) and event.record:
            event = amended(event, record=self._narrowed(change))
        event = self._withhold(event, hides_values=hides_values)
        shortfall = self._shortfall(event, change) if isinstance(event, record.Processed) else None
        return Part(event, key, shown, others, shortfall)

    def _of_batch(self, event: batch.AnyBatchEvent, claims: tuple[DueClaim, ...]) -> Part | None:
        own = tuple(claim for claim in claims if self._withhold.is_asked(claim.number))
        if not own:
            return None

        def mine(ids: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(claim.id for claim in own if claim.id in ids)

        others = len(claim_numbers(claims)) - 1
        match event:
            case batch.Planned():
                event = amended(event, claims=own)
            case batch.Attempted():
                event = amended(event, claim_numbers=claim_numbers(own))
            case batch.Marked(ids=ids):
                event, others = amended(event, ids=mine(ids)), len(ids) - len(mine(ids))
            case batch.Superseded():
                event = amended(
                    event,
                    taken_over=mine(event.taken_over),
                    under_legal_hold=mine(event.under_legal_hold),
                    unlisted=mine(event.unlisted),
                )
            case batch.Archived() | batch.Failed() | batch.Resolved() | batch.Withdrawn():
                pass
            case _:
                assert_never(event)
        shown = self._withhold(event)
        return Part(shown, Key(KeyType.CLAIM, own[0].number), others=others)

    def _narrowed(self, change: Record) -> Record:
        own = (update for update in change.updates if self.reaches(change, update.keys.query))
        return replace(change, updates=tuple(own))

    def _own(self, change: Record, calls: Iterable[Instruction]) -> tuple[Instruction, ...]:
        return tuple(call for call in calls if self.reaches(change, call.key))

    def _shortfall(self, event: record.Processed, change: Record) -> Shortfall | None:
        sync = self._journal.load(KeywordSync(event.record_id), event.originator_version)
        appeared, is_person = sync.state.appeared, self._is_of_this_person(change)

        def is_own(call: Instruction) -> bool:
            return is_person or self.reaches(change, call.key)

        own = (call for call in sync.state.calls.entries if is_own(call.instruction))
        if reached := [call for call in own if (call.reached or 0) > appeared]:
            return Shortfall.IN_DOUBT if all(call.is_in_doubt for call in reached) else None
        history = self._journal.entries(Selection(stream=sync.id), limit=event.originator_version)
        attempts = (e for _, e in history if isinstance(e, record.Attempted))
        was_tried = any(e.originator_version > appeared and is_own(e.instruction) for e in attempts)
        return Shortfall.NONE_ACCEPTED if was_tried else Shortfall.NO_CALL

    def _is_of_this_person(self, change: Record) -> bool:
        """No call goes by a person's id, so all of a person's change is their own."""
        key = change.keys.trigger
        return key is not None and key.type is KeyType.PERSON and self._withhold.is_asked(key)

    def _is_covered_by(self, event: AnyHoldEvent) -> bool:
        if isinstance(event, Excluded):
            return self._withhold.is_asked(event.number)
        return normalised_claim_number(event.number) == normalised_claim_number(self.key)

    def _among(self, keys: Iterable[Key]) -> Key | None:
        return next(filter(self._withhold.is_asked, keys), None)


def _singled_out(event: record.AnyRecordEvent) -> list[Key | None]:
    """The key of the one update that it is about, unless it is about the whole record."""
    if isinstance(event, record.Skipped):
        is_of_update = event.key or event.reason is record.SkipReason.UPDATE_WITHOUT_DOCUMENTS
        return [event.key] if is_of_update else []
    return [call.key] if (call := call_in(event)) else []


def amended(event: E, **changes: Any) -> E:
    """mypy does not see the fields that the library gives each kind of event."""
    return replace(event, **changes)
