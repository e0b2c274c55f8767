"""What OnBase shows of one keyword, on the documents that a call's query finds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from domain.text import is_blank


class DataType(StrEnum):
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    DATE_TIME = "date and time"


@dataclass(frozen=True, slots=True)
class KeywordType:
    """How OnBase keeps a keyword's values."""

    data_type: DataType = DataType.TEXT
    is_masked: bool = False  # for security, so that its values are not shown
    max_length: int | None = None
    punctuation: str = ""  # what its format may add or strip, as in 555-0100


@dataclass(frozen=True, slots=True)
class Seen:
    """The documents that bear just these values."""

    values: tuple[str, ...]
    documents: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    keyword_type: KeywordType = KeywordType()
    seen: tuple[Seen, ...] = ()
    is_cut_off: bool = False
    refusal: str | None = None  # why OnBase cannot run this query, or show this keyword

    @property
    def documents(self) -> list[str]:
        return [document for seen in self.seen for document in seen.documents]


def grouped(values_by_document: Mapping[str, Iterable[str]]) -> tuple[Seen, ...]:
    """A blank is no value, and a value that a document bears twice is one."""
    groups = defaultdict(list)
    for document, values in values_by_document.items():
        groups[tuple(sorted({value for value in values if not is_blank(value)}))].append(document)
    return tuple(Seen(values, tuple(documents)) for values, documents in groups.items())
