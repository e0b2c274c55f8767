"""pydantic's findings as sentences that name the setting, and never quote a possible secret."""

from difflib import get_close_matches

from pydantic_core import ErrorDetails

from adapters.settings.legacy import LEGACY_NAMES, setting_named
from adapters.settings.readback import HylandAuth, ReadBackSection
from adapters.settings.sections import Auth, FlagEntry, Section
from adapters.settings.variables import variable_for


def describe(section: type[Section], error: ErrorDetails) -> str:
    path = (section.NAME, *map(str, error["loc"]))
    if error["type"] == "missing":
        return missing(*path)
    if error["type"] == "extra_forbidden":
        return f"{'.'.join(path)} is not a setting. {_hint(section, path)}"
    problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{_named(path)} {problem}."


def missing(*path: str) -> str:
    return f"{_named(path)} is not set. Add it to the settings file, or set {variable_for(*path)}."


def _named(path: tuple[str, ...]) -> str:
    legacy = LEGACY_NAMES.get((path[0], path[-1])) if len(path) == 2 else None
    return ".".join(path) + (f" ({legacy})" if legacy else "")


def _hint(section: type[Section], path: tuple[str, ...]) -> str:
    name = path[-1]
    if name in ("password", "token", "client_secret"):
        return f"Secrets stay out of the file: use {name}_env or {name}_file in the auth table."
    if setting_named(name) or any(
        n.lower().startswith(f"{name.lower()}.") for n in LEGACY_NAMES.values()
    ):
        return "Legacy names go at the top of the file, above every [section]."
    auth = HylandAuth if section is ReadBackSection else Auth
    inner = FlagEntry if path[1] == "flags" else auth
    known = list((inner if len(path) > 2 else section).model_fields)
    close = get_close_matches(name.lower(), known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Known here: {', '.join(known)}."
