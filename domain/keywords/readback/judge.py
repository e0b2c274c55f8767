"""This module judges whether the documents show what a call set (OPS-021).

Each document is judged by what it bears now, and nothing is inferred from the order of past events.
`judge` is pure, and a finding is stored with all of its inputs, so `replay` can repeat it.
"""

from dataclasses import dataclass
from enum import StrEnum

from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import KeywordType, Reading, Seen
from domain.keywords.readback.spelling import is_readable, is_shortened, may_be_same, meanings
from domain.keywords.relation import KeyChange
from domain.text import canonical


class Finding(StrEnum):
    """A finding is what one reading says about a call. `events` explains each of them."""

    CONFIRMED = "confirmed"
    LOST = "lost"
    DOUBLED = "doubled"
    CHANGED = "changed"
    UNKNOWN = "unknown"
    CANNOT_BE_CHECKED = "cannot be checked"


class Obstacle(StrEnum):
    """An obstacle is why a call's fate is unknown, or cannot be checked. The values are stored."""

    # A later reading may overcome these.
    REFUSED = "refused"
    MASKED = "masked"
    TOO_MANY = "too many documents"
    NO_DOCUMENT = "no document visible"
    TOO_FEW = "too few documents"
    # Only a person can settle these.
    KEY_CHANGED_AGAIN = "key changed again"
    KEY_CHANGE_DIFFERS = "key change differs"
    OUT_OF_DATE = "out of date"
    SPELLING = "spelling"
    SHORTENED = "shortened"
    # Only journals of format 2 hold these.
    NEWER_RECORD = "newer record"
    MERGED = "merged"

    @property
    def needs_a_person(self) -> bool:
        return self not in _TEMPORARY


_TEMPORARY = {
    Obstacle.REFUSED,
    Obstacle.MASKED,
    Obstacle.TOO_MANY,
    Obstacle.NO_DOCUMENT,
    Obstacle.TOO_FEW,
}


@dataclass(frozen=True, slots=True)
class NewerValue:
    """This is the value of a newer, up-to-date call with the same keyword and custom query."""

    record_id: int
    key: Key
    value: str | None


@dataclass(frozen=True, slots=True)
class Circumstances:
    """The circumstances are what the journal knows about a call, apart from the call itself."""

    secures: bool = False  # whether the call secures documents
    key_change: KeyChange | None = None  # if the call is one
    outdated_by: int | None = None  # the record whose key change makes the call out of date
    further_keys: tuple[Key, ...] = ()  # its documents have since been given these
    earlier_values: tuple[str, ...] = ()  # what its documents may have shown before it
    newer_values: tuple[NewerValue, ...] = ()
    expects_documents: bool = False  # there should be some, even if Imaging counted none


@dataclass(frozen=True, slots=True)
class Judgement:
    """A judgement is a finding, with the obstacle or the documents that led to it."""

    finding: Finding
    obstacle: Obstacle | None = None
    differing: tuple[Seen, ...] = ()  # the documents that should show the value, and do not

    @property
    def documents(self) -> tuple[str, ...]:
        """The ids of those that differ, in an order that does not depend on OnBase's."""
        return tuple(sorted(document for seen in self.differing for document in seen.documents))

    @property
    def is_inconclusive(self) -> bool:
        """Whether the reading showed too little to say anything about the call."""
        return self.obstacle is not None and not self.obstacle.needs_a_person


def judge(call: Instruction, reading: Reading, circumstances: Circumstances) -> Judgement:
    """Takes the first finding that fits. A difference counts even if the list is incomplete."""
    kind = reading.keyword_type
    differing = tuple(
        seen
        for seen in reading.seen
        if not seen.lacks_keyword
        and not _is_right(seen, call.value, kind, circumstances)
        and not newer_values_shown(seen, kind, circumstances)
    )
    is_out_of_date = circumstances.outdated_by is not None
    if circumstances.key_change and is_out_of_date:
        return Judgement(Finding.UNKNOWN, Obstacle.KEY_CHANGED_AGAIN, differing)
    if not differing:
        return _judge_completeness(call, reading, circumstances)
    if circumstances.key_change:
        return Judgement(Finding.UNKNOWN, Obstacle.KEY_CHANGE_DIFFERS, differing)
    if is_out_of_date:
        return Judgement(Finding.UNKNOWN, Obstacle.OUT_OF_DATE, differing)
    return _judge_difference(call.value, differing, kind, circumstances.earlier_values)


