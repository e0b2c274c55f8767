"""This module signs in to OnBase's Document API, and keeps the session.

Hyland's Identity Provider gives a bearer token for the account's password. The first request with
that token starts a session, whose cookie holds one of the site's licences until we disconnect.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlencode

from adapters.http.connection import Connection
from adapters.http.remote import Remote
from adapters.http.reply import Reply
from application.errors import CallError, SignInRefusedError, UnavailableError
from application.ports.system import Clock
from domain.journal.history import Delivery

_SIGN_IN = "the sign-in"
_USUAL_LIFETIME_S = 3600
# An error repeats only these OAuth codes, since the server's free text could quote the password.
_REMEDIES = {
    "invalid_client": "client_id and its secret",
    "unauthorized_client": "that the client is allowed the password grant",
    "unsupported_grant_type": "that the client is allowed the password grant",
    "invalid_scope": "that the client is allowed the scope evolution",
    "invalid_grant": "tenant, username and its password",
}

T = TypeVar("T")

_RENEW_AT = 0.9  # of a token's lifetime
_LONGEST_DETAIL = 300


# Signing in


@dataclass(frozen=True)
class Account:
    """This holds all that the Identity Provider needs for OAuth's password grant."""

    token_url: str
    tenant: str
    client_id: str
    client_secret: str = field(repr=False)
    username: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class Token:
    """This is a bearer token, with the time for which it is valid."""

    text: str = field(repr=False)
    lifetime_s: float


def _sign_in(provider: Connection, account: Account) -> Token:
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
            _SIGN_IN,
            headers=headers,
            body=body,
            check_sign_in=partial(_require_accepted, account),
        )
    except SignInRefusedError:
        raise
    except UnavailableError as error:  # its message names the wrong one of the two URLs
        message = str(error).replace("readback.url", "readback.auth.token_url")
        raise UnavailableError(message, error.delivery, transient=error.transient) from error
    reply.require_success(_SIGN_IN)
    answer = _json_object(reply)
    token, lifetime_s = answer.get("access_token"), answer.get("expires_in")
    if not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
        raise reply.unexpected(_SIGN_IN, "an access token")
    return Token(token, lifetime_s if isinstance(lifetime_s, int) else _USUAL_LIFETIME_S)


def _require_accepted(account: Account, reply: Reply) -> None:
    if reply.status in (400, 401, 403, 404, 405):
        code = str(_json_object(reply).get("error"))
        why = code if code in _REMEDIES else f"status {reply.status}"
        remedy = _REMEDIES.get(code, "token_url, the client and the account")
        raise SignInRefusedError(
            f"{reply.remote.name} refused {_SIGN_IN} of {account.username} ({why}). In "
            f"[readback.auth], check {remedy}",
            account.username,
        )


def _json_object(reply: Reply) -> dict[str, Any]:
    """Returns the reply's JSON object, or an empty one if the reply is anything else."""
    try:
        value = json.loads(reply.text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


# The session


class _SignedOutError(UnavailableError):
    """The API answered 401: the token or the session has expired, or the account has no access."""


class DocumentApiSession:
    """This is one session, which begins with its first request. Threads must not share it."""

    def __init__(
        self, remote: Remote, account: Account, clock: Clock, licence_type: str | None = None
    ) -> None:
        self._account = account
        self._licence_type = licence_type
        self._clock = clock
        self._provider = Connection(
            replace(remote, name="Hyland's Identity Provider", url=account.token_url)
        )
        self._api = Connection(remote)
        self._token: Token | None = None
        self._renew_at_s = 0.0
        self._cookies: dict[str, str] = {}

    def signed_in(self, requests: Callable[[], T]) -> T:
        """Runs a group of requests, and runs them all again if the session expires meanwhile.

        They cannot be repeated one by one, because a query's results end with its session.
        """
        if self._token and self._clock.monotonic_s() >= self._renew_at_s:
            self.end()  # while the token can still give the licence back
            self._token = None
        try:
            return requests()
        except _SignedOutError:
            with suppress(CallError):
                self.end()
            return requests()

    def request(self, method: str, path: str, what: str, body: object = None) -> Reply:
        """Returns a reply of any status but 401."""
        if self._token is None:
            self._token = _sign_in(self._provider, self._account)
            self._renew_at_s = self._clock.monotonic_s() + self._token.lifetime_s * _RENEW_AT
        headers = {"Accept": "application/json", "Authorization": f"Bearer {self._token.text}"}
        if self._cookies:
            headers["Cookie"] = "; ".join(map("=".join, self._cookies.items()))
        if self._licence_type:
            headers["Hyland-License-Type"] = self._licence_type
        if body is not None:
            headers["Content-Type"] = "application/json"
        base, mark, query = self._api.remote.url.partition("?")
        url = f"{base.rstrip('/')}/{path}{mark}{query}"
        content = b"" if body is None else json.dumps(body).encode()
        reply = self._api.request(method, url, what, headers=headers, body=content)

        # Keep every cookie, whatever its path or flags: a request without it takes a new licence.
        for cookie in reply.headers.get_list("Set-Cookie"):
            name, _, value = cookie.partition(";")[0].strip().partition("=")
            self._cookies[name] = value
        if reply.status == 401:
            message = (
                f"{self._api.remote.name} answered {what} with 401 Unauthorized, just after the "
                "sign-in. Check that the account of [readback.auth] may use it, and has a licence"
            )
            message, self._token = self._with_detail(message, reply), None
            raise _SignedOutError(message, Delivery.REFUSED)
        return reply

    def require_success(self, reply: Reply, what: str) -> None:
        """Adds the server's own explanation, such as that no licence is free, to any error."""
        try:
            reply.require_success(what)
        except CallError as error:
            kind = UnavailableError if isinstance(error, UnavailableError) else CallError
            raise kind(
                self._with_detail(str(error), reply),
                error.delivery,
                transient=error.transient,
                retry_after_s=error.retry_after_s,
            ) from None

    def _with_detail(self, message: str, reply: Reply) -> str:
        detail = self.detail_of(reply)
        return f"{message}. OnBase says: {detail}" if detail else message

    def detail_of(self, reply: Reply) -> str:
        """Returns the server's own explanation, if any, with every secret in it hidden."""
        problem = _json_object(reply)
        text = str(problem.get("detail") or problem.get("title") or "")
        account, token = self._account, self._token and self._token.text
        for secret in (token, account.client_secret, account.password, *self._cookies.values()):
            text = text.replace(secret, "***") if secret else text
        return text[:_LONGEST_DETAIL]

    def end(self) -> None:
        """Gives the licence back, if one was taken."""
        try:
            if self._cookies:
                try:
                    self._disconnect()
                except _SignedOutError:
                    # The token had expired. If a new one is refused too, the session has ended.
                    with suppress(_SignedOutError):
                        self._disconnect()
        finally:
            self._api.close()
            self._provider.close()
            self._api, self._cookies = Connection(self._api.remote), {}

    def _disconnect(self) -> None:
        what = "the request to disconnect"
        self.require_success(self.request("POST", "session/disconnect", what), what)
