"""Where a value is in a JSON object: under a plain name, in any letter case, or by JMESPath."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from adapters.imaging.values import MISSING, UNREADABLE, as_list
from application.errors import SettingsError

_SYNTAX = re.compile(r"""[.\[\]{}()|&!<>=*,'"`]""")
_ANNOTATION = re.compile(r"[@$]\w+(\.\w+)+")  # such as @odata.nextLink, which is one name
_QUOTED = re.compile(r"""(["'`]).*?\1""")
_NAME = re.compile(r'"([^"]*)"|(\w+)')


class Selector:
    def __init__(self, setting: str, text: str) -> None:
        self.text = text
        self.is_plain = not _SYNTAX.search(text) or bool(_ANNOTATION.fullmatch(text))
        self._search = None if self.is_plain else _compile(setting, text)

    @property
    def names(self) -> set[str]:
        """Those that it may read, in small letters."""
        inner = [] if self.is_plain else _NAME.findall(self.text)
        return {name.lower() for name in (self.text, *map("".join, inner))}

    def find(self, holder: Any) -> Any:
        if isinstance(holder, dict):
            for name, value in holder.items():
                if name.lower() == self.text.lower():
                    return value
        return self.evaluate(holder)

    def evaluate(self, holder: Any) -> Any:
        """JMESPath gives null for a wrong path too, and a null NewValue deletes a keyword.

        So a null counts only if the same path, with the nulls marked, ends at one of them.
        """
        if self._search is None:
            return MISSING
        try:
            found = self._search(holder)
            if found is None and self._search(_nulls_marked(holder)) is None:
                return MISSING
        except (ValueError, TypeError, RecursionError):
            return UNREADABLE
        return found

    def drops_entries(self, holder: Any) -> bool:
        """A wrong name after `[*]` gives a shorter list, and no sign of it."""
        return not self.is_plain and self._drops_entries(holder)

    @cached_property
    def _drops_entries(self) -> Callable[[Any], bool]:
        from adapters.imaging.projections import Projections  # few sites need JMESPath

        return Projections(self.text).drop_entries_of


def members(holder: Any, depth: int = 3) -> Iterator[tuple[str, str, Any]]:
    """The JMESPath, name and value of each member of an object, and of the objects in it."""
    if depth and isinstance(holder, dict):
        for name, value in holder.items():
            step = name if name.isascii() and name.isidentifier() else json.dumps(name)
            yield step, name, value
            if as_list(value) is None:
                yield from ((f"{step}.{path}", n, v) for path, n, v in members(value, depth - 1))


def as_toml(path: str) -> str:
    return f"'{path}'" if '"' in path else f'"{path}"'


class _Null(dict[str, Any]):
    """A null that JMESPath can tell from nothing. Whatever is below a null is null too."""

    def get(self, *_: Any) -> "_Null":
        return self


def _nulls_marked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _nulls_marked(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [_nulls_marked(inner) for inner in value]
    return _Null() if value is None else value


def _compile(setting: str, text: str) -> Callable[[Any], Any]:
    if "{" in _QUOTED.sub("", text):  # it would give null for a wrong name, where we need nothing
        raise SettingsError(
            f"{setting} builds an object with {{...}}, which would hide a field that is missing. "
            "Name each field in [imaging.fields] instead."
        )
    import jmespath  # few sites need it
    from jmespath.exceptions import JMESPathError, JMESPathTypeError

    try:
        expression = jmespath.compile(text)
        expression.search({})  # finds a misspelt function
    except JMESPathTypeError:
        pass
    except JMESPathError as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise SettingsError(
            f"{setting} is neither a plain name nor JMESPath ({cause}). A name with other signs in "
            """it takes double quotes, as in '"odd (name)"'."""
        ) from None
    return expression.search
