"""A reading is what OnBase shows of one keyword, on the documents that a query finds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from domain.keys import Key
from domain.text import canonical


class DataType(StrEnum):
    """A data type says how a keyword's values are compared."""

    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    DATE_TIME = "date and time"


@dataclass(frozen=True, slots=True)
class KeywordType:
    """A keyword type describes how OnBase keeps a keyword's values."""

    data_type: DataType = DataType.TEXT
    is_masked: bool = False  # OnBase hides its values for security
    max_length: int | None = None
    punctuation: str = ""  # what its format may add or strip, as in 555-0100


@dataclass(frozen=True, slots=True)
class Seen:
    """This is a group of documents that show the same values, and bear the same keys."""

    values: tuple[str, ...]
    documents: tuple[str, ...]
    keys: tuple[Key, ...] = ()
    lacks_keyword: bool = False  # their document type does not have the keyword at all

    def shows_exactly(self, value: str | None) -> bool:
        """Whether they show that value alone, in that spelling. None stands for no value."""
        return set(map(canonical, self.values)) == (set() if value is None else {canonical(value)})


@dataclass(frozen=True, slots=True)
class Reading:
    """A reading is OnBase's answer to one query, or to several for the same keyword."""

    keyword_type: KeywordType = KeywordType()
    seen: tuple[Seen, ...] = ()
    is_cut_off: bool = False  # the query finds more documents than these
    refusal: str | None = None  # why OnBase did not run the query, or did not show the keyword

    @property
    def documents(self) -> list[str]:
        return [document for seen in self.seen for document in seen.documents]


def grouped(sightings: Iterable[Seen]) -> tuple[Seen, ...]:
    """Joins the documents that look alike. A document that was seen twice counts once."""
    alike_by_document = {
        document: replace(seen, documents=()) for seen in sightings for document in seen.documents
    }
    groups: defaultdict[Seen, list[str]] = defaultdict(list)
    for document, alike in alike_by_document.items():
        groups[alike].append(document)
    return tuple(replace(alike, documents=tuple(ids)) for alike, ids in groups.items())


def combined(readings: Sequence[Reading]) -> Reading:
    """Joins the readings of one keyword under several keys into one."""
    return Reading(
        readings[0].keyword_type,
        grouped(seen for reading in readings for seen in reading.seen),
        is_cut_off=any(reading.is_cut_off for reading in readings),
        refusal=next((reading.refusal for reading in readings if reading.refusal), None),
    )
