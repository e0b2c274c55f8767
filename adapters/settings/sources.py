"""What the settings file and the environment variables say, before any of it is interpreted."""

import tomllib
from pathlib import Path
from typing import Any

from adapters.settings.catalogue import SECTIONS
from adapters.settings.legacy import modernise
from adapters.settings.variables import PREFIX, with_variables
from application.errors import SettingsError

Tables = dict[str, dict[str, Any]]


def read_tables(path: Path | None) -> Tables:
    document = modernise(_read_file(path)) if path else {}
    for name, value in document.items():
        if name not in SECTIONS or not isinstance(value, dict):
            sections = ", ".join(f"[{section}]" for section in SECTIONS)
            raise SettingsError(f"{name} is not a setting. The sections of {path} are {sections}.")

    tables = with_variables(document)
    if path is None and not tables:
        raise SettingsError(
            f"there are no settings. Name a file with --config or {PREFIX}CONFIG. "
            "Commands that only read also take --journal."
        )
    return tables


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
    """Quotes no line, which could hold a secret."""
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
