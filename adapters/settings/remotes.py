"""Turns a section of the settings into a `Remote`, and fetches its secret.

A secret is fetched only once it is clear that it will not cross the network in clear text.
"""

import os
from pathlib import Path

import httpx

from adapters.http.remote import Remote, SignIn, is_loopback
from adapters.settings.sections import (
    AddressSection,
    Auth,
    OnBaseSection,
    ReadBackSection,
    RemoteSection,
)
from application.errors import SettingsError
from domain.text import outside_xml


def remote_of(section: AddressSection) -> Remote:
    sign_in = None
    if isinstance(section, RemoteSection) and (auth := section.auth):
        _require_safe_route(section, auth)
        secret = _secret(f"{section.NAME}.auth", auth)
        sign_in = SignIn(auth.type, auth.username, secret, auth.name)
    return Remote(
        name=section.SYSTEM,
        section=section.NAME,
        url=section.url,
        timeout_s=section.timeout_s,
        ca_bundle=section.ca_bundle,
        sign_in=sign_in,
        proxy=section.proxy,
        client_certificate=section.client_certificate,
    )


def hyland_secrets(section: ReadBackSection) -> tuple[str, str]:
    """Returns the client's secret and the account's password."""
    auth, table = section.auth, f"{section.NAME}.auth"
    if not auth.allow_cleartext:
        _refuse_cleartext(section, {"url": section.url, "auth.token_url": auth.token_url})
    return (
        _fetch(table, "client_secret", auth.client_secret_env, auth.client_secret_file),
        _fetch(table, "password", auth.password_env, auth.password_file),
    )


def _require_safe_route(section: RemoteSection, auth: Auth) -> None:
    urls = {"url": section.url}
    if not isinstance(section, OnBaseSection):
        if auth.type == "wsse":
            raise SettingsError(f"{section.NAME}.auth cannot be of type wsse, which is for SOAP.")
    elif isinstance(section.wsdl, str) and auth.type != "wsse":
        urls["wsdl"] = section.wsdl

    if not (auth.allow_cleartext or auth.type in ("negotiate", "ntlm")):  # these send no password
        _refuse_cleartext(section, urls)


def _refuse_cleartext(section: AddressSection, urls: dict[str, str]) -> None:
    for key, url in urls.items():
        hosts = [httpx.URL(hop).host for hop in (url, section.proxy) if hop]
        distant = [host for host in hosts if not is_loopback(host)]
        if distant and httpx.URL(url).scheme == "http":
            raise SettingsError(
                f"{section.NAME}.{key} is plain http, so the secret would travel to {distant[0]} "
                f"in clear. Use https, or set {section.NAME}.auth.allow_cleartext = true."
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
