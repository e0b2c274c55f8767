"""This module puts a reading of OnBase's documents into words, for `confirm` and `reconcile`."""

from collections.abc import Sequence
from typing import assert_never

from application.wording import counted, sentence
from domain.keywords.instruction import Instruction
from domain.keywords.readback import events
from domain.keywords.readback.judge import Obstacle
from domain.keywords.readback.reading import Reading, Seen

_MOST_NAMED = 10  # a journaled finding, and the output of `reconcile`, hold them all

_OBSTACLES = {
    Obstacle.REFUSED: "OnBase refused the query",
    Obstacle.MASKED: "OnBase masks that keyword",
    Obstacle.TOO_MANY: "the query finds more documents than readback.max_documents",
    Obstacle.NO_DOCUMENT: "the read-back account sees no document for that key",
    Obstacle.TOO_FEW: "the read-back account sees fewer documents than Imaging counted",
    Obstacle.KEY_CHANGED_AGAIN: "a newer record has changed one of those keys again",
    Obstacle.KEY_CHANGE_DIFFERS: "some documents still show the old key, or another",
    Obstacle.OUT_OF_DATE: "a key has changed since, so the documents that differ may be others",
    Obstacle.SPELLING: "the spelling of the date or number leaves it open",
    Obstacle.SHORTENED: "OnBase seems to have cut or rounded the value",
    Obstacle.NEWER_RECORD: "a newer record may bear on the same documents",
    Obstacle.MERGED: "the documents found may be others that share the key",
}


def expectation(call: Instruction) -> str:
    return f"{call.keyword} of {call.key} should be {_values([call.value])}"


def obstacle_in_words(obstacle: Obstacle, reading: Reading) -> str:
    is_explained = obstacle is Obstacle.REFUSED and reading.refusal
    return str(reading.refusal) if is_explained else _OBSTACLES[obstacle]


def seen_in_words(seen: Sequence[Seen]) -> str:
    """For example: `"N" on documents 1004, 1005; nothing on document 1006`."""
    by_values: dict[tuple[str, ...], list[str]] = {}
    for alike in seen:
        by_values.setdefault(alike.values, []).extend(alike.documents)
    parts = [f"{_values(values)} on {_named(ids)}" for values, ids in by_values.items()]
    more = ["and other values"] if parts[_MOST_NAMED:] else []
    return "; ".join(parts[:_MOST_NAMED] + more)


def _values(values: Sequence[str | None]) -> str:
    return " and ".join(f'"{value}"' for value in values if value is not None) or "nothing"


def _named(documents: Sequence[str]) -> str:
    named, rest = documents[:_MOST_NAMED], len(documents) - _MOST_NAMED
    noun = "document" if len(named) == 1 else "documents"
    return f"{noun} {', '.join(named)}" + (f" and {rest:,} more" if rest > 0 else "")


# A journaled finding


def finding_in_words(event: events.AnyFinding) -> str:
    parts = (_finding(event), _key_changes(event), _seen(event), _closing_remark(event))
    return " ".join(filter(None, parts))


def _finding(event: events.AnyFinding) -> str:
    expected = expectation(event.instruction)
    match event:
        case events.Confirmed():
            return f"OnBase applied the call: {expected}."
        case events.Lost():
            return f"OnBase lost the call: {expected}."
        case events.Doubled():
            return f"OnBase holds several values: {expected} alone."
        case events.Changed():
            return f"OnBase holds a value that the journal does not know: {expected}."
        case events.Unknown() | events.Uncheckable():
            why = obstacle_in_words(event.doubt, event.reading) if event.doubt else "nobody knows"
            return f"{expected}, but {sentence(why)}"
        case _:
            assert_never(event)


def _key_changes(event: events.FindingEvent) -> str:
    known, parts = event.circumstances, []
    if known and known.outdated_by is not None:
        parts.append(f"Record {known.outdated_by} has since changed a key.")
    if known and known.further_keys:
        parts.append(f"It was also read under {' and '.join(map(str, known.further_keys))}.")
    return " ".join(parts)


def _seen(event: events.FindingEvent) -> str:
    """If some documents differ, only those are named."""
    differing = set(event.differing)
    seen = [each for each in event.reading.seen if not differing or differing & {*each.documents}]
    if not seen:
        return ""
    by_imaging = event.instruction.document_count or 0
    is_short = len(event.reading.documents) < by_imaging
    shortfall = f" Imaging counted {counted(by_imaging, 'document')}." if is_short else ""
    return f"The query shows {seen_in_words(seen)}.{shortfall}"


def _closing_remark(event: events.FindingEvent) -> str:
    if event.circumstances is None:
        return "This finding was made under earlier rules."
    return f"It is not repaired, since {event.remedy.bar}." if event.remedy.bar else ""
