"""JSON as ASP.NET writes it."""

import json
from typing import Any

from application.wording import quoted

MISSING: Any = object()  # not there at all, which is not the same as null
UNREADABLE: Any = object()  # the site's JMESPath cannot be applied to what is there


class Number(str):
    """A JSON number with a fraction, kept as written: a float would lose digits."""

    __slots__ = ()


def parse_json(body: bytes) -> Any:
    """Raises ValueError."""
    try:
        return json.loads(body, parse_float=Number, parse_constant=float)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def as_list(value: Any) -> list[Any] | None:
    """A serializer that preserves references or types wraps every list in `$values`."""
    if isinstance(value, dict):
        value = value.get("$values")
    return value if isinstance(value, list) else None


def shape_of(value: Any) -> str:
    """For an error. It shows names and never values, which could be anybody's data."""
    if value is MISSING:
        return "nothing"
    if value is UNREADABLE:
        return "a JMESPath type error"
    if isinstance(value, dict):
        return f"an object with {quoted(list(value))}" if value else "an empty object"
    if isinstance(value, list):
        return "a list"
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return "text" if type(value) is str else "a number"
