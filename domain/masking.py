"""This module says which keywords are sensitive, and hides their values from people (OPS-031).

Every rule about masking is here. It is applied in two places. The journal's reader masks each event
before any view sees it, so a view needs no code of its own for this. A command that must work on
the real values, such as a job or `replay`, masks what it is about to print.
"""

import calendar
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache, lru_cache
from typing import Any, Self, TypeVar, cast

from domain.keys import Key
from domain.text import canonical, is_blank, upper

T = TypeVar("T")

MASK = "[masked]"
ALWAYS_SENSITIVE = ("SSN", "SOCIAL SECURITY", "TAX ID", "BIRTH", "BIRTHDATE", "DOB")

# The fields that hold a keyword's values, and those that hold free text, which may quote them.
_VALUE_FIELD = re.compile(r"(\w+_)?values?|received")
_TEXT_FIELDS = {"cause", "detail", "error", "problem", "reason", "refusal", "text"}
_SHORT = 4  # fewer letters and digits than this may be in a text by chance
_PUNCTUATION = r"[\W_]{0,3}"
_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]{2})")
_MONTH_NAMES = {
    str(n): rf"(?<![a-z])(?:{calendar.month_name[n]}|{calendar.month_abbr[n]})(?![a-z])"
    for n in range(1, 13)
}


class Masked(str):
    """A masked value reads as "[masked]", but it compares as the real value does.

    So a view can still tell whether two calls set the same value, and whatever it prints, joins or
    exports is the mask.
    """

    _real: str

    def __new__(cls, real: str) -> Self:
        masked = super().__new__(cls, MASK)
        masked._real = real._real if isinstance(real, Masked) else real
        return masked

    def __eq__(self, other: object) -> bool:
        return self._real == (other._real if isinstance(other, Masked) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._real)

    # `domain.text` compares values through these two.

    def upper(self) -> "Masked":
        return Masked(upper(self._real))

    def strip(self, characters: str | None = None, /) -> "Masked":
        return Masked(self._real.strip(characters))


class Masking:
    """This knows the sensitive keywords, both the usual ones and a site's own, and masks them."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        phrases = map(_words_of, (*ALWAYS_SENSITIVE, *names))
        self._phrases = [f" {phrase}{plural} " for phrase in phrases for plural in ("", "S")]
        self._covers = lru_cache(maxsize=1000)(self.covers)  # it is asked for every event

    def covers(self, keyword: str | None) -> bool:
        """Matches whole words: SSN covers CLAIMANT_SSN, ClaimantSSN and CLAIMANT SSNS.

        DOB does not cover ADOBE VERSION. A missing keyword is covered, since it could be any.
        """
        if keyword is None or is_blank(keyword):
            return True
        words = f" {_words_of(keyword)} / {_words_of(_CAMEL_CASE_BREAK.sub(' ', keyword))} "
        return any(phrase in words for phrase in self._phrases)

    def covers_change(self, change: Any) -> bool:
        """Whether a record or a call is sensitive.

        A malformed record's keyword may have been misread, so its text as received counts too.
        """
        if change is None:
            return False
        defect = getattr(change, "defect", None)
        return self._covers(change.keyword) or bool(defect and self.covers(defect.received))

    def mask_change(self, change: T) -> T:
        """Returns a record or a call as people may see it."""
        return self.mask(change, change)

    def mask(self, item: T, *changes: Any) -> T:
        """Returns the item as people may see it, given the records or calls that it is about.

        The item is free text, or a dataclass such as an event or a decision. If the changes are
        sensitive, each field named like `value` or `new_value` is masked, at any depth, and the
        changes' own values are struck out of free text.
        """
        sensitive = list(filter(self.covers_change, changes))
        if not sensitive:
            return item
        return cast(T, _masked(item, "text", frozenset(_values_of(sensitive))))


def changes_in(event: object) -> list[Any]:
    """Returns the record and the calls that an event holds."""
    held = [getattr(event, "record", None), getattr(event, "instruction", None)]
    return [*filter(None, held), *getattr(event, "lost", ())]


def has_free_text(item: Any) -> bool:
    """Whether a dataclass has, at its top level, text that may quote a value."""
    return any(type(getattr(item, name)) is str for name in text_fields_of(item.__class__))


@cache
def text_fields_of(kind: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind) if field.name in _TEXT_FIELDS)


def _words_of(name: str) -> str:
    """Gives "TAX ID 2" for "Tax_ID2"."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", canonical(name)))


def _masked(item: Any, field: str, values: frozenset[str]) -> Any:
    """`field` is the name under which the item was found, and says what kind of text it is."""
    if type(item) is str and not is_blank(item):  # a blank value is a deletion, which is no secret
        if _VALUE_FIELD.fullmatch(field):
            return Masked(item)
        return _struck_out(item, values) if field in _TEXT_FIELDS else item
    if type(item) in (tuple, list, frozenset):
        return type(item)(_masked(each, field, values) for each in item)
    if type(item) is dict:
        return {name: _masked(each, str(name), values) for name, each in item.items()}
    if is_dataclass(item) and not isinstance(item, Key | type):
        names = (each.name for each in fields(item) if each.init)
        return replace(item, **{n: _masked(getattr(item, n), n, values) for n in names})
    return item


def _struck_out(text: str, values: frozenset[str]) -> str:
    """Masks each of the values in free text, and each number that is made of their parts."""

    def mask_unless_short(found: re.Match[str]) -> str:
        return MASK if sum(map(str.isdigit, found[0])) >= _SHORT else found[0]

    return _numbers_made_of(values).sub(mask_unless_short, _quotations_of(values).sub(MASK, text))


def _numbers_made_of(values: frozenset[str]) -> re.Pattern[str]:
    """Returns a pattern that finds any of the values' groups of digits, in any order.

    So "1962-05-18T00:00:00" is found in "5/18/62" and in "May 18, 1962", and "123-45-6789" in
    "ends in 6789".
    """
    parts: set[str] = set()
    for group in re.findall(r"\d+", " ".join(values)):
        if number := group.lstrip("0"):
            parts |= {group, number, number.zfill(2), group[-2:], _MONTH_NAMES.get(number, number)}
    part = f"(?>{'|'.join(sorted(parts, key=len, reverse=True))})"
    return re.compile(rf"(?<!\d){part}(?:{_PUNCTUATION}{part})*(?!\d)", re.IGNORECASE)


def _quotations_of(values: frozenset[str]) -> re.Pattern[str]:
    """Returns a pattern that finds the values in any letter case, and with any punctuation."""
    patterns = [re.escape(MASK)]  # first, so that no value is found inside an earlier mask
    for value in sorted(values, key=len, reverse=True):
        characters = [c for c in value if c.isalnum()]
        pattern = _PUNCTUATION.join(characters)
        pattern = pattern if len(characters) >= _SHORT else rf"\b{pattern}\b"
        patterns += [pattern] if characters else []
    return re.compile("|".join(patterns), re.IGNORECASE)


def _values_of(changes: list[Any]) -> Iterator[str]:
    for change in changes:
        for name in ("prior_value", "new_value", "value"):
            if value := getattr(change, name, None):
                yield value._real if isinstance(value, Masked) else value
