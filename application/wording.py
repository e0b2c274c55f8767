"""These functions format text, numbers and times for people to read."""

import re
from datetime import UTC, datetime, timedelta
from itertools import takewhile

_END_OF_SENTENCE = re.compile(r"(?<=\.) ")
_COMMAND = re.compile(r"onbase-sync [a-z]")

# Excel takes a cell that starts with one of these for a formula. Full-width forms count too.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def visible(text: str) -> str:
    """Spells out each character that could end a line, move a cursor or reorder text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def spreadsheet_text(text: str) -> str:
    """Escapes a CSV cell so that a spreadsheet shows it as text, and never runs it as a formula."""
    text = visible(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(names: list[str], most: int = 30, longest: int = 60) -> str:
    """Quotes names that a remote system chose, and limits their number and their length."""
    shown = ", ".join(f'"{name[:longest]}"' for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if names[most:] else "")


def sentence(text: str) -> str:
    """Ends a remote system's words with one full stop, whether or not they brought their own."""
    return text if text.endswith("?") else text.rstrip(". ") + "."


def without_commands(error: str) -> str:
    """Returns only the cause from an error's text, without the sentences on what to run."""
    first, *rest = _END_OF_SENTENCE.split(error)
    return " ".join([first, *takewhile(lambda sentence: not _COMMAND.search(sentence), rest)])


def utc(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(" ", "seconds").replace("+00:00", " UTC")


def span(time: timedelta) -> str:
    minutes = max(time // timedelta(minutes=1), 0)
    if minutes < 120:
        return counted(minutes, "minute") if minutes else "under a minute"
    return counted(minutes // 60, "hour") if minutes < 48 * 60 else counted(minutes // 1440, "day")
