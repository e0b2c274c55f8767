"""Each section, checked when a command first needs it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from adapters.settings.catalogue import SECTIONS
from adapters.settings.legacy import LEGACY_NAMES, setting_named
from adapters.settings.problems import describe, missing
from adapters.settings.sections import (
    FlagsSection,
    JournalSection,
    KeywordsSection,
    RetentionSection,
    Section,
    WhatIf,
)
from adapters.settings.sources import read_tables
from adapters.settings.values import is_database_url
from application.errors import ArgumentError, SettingsError
from domain.keywords.flags import Flags

S = TypeVar("S", bound=Section)

AskEnvironment = Callable[[str], str | None]

_FLAGS = "keywords.flags"


class Settings:
    """An unknown key anywhere is an error; a bad value is one only for the job that needs it."""

    def __init__(self, path: Path | None) -> None:
        self._folder = path.absolute().parent if path else None
        self._tables = read_tables(path)
        unknown = [
            describe(SECTIONS[name], error)
            for name, table in self._tables.items()
            for error in self._errors(SECTIONS[name], table)
            if error["type"] == "extra_forbidden"
        ]
        if unknown:
            raise SettingsError(*unknown)

    def has(self, section: type[Section]) -> bool:
        return section.NAME in self._tables

    def section(self, section: type[S], fallback: dict[str, Any] | None = None) -> S:
        table = (fallback or {}) | self._tables.get(section.NAME, {})
        if errors := self._errors(section, table):
            raise SettingsError(*(describe(section, error) for error in errors))
        return section.model_validate(table, context={"folder": self._folder})

    def keywords(self, ask: AskEnvironment) -> KeywordsSection:
        given = self._tables.get(KeywordsSection.NAME, {})
        answers = {
            key: ask(legacy_name)
            for (section, key), legacy_name in LEGACY_NAMES.items()
            if section == KeywordsSection.NAME and key not in given
        }
        return self.section(KeywordsSection, {k: v for k, v in answers.items() if v is not None})

    def flags(self) -> Flags:
        table = {"flags": self._tables.get(FlagsSection.NAME, {}).get("flags", {})}
        if errors := self._errors(FlagsSection, table):
            raise SettingsError(*(describe(FlagsSection, error) for error in errors))
        return FlagsSection.model_validate(table).all_flags

    def has_keyword_job(self, ask: AskEnvironment) -> bool:
        return self.has(KeywordsSection) or ask(LEGACY_NAMES["keywords", "url"]) is not None

    def batch_size(self, ask: AskEnvironment) -> str:
        size = self.section(RetentionSection).batch_size
        if size is None:
            size = ask(LEGACY_NAMES["retention", "batch_size"])
        if size is None:
            raise SettingsError(missing("retention", "batch_size"))
        return str(size)

    def _errors(self, section: type[Section], table: dict[str, Any]) -> list[ErrorDetails]:
        try:
            section.model_validate(table, context={"folder": self._folder})
        except ValidationError as invalid:
            return invalid.errors()
        return []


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
        raise ArgumentError(*(describe(WhatIf, e) for e in invalid.errors())) from None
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
