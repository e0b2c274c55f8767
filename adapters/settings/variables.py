"""Settings from environment variables. Windows keeps no letter case in a variable's name."""

import json
import os
from contextlib import suppress
from typing import Any

from adapters.settings.catalogue import SECTIONS
from application.errors import SettingsError

PREFIX = "ONBASE_SYNC_"

_NESTING = "__"


def variable_for(*setting: str) -> str:
    return PREFIX + _NESTING.join(setting).upper()


def with_variables(document: dict[str, Any]) -> dict[str, Any]:
    """A variable beats the file, and one for a single key beats one for its whole table."""
    for variable in sorted(os.environ, key=str.upper):
        if path := _setting_of(variable):
            change = _value_of(os.environ[variable])
            for name in reversed(path):
                change = {name: change}
            document = _merged(document, change)
    return document


def _setting_of(variable: str) -> list[str] | None:
    """A misspelt one is refused, or the file's value would quietly stand."""
    if not variable.upper().startswith(PREFIX):
        return None
    first, *keys = path = variable[len(PREFIX) :].lower().split(_NESTING)
    section, _, key = first.partition("_")
    lacks_an_underscore = section in SECTIONS and key in SECTIONS[section].model_fields
    if (first in SECTIONS) != bool(keys) or lacks_an_underscore:
        example = variable_for("keywords", "sleep_ms")
        raise SettingsError(f"the variable {variable} is not a setting. They look like {example}.")
    return path if keys else None


def _value_of(text: str) -> Any:
    """A JSON object is a table. Anything else is text, such as the route "{id}/done"."""
    if text.lstrip().startswith("{"):
        with suppress(ValueError):
            return json.loads(text)
    return text


def _merged(old: Any, new: Any, setting: tuple[str, ...] = ()) -> Any:
    """A key keeps the spelling that it had first."""
    if setting[:-1] == ("imaging", "routes") and isinstance(old, str):
        old = {"path": old}  # or setting a route's method would put its default path back
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    merged, spellings = dict(old), {key.lower(): key for key in old}
    for name, value in new.items():
        key = name if name in old else spellings.get(name.lower(), name)
        merged[key] = _merged(old.get(key), value, (*setting, name))
    return merged
