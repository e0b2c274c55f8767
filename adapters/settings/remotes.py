"""A remote's settings with its secret fetched, once it is clear that the secret travels safely."""

import os
from pathlib import Path

import httpx

from adapters.http.remote import Remote, SignIn, is_loopback
from adapters.settings.readback import ReadBackSection
from adapters.settings.sections import Auth, OnBaseSection, RemoteSection
from application.errors import SettingsError
from domain.text import outside_xml


def remote_of(section: RemoteSection) -> Remote:
    sign_in = None
    if auth := section.auth:
        _check_route(section, auth)
        secret = _secret(f"{section.NAME}.auth", auth)
        sign_in = SignIn(auth.type, auth.username, secret, auth.name)
    return Remote(
        section.SYSTEM, section.NAME, section.url, section.timeout_s, section.ca_bundle, sign_in
    )


def hyland_secrets(section: ReadBackSection) -> tuple[str, str]:
    """The client's secret and the account's password."""
    auth, table = section.auth, f"{section.NAME}.auth"
    if not auth.allow_cleartext:
        _refuse_cleartext(section.NAME, {"url": section.url, "auth.token_url": auth.token_url})
    return (
        _fetch(table, "client_secret", auth.client_secret_env, auth.client_secret_file),
        _fetch(table, "password", auth.password_env, auth.password_file),
    )


def _check_route(section: RemoteSection, auth: Auth) -> None:
    urls = {"url": section.url}
    if not isinstance(section, OnBaseSection):
        if auth.type == "wsse":
            raise SettingsError(f"{section.NAME}.auth cannot be of type wsse, which is for SOAP.")
    elif isinstance(section.wsdl, str) and auth.type != "wsse":
        urls["wsdl"] = section.wsdl

    if not (auth.allow_cleartext or auth.type in ("negotiate", "ntlm")):  # these send no password
        _refuse_cleartext(section.NAME, urls)


def _refuse_cleartext(section: str, urls: dict[str, str]) -> None:
    for key, text in urls.items():
        url = httpx.URL(text)
        if url.scheme == "http" and not is_loopback(url.host):
            raise SettingsError(
                f"{section}.{key} is plain http, so the secret would travel to {url.host} in "
                f"clear. Use https, or set {section}.auth.allow_cleartext = true."
            )


def _secret(table: str, auth: Auth) -> str | None:
    kind = "token" if auth.type in ("bearer", "header") else "password"
    variable, path = auth.password_env or auth.token_env, auth.password_file or auth.token_file
    return _fetch(table, kind, variable, path) if variable or path else None


def _fetch(table: str, kind: str, variable: str | None, path: Path | None) -> str:
    """Errors do not quote the variable or the path, in case it is the secret itself."""
    if path:
        setting = f"the file that {table}.{kind}_file names"
        secret = _read(setting, path)
    else:
        setting = f"the variable that {table}.{kind}_env names"
        secret = os.environ.get(variable or "", "")

    secret = secret.strip() if kind == "token" else secret.rstrip("\r\n")
    if not secret:
        raise SettingsError(f"{setting} is empty or not set.")
    if outside_xml(secret) or "\n" in secret or (kind == "token" and not _fits_header(secret)):
        raise SettingsError(f"{setting} must hold the {kind} alone, on one line.")
    return secret


def _fits_header(token: str) -> bool:
    return token.isascii() and token.isprintable()


def _read(setting: str, path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SettingsError(f"{setting} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SettingsError(f"{setting} is not UTF-8. Save it as UTF-8.") from None
