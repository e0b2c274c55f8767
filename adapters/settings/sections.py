"""The sections of the settings file, as pydantic models. `docs/settings.md` describes each key."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from adapters.http.remote import SignInMethod, shown
from adapters.settings.values import (
    Boolean,
    Codes,
    CustomQueries,
    FilePath,
    Integer,
    JournalLocation,
    KeywordNames,
    OnlyFilePath,
    PathOrUrl,
    ProxyUrl,
    Text,
    Url,
    visible_text,
)
from domain.keys import QUERY_TYPES
from domain.keywords.decision import DecisionSettings
from domain.keywords.flags import Flag, Flags, default_flags
from domain.masking import Masking
from domain.text import canonical


class SettingsSection(BaseModel):
    """A table of the settings file, in which an unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        hide_input_in_errors=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )
    NAME: ClassVar[str]

    def for_journal(self) -> dict[str, Any]:
        """Returns the values as a run records them. A URL loses its query, which may be secret."""
        return {name: _for_journal(value) for name, value in self}


def _for_journal(value: Any) -> Any:
    if isinstance(value, SettingsSection):
        return value.for_journal()
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, dict):
        return {name: _for_journal(item) for name, item in value.items()}
    if isinstance(value, str) and value.lower().startswith(("http://", "https://")):
        return shown(value)
    return value if isinstance(value, bool | int | None) else str(value)


class Auth(SettingsSection):
    """A section's `auth` table. It names the variable or file that holds the secret."""

    type: SignInMethod
    name: Text | None = None
    username: Text | None = None
    password_env: Text | None = None
    password_file: FilePath | None = None
    token_env: Text | None = None
    token_file: FilePath | None = None
    allow_cleartext: Boolean = False

    def for_journal(self) -> dict[str, Any]:
        """Omits the `_env` and `_file` settings, in case someone typed the secret itself there."""
        return {"type": self.type, "username": self.username}

    @model_validator(mode="after")
    def _has_what_its_type_needs(self) -> Self:
        passwords = bool(self.password_env) + bool(self.password_file)
        tokens = bool(self.token_env) + bool(self.token_file)
        given = (bool(self.username), passwords, tokens)
        if self.type == "header":
            if given != (False, 0, 1) or not re.fullmatch(r"[\w.-]+", self.name or "", re.ASCII):
                raise ValueError(
                    'of type header takes a name such as "X-Api-Key", with token_env or token_file'
                )
        elif self.name:
            raise ValueError(f"of type {self.type} takes no name, which is for type header")
        elif self.type == "bearer":
            if given != (False, 0, 1):
                raise ValueError("of type bearer takes only token_env or token_file")
        elif given != (True, 1, 0) and (any(given) or self.type in ("basic", "wsse")):
            raise ValueError(
                f"of type {self.type} takes username, with password_env or password_file"
            )
        return self


class JournalSection(SettingsSection):
    """`[journal]`."""

    NAME = "journal"

    url: JournalLocation = Field("journal.db", validate_default=True)
    signing_key_file: FilePath | None = None
    trace_file: OnlyFilePath | None = None


class AddressSection(SettingsSection):
    """The keys of every section that has a `url`: how to reach that system."""

    SYSTEM: ClassVar[str]  # what messages call the system

    url: Url
    timeout_s: Annotated[float, Field(gt=0, le=86_400)] = 60
    ca_bundle: FilePath | None = None
    proxy: ProxyUrl | None = None
    client_certificate: FilePath | None = None


class RemoteSection(AddressSection):
    """A system that takes any of the ordinary kinds of sign-in."""

    auth: Auth | None = None


class EnvironmentSection(RemoteSection):
    """`[environment]`: the API in which the legacy jobs kept their settings."""

    NAME, SYSTEM = "environment", "the Environment API"

    @field_validator("url")
    @classmethod
    def _names_the_key(cls, url: str) -> str:
        if "{key}" not in url:
            raise ValueError("must hold {key}, where the setting's name goes")
        return url


class OnBaseSection(RemoteSection):
    """One of OnBase's SOAP services."""

    SYSTEM = "OnBase"

    wsdl: PathOrUrl | None = None

    @property
    def wsdl_location(self) -> Path | str:
        service = self.url.partition("?")[0].rstrip("/")
        if service.upper().endswith("/SOAP11"):
            service = service.rpartition("/")[0]
        return self.wsdl or f"{service}?singleWsdl"


class FlagEntry(SettingsSection):
    """One entry of `keywords.flags`."""

    yes: Codes = ()
    no: Codes = ()
    secures: Boolean | None = None

    @model_validator(mode="after")
    def _lists_one_side(self) -> Self:
        if bool(self.yes) == bool(self.no):
            raise ValueError(
                "must list either the codes that give Y or those that give N, as in "
                '{ yes = ["R", "T"] } or { no = ["0"] }'
            )
        return self


