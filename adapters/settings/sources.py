"""Reads the settings file and the environment variables into plain tables.

No value is interpreted here. Legacy names are moved to their sections, and then the variables are
laid over the file.
"""

import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from adapters.settings.sections import SECTIONS
from application.errors import SettingsError

Tables = dict[str, dict[str, Any]]

# These are valid at the top of the file, and are the Environment API's keys.
LEGACY_NAMES = {
    ("keywords", "asynchronous"): "OnBaseKeywordSync.onbaseasync",
    ("keywords", "count_documents"): "OnBaseKeywordSync.getdocumentcount",
    ("keywords", "sleep_ms"): "OnBaseKeywordSync.onbaseclientsleepmilliseconds",
    ("keywords", "custom_queries"): "OnBaseKeywordSync.customquerymappings",
    ("keywords", "url"): "OnBaseKeywordUpdateServiceUrl",
    ("retention", "batch_size"): "processob3pretention.processbatchsize",
}
_SETTING_OF = {name.lower(): setting for setting, name in LEGACY_NAMES.items()}
_PREFIXES = {name.partition(".")[0] for name in _SETTING_OF if "." in name}

PREFIX = "ONBASE_SYNC_"

_NESTING = "__"


def read_tables(path: Path | None) -> Tables:
    document = _with_legacy_names_moved(_read_file(path)) if path else {}
    for name, value in document.items():
        if name not in SECTIONS or not isinstance(value, dict):
            sections = ", ".join(f"[{section}]" for section in SECTIONS)
            raise SettingsError(f"{name} is not a setting. The sections of {path} are {sections}.")

    tables = _with_variables(document)
    if path is None and not tables:
        raise SettingsError(
            f"there are no settings. Name a file with --config or {PREFIX}CONFIG. "
            "Commands that only read also take --journal."
        )
    return tables


def setting_named(legacy_name: str) -> tuple[str, str] | None:
    return _SETTING_OF.get(legacy_name.lower())


def variable_for(*setting: str) -> str:
    return PREFIX + _NESTING.join(setting).upper()


def _read_file(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SettingsError(f"the settings file {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"the settings file {path} is not UTF-8. Save it as UTF-8.") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"the settings file {path} is not valid TOML: {error}. {_likely_cause(text)}"
        ) from None


def _likely_cause(text: str) -> str:
    """Explains a TOML error without quoting the line, which could hold a secret."""
    for number, line in enumerate(text.split("\n"), start=1):
        setting = line.partition("#")[0]
        if setting.startswith("```"):
            return f"Line {number} is a code fence from a web page. Remove it."
        if hidden := [c for c in setting if not c.isprintable() and c != "\t"]:
            return f"Line {number} holds the invisible U+{ord(hidden[0]):04X}. Type the line again."
    return (
        "Text needs straight quotes, a Windows path 'single quotes', and true and false small "
        "letters."
    )


def _with_legacy_names_moved(document: dict[str, Any]) -> dict[str, Any]:
    """Moves each legacy name's value to its section. Other names are left for the caller."""
    flat: dict[str, Any] = {}
    for name, value in document.items():
        if name.lower() in _PREFIXES and isinstance(value, dict):  # a dotted name left unquoted
            flat |= {f"{name}.{inner}": item for inner, item in value.items()}
        else:
            flat[name] = value

    modern = {name: value for name, value in flat.items() if not setting_named(name)}
    for name, value in flat.items():
        if setting := setting_named(name):
            section, key = setting
            table = modern.setdefault(section, {})
            if isinstance(table, dict) and not _agree(table.setdefault(key, value), value):
                raise SettingsError(f"{name} and {section}.{key} are one setting, but disagree.")
    return modern


def _agree(one: object, other: object) -> bool:
    return str(one).strip().lower() == str(other).strip().lower()


def _with_variables(document: dict[str, Any]) -> dict[str, Any]:
    """A variable overrides the file, and one for a single key overrides one for its whole table."""
    for variable in sorted(os.environ, key=str.upper):
        if path := _setting_of(variable):
            change = _value_of(os.environ[variable])
            for name in reversed(path):
                change = {name: change}
            document = _merged(document, change)
    return document


def _setting_of(variable: str) -> list[str] | None:
    """Returns the setting that a variable names. A misspelt one is an error, and is not ignored."""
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
    """Merges two tables. Keys match in any letter case, which Windows drops from a variable."""
    if setting[:-1] == ("imaging", "routes") and isinstance(old, str):
        old = {"path": old}  # or setting a route's method would put its default path back
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    merged, spellings = dict(old), {key.lower(): key for key in old}
    for name, value in new.items():
        key = name if name in old else spellings.get(name.lower(), name)
        merged[key] = _merged(old.get(key), value, (*setting, name))
    return merged
