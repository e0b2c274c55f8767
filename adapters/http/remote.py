"""The description of a remote system: where it is, how to reach it, and how to sign in."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

SignInMethod = Literal["basic", "bearer", "header", "negotiate", "ntlm", "wsse"]


@dataclass(frozen=True)
class SignIn:
    """The credentials for one remote system."""

    method: SignInMethod
    username: str | None = None
    secret: str | None = field(default=None, repr=False)
    header: str | None = None  # for the method "header": the header that carries the secret


@dataclass(frozen=True)
class Remote:
    """One remote system, as a section of the settings describes it."""

    name: str  # what messages call it, such as "OnBase"
    section: str  # the section of the settings, for messages that say what to check
    url: str
    timeout_s: float = 60
    ca_bundle: Path | None = None
    sign_in: SignIn | None = None
    proxy: str | None = None
    client_certificate: Path | None = None


def shown(url: str) -> str:
    """Returns the URL without its query and user part, either of which may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
