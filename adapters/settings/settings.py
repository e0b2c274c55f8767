"""The settings as a command sees them, and the messages for those that are wrong.

A section is checked when a command first needs it. A message names the setting, and never quotes a
value that could be a secret.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from adapters.settings.sections import (
    SECTIONS,
    Auth,
    FlagEntry,
    FlagsSection,
    HylandAuth,
    JournalSection,
    KeywordsSection,
    ReadBackSection,
    RetentionSection,
    SensitiveSection,
    SettingsSection,
    WhatIf,
)
from adapters.settings.sources import LEGACY_NAMES, read_tables, setting_named, variable_for
from adapters.settings.values import is_database_url
from application.errors import ArgumentError, SettingsError
from domain.keywords.flags import Flags

S = TypeVar("S", bound=SettingsSection)

AskEnvironment = Callable[[str], str | None]

_FLAGS = "keywords.flags"


class Settings:
    """All of the settings.

    An unknown key is an error wherever it is. A bad value is an error only for a command that needs
    its section.
    """

    def __init__(self, path: Path | None) -> None:
        # Where relative paths start. The two differ if the settings file is a symbolic link.
        self._folders = {
            "folder": path.absolute().parent if path else None,
            "real_folder": Path(os.path.realpath(path)).parent if path else None,
        }
        self._tables = read_tables(path)
        unknown = [
            _describe(SECTIONS[name], error)
            for name, table in self._tables.items()
            for error in self._errors(SECTIONS[name], table)
            if error["type"] == "extra_forbidden"
        ]
        if unknown:
            raise SettingsError(*unknown)

    def has(self, section: type[SettingsSection]) -> bool:
        return section.NAME in self._tables

    def section(self, section: type[S], fallback: dict[str, Any] | None = None) -> S:
        return self._validated(section, (fallback or {}) | self._tables.get(section.NAME, {}))

    def keywords(self, ask: AskEnvironment) -> KeywordsSection:
        given = self._tables.get(KeywordsSection.NAME, {})
        answers = {
            key: ask(legacy_name)
            for (section, key), legacy_name in LEGACY_NAMES.items()
            if section == KeywordsSection.NAME and key not in given
        }
        return self.section(KeywordsSection, {k: v for k, v in answers.items() if v is not None})

    def flags(self) -> Flags:
        return self._part_of_keywords(FlagsSection).all_flags

    def sensitive(self) -> frozenset[str]:
        return self._part_of_keywords(SensitiveSection).sensitive

    def has_keyword_job(self, ask: AskEnvironment) -> bool:
        return self.has(KeywordsSection) or ask(LEGACY_NAMES["keywords", "url"]) is not None

    def batch_size(self, ask: AskEnvironment) -> str:
        size = self.section(RetentionSection).batch_size
        if size is None:
            size = ask(LEGACY_NAMES["retention", "batch_size"])
        if size is None:
            raise SettingsError(_not_set("retention", "batch_size"))
        return str(size)

    def possible_files(self) -> list[Path]:
        """Returns each file that exists and that a setting may name, such as the hold file.

        Every text is tried as a path, so that a section need not be valid to have its files known.
        """
        folders = {folder or "" for folder in self._folders.values()}
        texts = map(os.path.expanduser, _texts_in(self._tables))
        paths = (Path(folder, text) for text in texts for folder in folders)
        return list(filter(os.path.isfile, paths))

    def _part_of_keywords(self, part: type[S]) -> S:
        """For a command that needs a few of the keyword job's settings, and not the rest."""
        table = self._tables.get(part.NAME, {})
        return self._validated(part, {key: table[key] for key in table if key in part.model_fields})

    def _validated(self, section: type[S], table: dict[str, Any]) -> S:
        try:
            return section.model_validate(table, context=self._folders)
        except ValidationError as invalid:
            raise SettingsError(*(_describe(section, e) for e in invalid.errors())) from None

    def _errors(self, section: type[SettingsSection], table: dict[str, Any]) -> list[ErrorDetails]:
        try:
            section.model_validate(table, context=self._folders)
        except ValidationError as invalid:
            return invalid.errors()
        return []


def _texts_in(table: dict[str, Any]) -> Iterator[str]:
    for value in table.values():
        if isinstance(value, dict):
            yield from _texts_in(value)
        elif isinstance(value, str):
            yield value


def journal_location(option: str | None, settings: Callable[[], Settings]) -> Path | str:
    """With --journal, no settings are read at all."""
    if option is None:
        return settings().section(JournalSection).url
    try:
        return option if is_database_url(option) else Path(option)
    except ValueError as error:
        raise ArgumentError(f"--journal {error}.") from None


def what_if(assignments: Iterable[str]) -> dict[str, Any]:
    """Reads the `NAME=VALUE` of `replay --set`."""
    table: dict[str, Any] = {"flags": {}}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if name.strip().startswith(_FLAGS):
            table["flags"] |= _flag_entry(name.strip().removeprefix(_FLAGS), value)
            continue
        section, key = setting_named(name.strip()) or name.strip().partition(".")[::2]
        if not equals or section != WhatIf.NAME or key not in WhatIf.model_fields:
            names = " or ".join(f"keywords.{field}=..." for field in WhatIf.model_fields)
            raise ArgumentError(
                f'--set takes {names}, which bear on decisions; not "{assignment}".'
            )
        table[key] = value
    try:
        given = WhatIf.model_validate(table)
    except ValidationError as invalid:
        raise ArgumentError(*(_describe(WhatIf, e) for e in invalid.errors())) from None
    changes = given.model_dump(exclude_none=True, exclude={"flags"})
    return changes | {"flags": given.own_flags} if given.flags else changes


def _flag_entry(path: str, codes: str) -> dict[str, dict[str, str]]:
    """Reads what follows `keywords.flags` in `keywords.flags.CLAIM SECURED FLAG.yes=R,T,L`."""
    keyword, _, side = path.removeprefix(".").rpartition(".")
    if side not in ("yes", "no"):
        raise ArgumentError(
            "--set takes a flag's keyword and its codes for yes or for no, as in "
            f'"{_FLAGS}.CLAIM SECURED FLAG.yes=R,T,L".'
        )
    return {keyword.strip("\"'"): {side: codes}}


def _describe(section: type[SettingsSection], error: ErrorDetails) -> str:
    path = (section.NAME, *map(str, error["loc"]))
    if error["type"] == "missing":
        return _not_set(*path)
    if error["type"] == "extra_forbidden":
        return f"{'.'.join(path)} is not a setting. {_hint(section, path)}"
    problem = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{_named(path)} {problem}."


def _not_set(*path: str) -> str:
    return f"{_named(path)} is not set. Add it to the settings file, or set {variable_for(*path)}."


def _named(path: tuple[str, ...]) -> str:
    legacy = LEGACY_NAMES.get((path[0], path[-1])) if len(path) == 2 else None
    return ".".join(path) + (f" ({legacy})" if legacy else "")


def _hint(section: type[SettingsSection], path: tuple[str, ...]) -> str:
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