class FlagsSection(SettingsSection):
    """The site's own flags. Reading Imaging's records needs these, and no other keyword setting."""

    NAME = "keywords"

    flags: dict[str, FlagEntry] = Field(default_factory=dict)

    @field_validator("flags")
    @classmethod
    def _by_canonical_name(cls, given: dict[str, FlagEntry]) -> dict[str, FlagEntry]:
        entries: dict[str, FlagEntry] = {}
        for spelling, entry in given.items():
            name = canonical(visible_text(spelling))
            if name in QUERY_TYPES:
                raise ValueError(f"must not make a flag of {name}, by which documents are found")
            if entries.setdefault(name, entry) != entry:
                raise ValueError(f"has two different entries for {name}")
        return entries

    @property
    def own_flags(self) -> Flags:
        """The site's flags. One that overrides a default keeps its `secures`, unless it sets it."""
        secured = {name for name, flag in default_flags().items() if flag.secures}
        return {
            name: Flag(e.yes, e.no, name in secured if e.secures is None else e.secures)
            for name, e in self.flags.items()
        }

    @property
    def all_flags(self) -> Flags:
        return default_flags() | self.own_flags


class SensitiveSection(SettingsSection):
    """The site's own sensitive keywords. Every command needs these, to mask its output."""

    NAME = "keywords"

    sensitive: KeywordNames = frozenset()

    @field_validator("sensitive")
    @classmethod
    def _names_no_key(cls, names: frozenset[str]) -> frozenset[str]:
        if keys := sorted(filter(Masking(names).covers, QUERY_TYPES)):
            raise ValueError(f"must not cover {keys[0]}, by which documents are found")
        return names


class WhatIf(FlagsSection):
    """The settings that `replay --set` can change: those that bear on a decision."""

    count_documents: Boolean | None = None
    custom_queries: CustomQueries | None = None


class KeywordsSection(OnBaseSection, FlagsSection, SensitiveSection):
    """`[keywords]`: the keyword job."""

    NAME = "keywords"

    asynchronous: Boolean
    count_documents: Boolean
    sleep_ms: Integer
    custom_queries: CustomQueries
    username: Text | None = None
    max_in_flight: Annotated[Integer, Field(ge=1, le=16)] = 8
    urgent: KeywordNames = frozenset()

    @property
    def decision_settings(self) -> DecisionSettings:
        return DecisionSettings(self.count_documents, self.custom_queries, self.all_flags)


class RetentionSection(OnBaseSection):
    """`[retention]`: the retention job."""

    NAME = "retention"

    batch_size: Any = None  # not validated: an unusable value means 100 (BR-OB3P-002)
    max_claims: Annotated[Integer, Field(ge=0)] | None = None
    legal_hold_file: OnlyFilePath | None = None
    audit_user: Text
    claim_keyword: Text = "ClaimNumber"
    keywords: dict[str, Text] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _fixes_no_claim(self) -> Self:
        if self.claim_keyword in self.keywords:
            raise ValueError(f"must not fix the claim keyword {self.claim_keyword} under keywords")
        return self


def _text_or_table(value: Any) -> Any:
    """Refuses invisible characters, except in a request's body, which is sent as written."""
    if isinstance(value, str):
        visible_text(value)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name.lower() not in ("body", "each"):
                _text_or_table(inner)
    return value


TextOrTable = Annotated[Any, AfterValidator(_text_or_table)]


class ImagingSection(RemoteSection):
    """`[imaging]`. The Imaging adapter checks its routes and fields."""

    NAME, SYSTEM = "imaging", "Imaging"

    omits_nulls: Boolean = False
    routes: dict[str, TextOrTable] = Field(default_factory=dict)
    fields: dict[str, TextOrTable] = Field(default_factory=dict)


class HylandAuth(SettingsSection):
    """`[readback.auth]`: the sign-in to Hyland's Identity Provider."""

    type: Literal["hyland"]
    token_url: Url
    tenant: Text
    client_id: Text
    client_secret_env: Text | None = None
    client_secret_file: FilePath | None = None
    username: Text
    password_env: Text | None = None
    password_file: FilePath | None = None
    allow_cleartext: Boolean = False

    def for_journal(self) -> dict[str, Any]:
        """Omits the `_env` and `_file` settings, in case someone typed a secret itself there."""
        return {"type": self.type, "token_url": shown(self.token_url), "username": self.username}

    @model_validator(mode="after")
    def _has_each_secret_once(self) -> Self:
        for secret in ("client_secret", "password"):
            if bool(getattr(self, f"{secret}_env")) == bool(getattr(self, f"{secret}_file")):
                raise ValueError(f"takes either {secret}_env or {secret}_file")
        return self


def _licence_type(value: str) -> str:
    """Requires one plain word, since the licence type is sent in an HTTP header."""
    if not (value.isascii() and value.isalnum()):
        raise ValueError('must be one word of letters and digits, such as "QueryMetering"')
    return value


class ReadBackSection(AddressSection):
    """`[readback]`: OnBase's Document API."""

    NAME, SYSTEM = "readback", "the Document API"

    auth: HylandAuth
    licence_type: Annotated[str, AfterValidator(_licence_type)] | None = None
    after_s: Annotated[float, Field(ge=0, le=86_400)] = 300
    max_documents: Annotated[Integer, Field(ge=1, le=100_000)] = 2000


SECTIONS: dict[str, type[SettingsSection]] = {
    section.NAME: section
    for section in (
        JournalSection,
        ImagingSection,
        KeywordsSection,
        RetentionSection,
        ReadBackSection,
        EnvironmentSection,
    )
}
