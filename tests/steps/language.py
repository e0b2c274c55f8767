"""How scenarios write values, and how a step says that the product did something else."""

import re
import textwrap
from pathlib import Path

from pytest_bdd import parsers

from domain.keys import KeyType

REGRESSIONS = Path(__file__).parents[1] / "regressions"  # the cases that features/ leaves out

VALUE = r'"[^"]*"|nothing'
KEY_KINDS = [kind.name.lower() for kind in KeyType]
KEY = f'(?P<kind>{"|".join(KEY_KINDS)}) "(?P<key>[^"]+)"'


def phrase(pattern, **converters):
    """A step's pattern, and how to read its parts."""
    return {"name": parsers.re(pattern), "converters": converters}


def value(text):
    """`nothing` or an empty cell is no value; quotes keep spaces; [U+0007] is that character."""
    if text in ("nothing", ""):
        return None
    unquoted = text[1:-1] if text.startswith('"') else text
    return re.sub(r"\[U\+(\w{4})]", lambda match: chr(int(match[1], 16)), unquoted)


def items(text):
    return text.split(", ")


def numbers(text):
    return [float(item) if "." in item else int(item) for item in items(text)]


def rows(table, columns=None):
    """A table's rows by heading. A heading that is not among `columns` would be ignored unseen."""
    if columns and (unknown := [heading for heading in table[0] if heading not in columns]):
        mismatch(f"columns from among {shown(list(columns))}", shown(unknown))
    return [dict(zip(table[0], map(value, row), strict=True)) for row in table[1:]]


def expect(got, expected):
    if got != expected:
        mismatch(shown(expected), shown(got))


def expect_text(output, text, *, present=True):
    if (text in output) != present:
        mismatch(f"{'' if present else 'no '}text that says {shown(text)}", output)


def expect_among(got, expected):
    if expected not in got:
        mismatch(shown(expected), "\n".join(map(str, got)))


def mismatch(expected, got):
    lines = textwrap.indent(got.strip() or "nothing", " " * len("Expected: ")).lstrip()
    raise AssertionError(f"Expected: {expected}\nGot:      {lines}")


def shown(thing):
    """A value as a scenario would write it."""
    if thing is None or thing in ([], set()):
        return "nothing"
    if isinstance(thing, dict):
        return ", ".join(f"{name} {shown(part)}" for name, part in thing.items())
    if isinstance(thing, list | tuple | set):
        parts = sorted(thing) if isinstance(thing, set) else thing
        is_nested = any(isinstance(part, list | tuple | dict) for part in parts)
        return ("; then " if is_nested else ", ").join(map(shown, parts))
    return f'"{thing}"' if isinstance(thing, str) else str(thing)
