"""What the settings file and the environment variables say, before any of it is interpreted."""

import os
import tomllib
from pathlib import Path
from typing import Any

from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from adapters.settings.catalogue import SECTIONS
from adapters.settings.legacy import modernise
from application.errors import SettingsError

PREFIX = "ONBASE_SYNC_"

Tables = dict[str, dict[str, Any]]


class _Layers(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_nested_delimiter="__", enable_decoding=False
    )

    journal: dict[str, Any] | None = None
    imaging: dict[str, Any] | None = None
    keywords: dict[str, Any] | None = None
    retention: dict[str, Any] | None = None
    readback: dict[str, Any] | None = None
    environment: dict[str, Any] | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings  # a variable beats the file


def read_tables(path: Path | None) -> Tables:
    document = modernise(_read_file(path)) if path else {}
    for name, value in document.items():
        if name not in SECTIONS or not isinstance(value, dict):
            sections = ", ".join(f"[{section}]" for section in SECTIONS)
            raise SettingsError(f"{name} is not a setting. The sections of {path} are {sections}.")
    for variable in os.environ:
        _check_variable(variable)

    tables = _Layers(**document).model_dump(exclude_none=True)
    if path is None and not tables:
        raise SettingsError(
            f"there are no settings. Name a file with --config or {PREFIX}CONFIG. "
            "Commands that only read also take --journal."
        )
    return tables


def variable_for(*setting: str) -> str:
    return PREFIX + "__".join(setting).upper()


def _check_variable(variable: str) -> None:
    """pydantic-settings would pass over a misspelt section, and the file's value would stand."""
    if not variable.upper().startswith(PREFIX):
        return
    section, nested, _ = variable[len(PREFIX) :].lower().partition("__")
    lacks_an_underscore = any(section.startswith(f"{name}_") for name in SECTIONS) and (
        section.partition("_")[2] in SECTIONS[section.partition("_")[0]].model_fields
    )
    if (section in SECTIONS) != bool(nested) or lacks_an_underscore:
        example = variable_for("keywords", "sleep_ms")
        raise SettingsError(f"the variable {variable} is not a setting. They look like {example}.")


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SettingsError(f"the settings file {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"the settings file {path} is not UTF-8. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"the settings file {path} is not valid TOML: {error}. Text needs straight quotes, "
            "a Windows path 'single quotes', and true and false small letters."
        ) from None
