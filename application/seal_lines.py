"""The line in which a run gives out its seal, and finding it again in what people bring back.

A scheduler may wrap the line in anything, so it is found wherever it stands. The log therefore
lets no other message look like it.
"""

import re

from application.errors import ArgumentError

DIGITS = 64

SEAL_LINE = re.compile(r"Seal: +([0-9a-fA-F]{16,})")  # also one that was cut off

_TYPED = re.compile(r"(?:seal:\s*|(?<![^\s,;]))([0-9a-f]{16,}\w*)", re.IGNORECASE)


def parse_seals(text: str) -> list[str]:
    """Takes seals as they are copied: bare, or in whole lines of a log."""
    seals = [found.lower() for found in _TYPED.findall(text.strip().strip("\"'"))]
    if not seals or not all(re.fullmatch(f"[0-9a-f]{{{DIGITS}}}", seal) for seal in seals):
        raise ArgumentError(f'a seal is the {DIGITS} hex digits that a run prints after "Seal:".')
    return seals
