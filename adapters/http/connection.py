"""Requests to one remote system."""

import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import httpx
import truststore

from adapters.http.channel import Channel, ChannelTransport, origin_of
from adapters.http.exchange import ClosedError, Exchange
from adapters.http.remote import Remote
from adapters.http.reply import Reply
from adapters.http.sign_in import sign_in_headers
from adapters.http.windows_sign_in import WindowsSignIn
from application.errors import SettingsError
from application.ports.remotes import Pace

_HEADERS = {"Accept-Encoding": "gzip", "User-Agent": "onbase-sync"}


class _Cookies(httpx.Cookies):
    def extract_cookies(self, response: httpx.Response) -> None:
        if "Set-Cookie" in response.headers:  # looking costs an eighth of a request's CPU
            super().extract_cookies(response)


class _Client(httpx.Client):
    """Keeps a load balancer's cookie, say."""

    @cached_property
    def cookies(self) -> httpx.Cookies:
        return _Cookies()


class Connection:
    """Safe to share between threads. Follows no redirect and uses no proxy."""

    def __init__(self, remote: Remote) -> None:
        self.remote = remote
        self._trust = _trust(remote)
        self._client = _Client(headers=_HEADERS, transport=ChannelTransport(), trust_env=False)
        self._idle: list[Channel] = []
        sign_in = remote.sign_in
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
    ) -> Reply:
        """Returns a reply of any status. `what` names the request in an error.

        A request that crosses the server's closing of an idle socket looks just like one whose
        reply was lost, and is not sent again from here. `max_idle_s` is how far to risk that.
        """
        signed = {**(headers or {}), **sign_in_headers(self.remote.sign_in)}
        request = self._client.build_request(method, url, headers=signed, content=body)
        channel = self._borrow(request.url, max_idle_s)
        exchange = Exchange(
            self.remote, self._client, self._trust, request, what, limit_mb, pace, channel
        )
        try:
            try:
                reply = self._send(exchange)
            except ClosedError:
                reply = self._send(exchange)
        except BaseException:
            exchange.close()
            raise
        if exchange.channel:
            exchange.channel.idle_since = time.monotonic()
            self._idle.append(exchange.channel)
        return reply

    def _borrow(self, url: httpx.URL, max_idle_s: float) -> Channel | None:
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


def _trust(remote: Remote) -> ssl.SSLContext:
    if remote.ca_bundle is None:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=remote.ca_bundle)
    except OSError as error:
        problem = f"{remote.section}.ca_bundle: {remote.ca_bundle} is not a readable PEM file"
        raise SettingsError(f"{problem} ({error.strerror}).") from error


@contextmanager
def connect(remote: Remote) -> Iterator[Connection]:
    connection = Connection(remote)
    try:
        yield connection
    finally:
        connection.close()
