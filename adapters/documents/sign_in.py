"""A bearer token from Hyland's Identity Provider, by the password grant."""

import json
import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlencode

from adapters.http.connection import Connection
from adapters.http.reply import Reply
from application.errors import SignInRefusedError, UnavailableError

_WHAT = "the sign-in"
_USUAL_LIFETIME_S = 3600
# Only OAuth's own codes are repeated: a server's free text could quote the form.
_REMEDIES = {
    "invalid_client": "client_id and its secret",
    "unauthorized_client": "that the client is allowed the password grant",
    "unsupported_grant_type": "that the client is allowed the password grant",
    "invalid_scope": "that the client is allowed the scope evolution",
    "invalid_grant": "tenant, username and its password",
}


@dataclass(frozen=True)
class Account:
    token_url: str
    tenant: str
    client_id: str
    client_secret: str = field(repr=False)
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Token:
    text: str = field(repr=False)
    lifetime_s: float


def sign_in(provider: Connection, account: Account) -> Token:
    form = {
        "grant_type": "password",
        "scope": "evolution",
        "tenant": account.tenant,
        "client_id": account.client_id,
        "client_secret": account.client_secret,
        "username": account.username,
        "password": account.password,
    }
    headers = {"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
    body = urlencode(form).encode()
    try:
        reply = provider.request(
            "POST",
            account.token_url,
            _WHAT,
            headers=headers,
            body=body,
            check_sign_in=partial(_require_accepted, account),
        )
    except SignInRefusedError:
        raise
    except UnavailableError as error:  # a connection knows only its section's own address
        message = str(error).replace("readback.url", "readback.auth.token_url")
        raise UnavailableError(message, error.delivery, transient=error.transient) from error
    reply.require_success(_WHAT)
    answer = json_object(reply)
    token, lifetime_s = answer.get("access_token"), answer.get("expires_in")
    if not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
        raise reply.unexpected(_WHAT, "an access token")
    return Token(token, lifetime_s if isinstance(lifetime_s, int) else _USUAL_LIFETIME_S)


def _require_accepted(account: Account, reply: Reply) -> None:
    if reply.status in (400, 401, 403, 404, 405):
        code = str(json_object(reply).get("error"))
        why = code if code in _REMEDIES else f"status {reply.status}"
        remedy = _REMEDIES.get(code, "token_url, the client and the account")
        raise SignInRefusedError(
            f"{reply.remote.name} refused {_WHAT} of {account.username} ({why}). In "
            f"[readback.auth], check {remedy}",
            account.username,
        )


def json_object(reply: Reply) -> dict[str, Any]:
    """Empty for anything else, such as an error page."""
    try:
        value = json.loads(reply.text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
