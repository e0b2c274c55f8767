"""These rules decide when two claim numbers may mean the same claim.

They may be two spellings of one number, one may lack its letters, or a renumbering may link them.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from domain.text import canonical

_NOT_A_DIGIT = re.compile(r"\D+")


def normalised_claim_number(number: str) -> str:
    """The number without what people and spreadsheets change when they copy it.

    That is letter case, spaces, punctuation and leading zeros: `05-000012-b` becomes `5000012B`.
    """
    return "".join(filter(str.isalnum, canonical(number))).lstrip("0")


def claim_digits(number: str) -> str:
    """Returns the digits that all spellings of a number share. The index finds claims by these."""
    return _NOT_A_DIGIT.sub("", number).lstrip("0") or normalised_claim_number(number)


def may_be_same_claim(one: str, other: str) -> bool:
    """Whether they are one number, or one of them is the other without its letters.

    `5000012` may be `05000012A` or `05000012B`, though those two are different claims.
    """
    one, other = normalised_claim_number(one), normalised_claim_number(other)
    if one.isdigit() == other.isdigit():
        return one == other
    return claim_digits(one) == claim_digits(other)


class ClaimNumbers:
    """A set of claim numbers. A number is `in` it if it may be the same claim as one of them."""

    def __init__(self, numbers: Iterable[str] = ()) -> None:
        # From a claim's digits to {normalised number: the spelling first added}.
        self._by_digits: dict[str, dict[str, str]] = {}
        for number in numbers:
            self.add(number)

    def add(self, number: str) -> bool:
        """Returns False if the set already has this number, in any spelling."""
        alike = self._by_digits.setdefault(claim_digits(number), {})
        if (normalised := normalised_claim_number(number)) in alike:
            return False
        alike[normalised] = canonical(number)
        return True

    @property
    def numbers(self) -> list[str]:
        return [number for alike in self._by_digits.values() for number in alike.values()]

    def matching(self, number: str) -> list[str]:
        alike = self._by_digits.get(claim_digits(number), {}) if self._by_digits else {}
        return [each for each in alike.values() if may_be_same_claim(each, number)]

    def __contains__(self, number: str) -> bool:
        return bool(self.matching(number))


class ConnectedNumbers:
    """The claim numbers that renumberings connect, in either direction and through any chain.

    If A became B, and C was later merged into B, then A, B and C are all connected.
    """

    def __init__(self) -> None:
        self._renumbered = ClaimNumbers()
        self._neighbours: dict[str, set[str]] = {}  # by normalised number

    def connect(self, numbers: Iterable[str]) -> None:
        """Takes the old and new numbers of one renumbering."""
        for pair in pairwise(filter(normalised_claim_number, numbers)):
            for number, other in (pair, reversed(pair)):
                self._renumbered.add(number)
                self._neighbours.setdefault(normalised_claim_number(number), set()).add(other)

    def claims_of(self, numbers: Iterable[str]) -> ClaimNumbers:
        """These numbers, and every other that is connected with one of them."""
        found, unvisited = ClaimNumbers(), list(numbers)
        while unvisited:
            if found.add(number := unvisited.pop()):
                unvisited += self._renumbered.matching(number)
                unvisited += self._neighbours.get(normalised_claim_number(number), ())
        return found

    def others(self, number: str) -> list[str]:
        """Returns the numbers that renumberings connect with this one, as Imaging spelt them."""
        if number not in self._renumbered:
            return []
        return sorted(set(self.claims_of([number]).numbers) - {canonical(number)})
