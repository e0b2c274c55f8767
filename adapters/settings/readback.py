"""The `[readback]` section."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from adapters.http.remote import shown
from adapters.settings.sections import Section
from adapters.settings.values import Boolean, FilePath, Integer, Text, Url


class HylandAuth(Section):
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
        """Not where the secrets are: people put the secrets themselves there by mistake."""
        return {"type": self.type, "token_url": shown(self.token_url), "username": self.username}

    @model_validator(mode="after")
    def _has_each_secret_once(self) -> Self:
        for secret in ("client_secret", "password"):
            if bool(getattr(self, f"{secret}_env")) == bool(getattr(self, f"{secret}_file")):
                raise ValueError(f"takes either {secret}_env or {secret}_file")
        return self


def _licence_type(value: str) -> str:
    """It is sent as a header, so it must be one plain word."""
    if not (value.isascii() and value.isalnum()):
        raise ValueError('must be one word of letters and digits, such as "QueryMetering"')
    return value


class ReadBackSection(Section):
    NAME = "readback"

    url: Url
    auth: HylandAuth
    licence_type: Annotated[str, AfterValidator(_licence_type)] | None = None
    after_s: Annotated[float, Field(ge=0, le=86_400)] = 300
    max_documents: Annotated[Integer, Field(ge=1, le=100_000)] = 2000
    timeout_s: Annotated[float, Field(gt=0, le=86_400)] = 60
    ca_bundle: FilePath | None = None
