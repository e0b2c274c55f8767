"""Takes other keys out of an event, wherever they stand: in a field, a value or free text."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import Any, TypeVar

from application.index import attempted_tag, hold_tag, key_tag
from application.ports.journal import JournalReader
from domain.keys import Key, Keys
from domain.keywords.records import Defect
from domain.retention.holds import normalised_claim_number
from domain.text import canonical, is_blank

T = TypeVar("T")

WITHHELD = "[withheld]"

# Text in any other field is searched for keys, so a new field is safe without being named here.
_NEVER_KEYS = {
    "run", "batch", "rule", "rules", "account", "audit_user", "keyword", "custom_query",
    "doc_type_group", "close_date", "documents", "punctuation",
}  # fmt: skip
_VALUES = {"prior_value", "new_value", "value", "values", "earlier_values"}
_PIECE = re.compile(r"\d+|[^\W\d_]+|\S")
_MOST_WORDS, _MOST_PIECES = 5, 40  # of a key in free text
_SHORTEST_SHAPE = 6


class Withholding:
    """In free text, a key is any that the journal knows, and any word shaped like the one asked.

    So a number that is no key may be withheld too, which does less harm than the reverse.
    """

    def __init__(self, journal: JournalReader, key: str) -> None:
        self._journal = journal
        self._key = canonical(key)
        self._own = re.compile(re.escape(self._key), re.IGNORECASE)
        self._no_keys: set[str] = set()
        self._keys_in = lru_cache(maxsize=4096)(self._find_keys)

    def is_asked(self, key: Key | str | None) -> bool:
        return canonical(key.value if isinstance(key, Key) else key) == self._key

    def __call__(self, whole: T, *, hides_values: bool = False) -> T:
        def without(value: Any, name: str = "") -> Any:
            match value:
                case Enum():
                    return value
                case Key():
                    return Key(value.type, self._only_asked(value.value))
                case Keys():
                    given = {f.name: getattr(value, f.name) for f in fields(value)}
                    return Keys(**{n: key and self._only_asked(key) for n, key in given.items()})
                case Defect():  # nobody can tell what the unread part of a record holds
                    return Defect(without(value.problem), WITHHELD)
                case str() if name == "number" or (hides_values and name in _VALUES):
                    return self._only_asked(value)
                case str() if name not in _NEVER_KEYS:
                    return self._text(value, is_prose=name not in _VALUES)
                case tuple():
                    return tuple(without(item, name) for item in value)
            if is_dataclass(value) and not isinstance(value, type):
                parts = {f.name: without(getattr(value, f.name), f.name) for f in fields(value)}
                return replace(value, **parts)
            return value

        shown: T = without(whole)
        return shown

    def _only_asked(self, key: str) -> str:
        return key if is_blank(key) or self.is_asked(key) else WITHHELD

    def _text(self, text: str, *, is_prose: bool) -> str:
        shown, position = [], 0
        for start, end in self._keys_in(text, is_prose):
            if start >= position:
                shown += [text[position:start], WITHHELD]
            position = max(position, end)
        return "".join([*shown, text[position:]])

    def _find_keys(self, text: str, is_prose: bool) -> list[tuple[int, int]]:
        own = [match.span() for match in self._own.finditer(text)]
        spans = [
            (start, end)
            for start, end in _stretches(text)
            if not any(first <= start and end <= last for first, last in own)
        ]
        tags = {s: self._tags_of(s) for s in {text[a:b] for a, b in spans} - self._no_keys}
        known = self._journal.known_tags(set().union(*tags.values()))
        self._no_keys.update(stretch for stretch, its in tags.items() if known.isdisjoint(its))
        return [
            (start, end)
            for start, end in spans
            if text[start:end] not in self._no_keys
            or (is_prose and self._is_shaped_alike(text, start, end))
        ]

    def _tags_of(self, stretch: str) -> set[str]:
        """Retention takes any spelling for a claim that a legal hold would (DEP-012)."""
        is_trimmed = stretch[0].isalnum() and stretch[-1].isalnum()
        if is_trimmed and normalised_claim_number(stretch) not in (
            "",
            normalised_claim_number(self._key),
        ):
            return {key_tag(stretch), hold_tag(stretch), attempted_tag(stretch)}
        return {key_tag(stretch)}

    def _is_shaped_alike(self, text: str, start: int, end: int) -> bool:
        is_word = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
        is_telling = end - start == len(self._key) >= _SHORTEST_SHAPE and not self._key.isalpha()
        return is_word and is_telling and _shape(text[start:end]) == _shape(self._key)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Where a key could stand: from the start of some digits, letters or mark, to such an end."""
    pieces = [match.span() for match in _PIECE.finditer(text)]
    for number, (start, _) in enumerate(pieces):
        for _, end in pieces[number : number + _MOST_PIECES]:
            if text.count(" ", start, end) >= _MOST_WORDS:
                break
            if any(map(str.isalnum, text[start:end])):
                yield start, end


def _shape(key: str) -> str:
    return "".join("9" if c.isdigit() else "A" if c.isalpha() else c for c in key)
