"""One socket that speaks HTTP/1.1, on which nothing outlasts its deadline.

httpx's client times each read, not the exchange, and cannot be asked at the last moment whether
its socket is still open. So h11, the protocol library beneath it, is driven from here.
"""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress

import h11
import httpx

from adapters.http.deadline import Deadline

_CHUNK = 64 * 1024
_LONGEST_HEAD = 100 * 1024
_PORTS = {"http": 80, "https": 443}


class Channel:
    def __init__(self, url: httpx.URL, trust: ssl.SSLContext, deadline: Deadline) -> None:
        self.origin = origin_of(url)
        self.is_signed_in = False  # Windows sign-in belongs to a socket
        self.has_heard = False  # any byte of a reply to the last request
        self.certificate: bytes | None = None
        self._http = h11.Connection(h11.CLIENT, _LONGEST_HEAD)

        host, usual_port = url.raw_host.decode(), _PORTS[url.scheme]
        self._socket = _connect(host, url.port or usual_port, deadline)
        if url.scheme == "https":
            with self._socket:  # spent once wrapped; closed if that fails
                self._socket.settimeout(deadline.remaining_s())
                self._socket = trust.wrap_socket(self._socket, server_hostname=host)
            self.certificate = self._socket.getpeercert(binary_form=True)
        self._idle_since = time.monotonic()

    @property
    def idle_s(self) -> float:
        return time.monotonic() - self._idle_since

    def is_ready(self) -> bool:
        """False once the server has closed it, or has said more than it was asked."""
        if self._http.our_state is not h11.IDLE or self._http.trailing_data[0]:
            return False
        try:
            self._socket.setblocking(False)
            self._socket.recv(1)
        except OSError as error:
            return isinstance(error, BlockingIOError | ssl.SSLWantReadError)
        return False

    def write(self, request: httpx.Request, deadline: Deadline) -> None:
        head = h11.Request(
            method=request.method, target=request.url.raw_path, headers=request.headers.raw
        )
        events = head, h11.Data(request.content), h11.EndOfMessage()
        unsent = memoryview(b"".join(self._http.send(event) or b"" for event in events))
        self.has_heard = False
        # A server may refuse a large request and hang up halfway. Its reply can still be read.
        with suppress(ConnectionError, ssl.SSLEOFError):
            while unsent:
                self._socket.settimeout(deadline.remaining_s())
                unsent = unsent[self._socket.send(unsent[:_CHUNK]) :]

    def read_head(self, deadline: Deadline) -> tuple[int, httpx.Headers]:
        while not isinstance(event := self._next_event(deadline), h11.Response):
            pass  # "102 Processing" and its like
        return event.status_code, httpx.Headers(event.headers.raw_items())

    def read_body(self, deadline: Deadline) -> Iterator[bytes]:
        while isinstance(event := self._next_event(deadline), h11.Data):
            yield event.data
        if self._http.our_state is self._http.their_state is h11.DONE:
            self._http.start_next_cycle()
            self._idle_since = time.monotonic()

    def close(self) -> None:
        self._socket.close()

    def _next_event(self, deadline: Deadline) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            self._socket.settimeout(deadline.remaining_s())
            received = self._socket.recv(_CHUNK)
            self.has_heard |= bool(received)
            if not self.has_heard:
                raise ConnectionResetError(0, "The server closed the connection")
            self._http.receive_data(received)
        return event


def origin_of(url: httpx.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc


def _connect(host: str, port: int, deadline: Deadline) -> socket.socket:
    """A name's addresses share the time, so that a dead one leaves some for the next."""
    addresses = [
        str(found[4][0]) for found in socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
    ]
    while True:
        share_s = deadline.remaining_s() / len(addresses)
        try:
            connected = socket.create_connection((addresses.pop(0), port), share_s)
        except OSError:
            if not addresses:
                raise
        else:
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return connected
