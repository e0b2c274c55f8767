"""Parses Imaging's JSON, and finds values in it by the names and paths in the settings.

A value that is not there at all is MISSING, which is kept apart from null throughout: a null
NewValue deletes a keyword, so a misspelt name must never read as one.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from application.wording import quoted

MISSING: Any = object()  # not there at all, which is not the same as null
UNREADABLE: Any = object()  # the site's JMESPath cannot be applied to what is there

_SYNTAX = re.compile(r"""[.\[\]{}()|&!<>=*,'"`]""")
_ANNOTATION = re.compile(r"[@$]\w+(\.\w+)+")  # such as @odata.nextLink, which is one name
_NAME = re.compile(r'"([^"]*)"|(\w+)')


class Number(str):
    """A JSON number with a fraction, kept as written: a float would lose digits."""

    __slots__ = ()


def parse_json(text: str) -> Any:
    """Raises ValueError."""
    try:
        return json.loads(text, parse_float=Number, parse_constant=float)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def as_list(value: Any) -> list[Any] | None:
    """Returns the list, or None. A .NET serializer may wrap every list in `$values`."""
    if isinstance(value, dict):
        value = value.get("$values")
    return value if isinstance(value, list) else None


def shape_of(value: Any) -> str:
    """Describes a value for an error, by names alone: the values could be anybody's data."""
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


class Selector:
    """Says where a value is: under a plain name, in any letter case, or by JMESPath."""

    def __init__(self, setting: str, text: str) -> None:
        self.text = text
        self.expression = None
        if _SYNTAX.search(text) and not _ANNOTATION.fullmatch(text):
            from adapters.imaging.expressions import Expression  # few sites need jmespath loaded

            self.expression = Expression(setting, text)

    @property
    def names(self) -> set[str]:
        """The names that it may read, in lower case."""
        inner = _NAME.findall(self.text) if self.expression else []
        return {name.lower() for name in (self.text, *map("".join, inner))}

    def find(self, holder: Any) -> Any:
        if isinstance(holder, dict):
            for name, value in holder.items():
                if name.lower() == self.text.lower():
                    return value
        return self.evaluate(holder)

    def evaluate(self, holder: Any) -> Any:
        """Applies the JMESPath, which gives null both for a null and for a wrong path.

        To tell them apart, it is applied again to a copy in which the real nulls are marked.
        """
        if self.expression is None:
            return MISSING
        try:
            found = self.expression.search(holder)
            if found is None and self.expression.search(_nulls_marked(holder)) is None:
                return MISSING
        except (ValueError, TypeError, RecursionError):
            return UNREADABLE
        return found

    def drops_entries(self, holder: Any) -> bool:
        """A wrong name after `[*]` gives a shorter list, and no sign of it."""
        return self.expression is not None and self.expression.drops_entries(holder)


def members(holder: Any, depth: int = 3) -> Iterator[tuple[str, str, Any]]:
    """Yields the JMESPath, name and value of each member of an object, and of those inside it."""
    if depth and isinstance(holder, dict):
        for name, value in holder.items():
            step = name if name.isascii() and name.isidentifier() else json.dumps(name)
            yield step, name, value
            if as_list(value) is None:
                yield from ((f"{step}.{path}", n, v) for path, n, v in members(value, depth - 1))


def as_toml(path: str) -> str:
    return f"'{path}'" if '"' in path else f'"{path}"'


class _Null(dict[str, Any]):
    """Marks a real null. Whatever a path finds below a null is null too."""

    def get(self, *_: Any) -> "_Null":
        return self


def _nulls_marked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _nulls_marked(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_nulls_marked(inner) for inner in value]
    return _Null() if value is None else value
