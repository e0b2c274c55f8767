"""A session with the Document API. Its cookie holds one of the site's licences."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from adapters.documents.sign_in import Account, Token, json_object, sign_in
from adapters.http.connection import Connection
from adapters.http.remote import Remote
from adapters.http.reply import Reply
from application.errors import CallError, UnavailableError
from application.ports.system import Clock
from domain.journal.history import Delivery

T = TypeVar("T")

_RENEW_AT = 0.9  # of a token's lifetime
_LONGEST_DETAIL = 300


class _SignedOutError(UnavailableError):
    """A 401: the token or the session has expired, or the account is shut out."""


class DocumentApiSession:
    """Begins with its first request. Not to be shared between threads."""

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
        """If the session expires, they all start over in a new one, since a query dies with it."""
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
            self._token = sign_in(self._provider, self._account)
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

        # Every one, whatever its path or flags: each request without it would take a licence.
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
        """The server's own words on a problem, less any secret that they repeat. May be empty."""
        problem = json_object(reply)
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
                    with suppress(_SignedOutError):  # with a new token, the session itself is gone
                        self._disconnect()
        finally:
            self._api.close()
            self._provider.close()
            self._api, self._cookies = Connection(self._api.remote), {}

    def _disconnect(self) -> None:
        what = "the request to disconnect"
        self.require_success(self.request("POST", "session/disconnect", what), what)
