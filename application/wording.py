"""How values and numbers are put before people."""

import re
from datetime import UTC, datetime, timedelta
from itertools import takewhile

_END_OF_SENTENCE = re.compile(r"(?<=\.) ")
_COMMAND = re.compile(r"onbase-sync [a-z]")

# What Excel starts a formula with, full-width forms included.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def visible(text: str) -> str:
    """Spells out each character that could end a line, move a cursor or reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text, and never runs as a formula."""
    text = visible(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(names: list[str], most: int = 30, longest: int = 60) -> str:
    """Names that a remote system chose, so there may be any number, of any length."""
    shown = ", ".join(f'"{name[:longest]}"' for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if names[most:] else "")


def sentence(text: str) -> str:
    """Ends a remote system's words with one full stop, whether or not they brought their own."""
    return text if text.endswith("?") else text.rstrip(". ") + "."


def without_commands(error: str) -> str:
    """A run's error gives its cause, and then tells the operator what to run. This is the cause."""
    first, *rest = _END_OF_SENTENCE.split(error)
    return " ".join([first, *takewhile(lambda sentence: not _COMMAND.search(sentence), rest)])


def utc(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(" ", "seconds").replace("+00:00", " UTC")


def span(time: timedelta) -> str:
    minutes = max(time // timedelta(minutes=1), 0)
    if minutes < 120:
        return counted(minutes, "minute") if minutes else "under a minute"
    return counted(minutes // 60, "hour") if minutes < 48 * 60 else counted(minutes // 1440, "day")
