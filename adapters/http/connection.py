"""Requests to one remote system."""

import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import httpx
import truststore

from adapters.http.remote import Remote, shown
from adapters.http.reply import Reply
from adapters.http.sign_in import http_auth
from application.errors import CallError, NoReplyError, SettingsError, UnavailableError
from application.ports.remotes import Pace
from domain.journal.history import Delivery

MAX_REPLY_BYTES = 256 * 2**20


class Connection:
    """Safe to share between threads. Follows no redirect and uses no proxy.

    NTLM signs in a socket, not a request, so each request borrows a whole client to itself.
    """

    def __init__(self, remote: Remote) -> None:
        self.remote = remote
        self._trust = _trust(remote)
        self._idle: list[httpx.Client] = []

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
    ) -> Reply:
        """Returns a reply of any status. `what` names the request in an error."""
        extensions = None if pace is None else {"trace": _tracer(pace)}
        name, section = self.remote.name, self.remote.section
        try:
            with (
                self._client() as client,
                client.stream(
                    method, url, headers=headers, content=body, extensions=extensions
                ) as r,
            ):
                return Reply(self.remote, r.status_code, r.headers, self._read(r, what))
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            is_tls = "certificate" in str(error).lower()
            remedy = f"{section}.ca_bundle" if is_tls else f"{section}.url, and that {name} is up"
            message = f"{name} cannot be reached at {shown(str(url))} ({error}). Check {remedy}"
            raise UnavailableError(message, Delivery.NOT_DELIVERED, transient=not is_tls) from error
        except httpx.TimeoutException as error:
            message = f"{name} did not answer {what} within {self.remote.timeout_s:g} s (timed out)"
            raise NoReplyError(message) from error
        except httpx.RequestError as error:
            message = f"the reply from {name} to {what} was lost ({type(error).__name__})"
            raise NoReplyError(message) from error

    def _read(self, response: httpx.Response, what: str) -> bytes:
        announced = int(response.headers.get("Content-Length", 0))
        deadline = time.monotonic() + self.remote.timeout_s  # a trickle never times out by itself
        body = bytearray()
        chunks = response.iter_bytes()
        while max(announced, len(body)) <= MAX_REPLY_BYTES:
            if (chunk := next(chunks, None)) is None:
                return bytes(body)
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("the reply took too long")
            body += chunk
        limit = MAX_REPLY_BYTES // 2**20
        message = f"the reply from {self.remote.name} to {what} is over the limit of {limit} MB"
        raise CallError(message, Delivery.IN_DOUBT)

    @contextmanager
    def _client(self) -> Iterator[httpx.Client]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = httpx.Client(
                auth=http_auth(self.remote),
                verify=self._trust,
                timeout=self.remote.timeout_s,
                trust_env=False,
            )
        try:
            yield client
        finally:
            self._idle.append(client)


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


def _tracer(pace: Pace) -> Callable[[str, object], None]:
    def trace(moment: str, _: object) -> None:
        if moment == "http11.send_request_headers.started":
            pace.wait()
        elif moment == "http11.send_request_body.complete":
            pace.departed()

    return trace
