"""The connection to one remote system, which keeps its sockets, cookies and sign-in."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import httpx

from adapters.http.channel import Channel, ChannelTransport, origin_of, tls_context
from adapters.http.exchange import Exchange, SocketClosedError
from adapters.http.remote import Remote
from adapters.http.reply import Reply
from adapters.http.sign_in import LockoutGuard, WindowsSignIn, sign_in_headers
from application.ports.remotes import Pace

_HEADERS = {
    "Accept-Encoding": "gzip",
    "Cache-Control": "no-cache",  # from a caching proxy, a queue would look unchanged
    "User-Agent": "onbase-sync",
}


class _Cookies(httpx.Cookies):
    """Skips the search for cookies in a reply that sets none: an eighth of a request's CPU time."""

    def extract_cookies(self, response: httpx.Response) -> None:
        if "Set-Cookie" in response.headers:
            super().extract_cookies(response)


class _Client(httpx.Client):
    """httpx's client, with the faster cookie jar."""

    @cached_property
    def cookies(self) -> httpx.Cookies:
        return _Cookies()


class Connection:
    """Sends requests to one remote system. Threads may share it. It follows no redirect."""

    def __init__(self, remote: Remote) -> None:
        tls_context(remote)  # a certificate that cannot be loaded stops a run before it begins
        self.remote = remote
        self._client = _Client(headers=_HEADERS, transport=ChannelTransport(), trust_env=False)
        self._idle: list[Channel] = []
        self._guard = LockoutGuard()
        sign_in = remote.sign_in
        self._signs_in_by_http = sign_in is not None and sign_in.method != "wsse"
        is_windows = sign_in and sign_in.method in ("negotiate", "ntlm")
        self._send = WindowsSignIn(remote, sign_in).send if sign_in and is_windows else _send

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def request(
        self,
        method: str,
        url: httpx.URL | str,
        what: str,
        *,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        pace: Pace | None = None,
        limit_mb: float = 256,
        max_idle_s: float = 5,
        check_sign_in: Callable[[Reply], None] | None = None,
    ) -> Reply:
        """Returns a reply of any status, unless it refuses the credentials that were sent.

        `what` names the request in an error.

        A socket that has been idle for `max_idle_s` is not used again. If the server closes a
        socket just as a request goes out on it, that looks like a lost reply.

        `check_sign_in` is for a request that has credentials in its body. It raises
        SignInRefusedError if the reply refuses them.
        """
        all_headers = {**(headers or {}), **sign_in_headers(self.remote.sign_in)}

        def send() -> Reply:
            request = self._client.build_request(method, url, headers=all_headers, content=body)
            channel = self._idle_channel(request.url, max_idle_s)
            exchange = Exchange(self.remote, self._client, request, what, limit_mb, pace, channel)
            reply = self._complete(exchange)
            if check_sign_in:
                check_sign_in(reply)
            elif self._signs_in_by_http and reply.status == httpx.codes.UNAUTHORIZED:
                reply.require_success(what)
            return reply

        has_credentials = self._signs_in_by_http or check_sign_in
        return self._guard.send(method, send) if has_credentials else send()

    def _complete(self, exchange: Exchange) -> Reply:
        try:
            try:
                reply = self._send(exchange)
            except SocketClosedError:  # nothing was written, so it is safe to try a new socket
                reply = self._send(exchange)
        except BaseException:
            exchange.close()
            raise
        if exchange.channel:
            exchange.channel.idle_since = time.monotonic()
            self._idle.append(exchange.channel)
        return reply

    def _idle_channel(self, url: httpx.URL, max_idle_s: float) -> Channel | None:
        try:
            channel = self._idle.pop()
        except IndexError:
            return None
        if channel.origin == origin_of(url) and time.monotonic() - channel.idle_since < max_idle_s:
            return channel
        channel.close()
        return None


def _send(exchange: Exchange) -> Reply:
    return exchange.send(exchange.connect())


@contextmanager
def connect(remote: Remote) -> Iterator[Connection]:
    connection = Connection(remote)
    try:
        yield connection
    finally:
        connection.close()
