"""This module finds seals in text that an auditor brings: a scheduler's log, or pasted seals.

A run prints `Run: NAME` when it starts and `Seal: DIGEST` when it ends. A scheduler may wrap those
lines in anything, so they are found anywhere in a line. The program's log makes sure that no other
message looks like them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from application.errors import ArgumentError

_DIGITS = 64
_HEX = frozenset("0123456789abcdefABCDEF")
_SHORTEST_NEAR_MISS = 12  # longer than a claim number, a date or the end of a run's name

# Text that was copied from a web page or an e-mail may have no-break spaces.
_RUN = r"Run:[ \xa0]+(?P<run>[0-9]{8}-[0-9]{6}-[0-9a-f]{6})"
_SEAL = rf"Seal:[ \xa0]+(?P<seal>[0-9A-Za-z]{{{_SHORTEST_NEAR_MISS},}})"
RUN_OR_SEAL_LINE = re.compile(f"{_RUN}|{_SEAL}")

_WORD = re.compile(r"[^\W_]+")
_WHAT_A_SEAL_IS = f'a seal is the {_DIGITS} hex digits that a run prints after "Seal:"'


@dataclass(frozen=True)
class GivenSeal:
    """This is a seal from outside the journal. It may have been cut short or mistyped."""

    digest: str
    source: str = ""  # such as "keywords.log, line 12"
    run: str | None = None  # named by the nearest `Run:` line above it

    @property
    def is_whole(self) -> bool:
        return len(self.digest) == _DIGITS and _HEX.issuperset(self.digest)


def seals_in_log(lines: Iterable[str], name: str) -> Iterator[GivenSeal]:
    """Reads the `Seal:` lines alone, since a log holds other hashes, such as a container's id."""
    run = None
    for number, line in enumerate(lines, start=1):
        for found in RUN_OR_SEAL_LINE.finditer(line):
            run = found["run"] or run
            if found["seal"]:
                yield GivenSeal(found["seal"].lower(), f"{name}, line {number:,}", run)


def seals_in_pasted_text(text: str) -> list[GivenSeal]:
    """Reads every seal, whatever quotes or separators surround it, and refuses a near miss.

    Text with a `Run:` line is a log, and is read like one. A line of nothing but seals counts
    there too, since it may have been pasted after the log.
    """
    lines = text.splitlines()
    seals: list[GivenSeal] = []
    if re.search(_RUN, text):
        seals += seals_in_log(lines, "the pasted log")
        lines = [line for line in lines if all(map(_resembles_a_seal, _WORD.findall(line)))]
    words = (word for line in lines for word in _WORD.findall(line))
    seals += [GivenSeal(word.lower()) for word in words if _resembles_a_seal(word)]

    if not seals:
        raise ArgumentError(f"no seal was found: {_WHAT_A_SEAL_IS}.")
    if near_miss := next((seal for seal in seals if not seal.is_whole), None):
        where = f" ({near_miss.source})" if near_miss.source else ""
        raise ArgumentError(
            f'"{near_miss.digest[: 2 * _DIGITS]}"{where} is not a whole seal: {_WHAT_A_SEAL_IS}.'
        )
    return seals


def _resembles_a_seal(word: str) -> bool:
    """Whether the word looks like a seal, even one cut short, split, or typed with O for 0."""
    hex_digits = sum(character in _HEX for character in word)
    return len(word) >= _SHORTEST_NEAR_MISS and hex_digits >= len(word) * 3 / 4
