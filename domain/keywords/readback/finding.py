"""What a reading says of an accepted call (OPS-021)."""

from dataclasses import dataclass
from enum import StrEnum

from domain.keys import Key
from domain.keywords.readback.reading import KeywordType, Reading, Seen
from domain.keywords.readback.spelling import is_readable, is_shortened, may_be_same, meanings
from domain.text import canonical


class Finding(StrEnum):
    CONFIRMED = "confirmed"
    LOST = "lost"
    DOUBLED = "doubled"
    CHANGED = "changed"  # by someone else
    UNKNOWN = "unknown"


class Doubt(StrEnum):
    """Why a finding is unknown."""

    REFUSED = "refused"
    MASKED = "masked"
    TOO_MANY = "too many documents"
    NO_DOCUMENT = "no document visible"
    NEWER_RECORD = "newer record"
    SPELLING = "spelling"
    SHORTENED = "shortened"
    MERGED = "merged"


@dataclass(frozen=True, slots=True)
class Renumbering:
    """A record has since changed which documents the call's key finds (OPS-025)."""

    record_id: int
    key: Key  # under which they were read
    counted: int | None = None  # how many are the call's; None if all should bear its value
    is_own: bool = False  # the call is that change itself, and its old key finds nothing
    may_be_others: bool = False  # the key was used again, and they may not have left it


@dataclass(frozen=True, slots=True)
class Known:
    """What else the journal holds about that keyword on those documents."""

    earlier_values: tuple[str, ...] = ()  # the record's prior value among them
    newer_record: int | None = None  # one whose call may overlap, or that was not sent
    renumbering: Renumbering | None = None
    lost_key_change: int | None = None  # the record that should have given them the call's key


def judge(value: str | None, reading: Reading, known: Known) -> Finding | Doubt:
    """`value` is what the call set; None for a deletion."""
    if known.lost_key_change is not None:
        return Finding.LOST  # whatever the key's other documents show
    doubt = hindrance(reading)
    may_be_others = known.renumbering and known.renumbering.may_be_others
    if may_be_others and doubt in (None, Doubt.NO_DOCUMENT):
        return Doubt.MERGED
    if doubt:
        return doubt
    if shows_exactly(value, reading) or (known.renumbering and known.renumbering.is_own):
        return Finding.CONFIRMED
    return _judge_difference(value, reading, known)


def _judge_difference(value: str | None, reading: Reading, known: Known) -> Finding | Doubt:
    kind = reading.keyword_type
    shown = {text for seen in reading.seen for text in seen.values}
    ours = {text for text in shown if value is not None and may_be_same(value, text, kind)}
    others = shown - ours
    is_on_all = value is not None and all(ours.intersection(seen.values) for seen in reading.seen)

    if value is not None and any(_could_be_earlier(value, text, kind, known) for text in ours):
        return Doubt.SPELLING
    if is_on_all and not others:
        return Finding.CONFIRMED
    if known.newer_record is not None:
        return Doubt.NEWER_RECORD
    if value is not None and others:
        if not all(is_readable(text, kind) for text in (value, *others)):
            return Doubt.SPELLING
        if any(is_shortened(value, text, kind) for text in others):
            return Doubt.SHORTENED
    if is_on_all:
        return Finding.DOUBLED
    if known.renumbering:
        lacking = [s for s in reading.seen if (ours.isdisjoint(s.values) if value else s.values)]
        return _judge_renumbered(lacking, reading, known.renumbering.counted, known)
    # One strange value on one document is enough: a repair would overwrite it with the rest.
    is_ours_to_mend = all(_is_earlier(text, kind, known) for text in others)
    return Finding.LOST if is_ours_to_mend else Finding.CHANGED


def _judge_renumbered(
    lacking: list[Seen], reading: Reading, counted: int | None, known: Known
) -> Finding | Doubt:
    """Other documents may share the key, and nothing tells which of them are the call's."""
    bearing = len(reading.documents) - sum(len(seen.documents) for seen in lacking)
    if counted is not None and bearing >= counted:
        return Doubt.MERGED
    kind = reading.keyword_type
    is_untouched = (all(_is_earlier(text, kind, known) for text in s.values) for s in lacking)
    return Finding.LOST if any(is_untouched) else Finding.CHANGED


def shows_exactly(value: str | None, reading: Reading) -> bool:
    """If so, nothing else that the journal holds bears on the finding."""
    expected = set() if value is None else {canonical(value)}
    return all(set(map(canonical, seen.values)) == expected for seen in reading.seen)


def hindrance(reading: Reading) -> Doubt | None:
    """Why the reading says nothing of any value."""
    if reading.refusal is not None:
        return Doubt.REFUSED
    if reading.keyword_type.is_masked:
        return Doubt.MASKED
    if reading.is_cut_off:
        return Doubt.TOO_MANY
    return None if reading.seen else Doubt.NO_DOCUMENT


def _is_earlier(shown: str, kind: KeywordType, known: Known) -> bool:
    return any(
        may_be_same(earlier[: kind.max_length], shown, kind) for earlier in known.earlier_values
    )


def _could_be_earlier(value: str, shown: str, kind: KeywordType, known: Known) -> bool:
    """After a change from 04/03/2026 to 03/04/2026, either could be shown as 2026-03-04."""
    sent = meanings(value, kind)
    if canonical(value) == canonical(shown) or len(sent | meanings(shown, kind)) == 1:
        return False
    rivals = (text for text in known.earlier_values if canonical(text) != canonical(value))
    return any(may_be_same(rival, shown, kind) for rival in rivals)