def newer_values_shown(
    seen: Seen, kind: KeywordType, circumstances: Circumstances
) -> list[NewerValue]:
    """Returns the newer calls that reached these documents, and whose value they show."""
    return [
        newer
        for newer in circumstances.newer_values
        if newer.key in seen.keys and _shows_only(seen, newer.value, kind)
    ]


def _is_right(
    seen: Seen, value: str | None, kind: KeywordType, circumstances: Circumstances
) -> bool:
    earlier = circumstances.earlier_values
    if value is not None and any(_may_be_earlier(value, s, kind, earlier) for s in seen.values):
        return False
    if _shows_only(seen, value, kind):
        return True

    # A document that belongs to two claims may rightly show a value for each. That does not
    # excuse one whose two claim numbers are the old and the new number of a renumbering.
    has_several_keys = len({key.type for key in seen.keys}) < len(seen.keys)
    has_old_key = circumstances.key_change and circumstances.key_change.old in seen.keys
    if not has_several_keys or has_old_key:
        return False
    if value is None:
        return bool(earlier) and not any(_is_among(s, earlier, kind) for s in seen.values)
    return any(may_be_same(value, shown, kind) for shown in seen.values)


def _judge_difference(
    value: str | None, differing: tuple[Seen, ...], kind: KeywordType, earlier: tuple[str, ...]
) -> Judgement:
    shown = {text for seen in differing for text in seen.values}
    ours = {text for text in shown if value is not None and may_be_same(value, text, kind)}
    others = shown - ours
    if value is not None:
        is_unreadable = others and not all(is_readable(text, kind) for text in (value, *others))
        if is_unreadable or any(_may_be_earlier(value, text, kind, earlier) for text in ours):
            return Judgement(Finding.UNKNOWN, Obstacle.SPELLING, differing)
        if any(is_shortened(value, text, kind) for text in others):
            return Judgement(Finding.UNKNOWN, Obstacle.SHORTENED, differing)

    # One document with an unexplained value calls for a person, since a repair would overwrite it.
    in_its_place = (t for seen in differing if ours.isdisjoint(seen.values) for t in seen.values)
    if not all(_is_among(text, earlier, kind) for text in in_its_place):
        return Judgement(Finding.CHANGED, differing=differing)
    return Judgement(Finding.DOUBLED if ours else Finding.LOST, differing=differing)


def _judge_completeness(
    call: Instruction, reading: Reading, circumstances: Circumstances
) -> Judgement:
    """No document that was seen differs. That is proof only if all of them were seen."""
    counted, found = call.document_count or 0, len(reading.documents)
    unseen = Finding.UNKNOWN if circumstances.expects_documents else Finding.CANNOT_BE_CHECKED
    if reading.refusal is not None:
        return Judgement(Finding.UNKNOWN, Obstacle.REFUSED)
    if reading.keyword_type.is_masked:
        return Judgement(unseen, Obstacle.MASKED)
    if reading.is_cut_off:
        return Judgement(Finding.UNKNOWN, Obstacle.TOO_MANY)
    if not found:
        return Judgement(Finding.UNKNOWN if counted else unseen, Obstacle.NO_DOCUMENT)
    if circumstances.secures and found < counted:
        return Judgement(Finding.UNKNOWN, Obstacle.TOO_FEW)
    return Judgement(Finding.CONFIRMED)


def _shows_only(seen: Seen, value: str | None, kind: KeywordType) -> bool:
    if value is None:
        return not seen.values
    return bool(seen.values) and all(may_be_same(value, shown, kind) for shown in seen.values)


def _is_among(shown: str, values: tuple[str, ...], kind: KeywordType) -> bool:
    return any(may_be_same(value[: kind.max_length], shown, kind) for value in values)


def _may_be_earlier(value: str, shown: str, kind: KeywordType, earlier: tuple[str, ...]) -> bool:
    """Whether what is shown could be the value, and could as well be an earlier one.

    After a change from 04/03/2026 to 03/04/2026, either could be shown as 2026-03-04.
    """
    if canonical(value) == canonical(shown) or not may_be_same(value, shown, kind):
        return False
    is_ambiguous = len(meanings(value, kind) | meanings(shown, kind)) > 1
    rivals = (text for text in earlier if canonical(text) != canonical(value))
    return is_ambiguous and any(may_be_same(rival, shown, kind) for rival in rivals)
