"""What a reading of OnBase's documents showed, in plain words."""

from collections.abc import Sequence

from application.wording import counted
from domain.keywords.instruction import Instruction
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
    Obstacle.KEY_CHANGE_DIFFERS: "some documents do not show the new key alone",
    Obstacle.OUT_OF_DATE: "a key has changed since, so the documents that differ may be others",
    Obstacle.SPELLING: "the spelling of the date or number leaves it open",
    Obstacle.SHORTENED: "OnBase seems to have cut or rounded the value",
    Obstacle.NEWER_RECORD: "a newer record may bear on the same documents",
    Obstacle.MERGED: "the documents found may be others that share the key",
}


def expectation(call: Instruction) -> str:
    return f"{call.keyword} of {call.key} should be {values_in_words([call.value])}"


def obstacle_in_words(obstacle: Obstacle, reading: Reading) -> str:
    is_explained = obstacle is Obstacle.REFUSED and reading.refusal
    return str(reading.refusal) if is_explained else _OBSTACLES[obstacle]


def seen_in_words(seen: Sequence[Seen]) -> str:
    """For example: `"N" on documents 1004, 1005; nothing on document 1006`."""
    by_values: dict[tuple[str, ...], list[str]] = {}
    for alike in seen:
        by_values.setdefault(alike.values, []).extend(alike.documents)
    parts = [f"{values_in_words(values)} on {_named(ids)}" for values, ids in by_values.items()]
    more = ["and other values"] if parts[_MOST_NAMED:] else []
    return "; ".join(parts[:_MOST_NAMED] + more)


def shortfall_in_words(call: Instruction, reading: Reading) -> str:
    """Empty unless the reading has fewer documents than Imaging counted."""
    is_short = 0 < len(reading.documents) < (call.document_count or 0)
    return f"Imaging counted {counted(call.document_count or 0, 'document')}." if is_short else ""


def values_in_words(values: Sequence[str | None]) -> str:
    return " and ".join(f'"{value}"' for value in values if value is not None) or "nothing"


def _named(documents: Sequence[str]) -> str:
    named, rest = documents[:_MOST_NAMED], len(documents) - _MOST_NAMED
    noun = "document" if len(named) == 1 else "documents"
    return f"{noun} {', '.join(named)}" + (f" and {rest:,} more" if rest > 0 else "")
