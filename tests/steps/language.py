"""How scenarios write values."""

import re

from pytest_bdd import parsers

VALUE = r'"[^"]*"|nothing'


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
    return [float(item) for item in items(text)]


def rows(table):
    return [dict(zip(table[0], map(value, row), strict=True)) for row in table[1:]]
