"""Where a remote system is, and how to sign in to it."""

import ipaddress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

SignInMethod = Literal["basic", "bearer", "header", "negotiate", "ntlm", "wsse"]


@dataclass(frozen=True)
class SignIn:
    method: SignInMethod
    username: str | None = None
    secret: str | None = field(default=None, repr=False)
    header: str | None = None  # the one that carries the secret, under "header"


@dataclass(frozen=True)
class Remote:
    name: str  # as messages call it
    section: str  # where its settings are
    url: str
    timeout_s: float = 60
    ca_bundle: Path | None = None
    sign_in: SignIn | None = None


def shown(url: str) -> str:
    """A URL fit for a log or an event: a query or a user part may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
