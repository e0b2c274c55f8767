"""httpx's transport: one socket at a time, on which nothing outlasts its deadline.

The stock transport times each read, not the exchange, and cannot be asked at the last moment
whether its socket is still open.
"""

import socket
import ssl
import time
from collections.abc import Iterator

import httpcore
import httpx

from adapters.http.deadline import Deadline

_CHUNK = 16 * 1024
_PORTS = {"http": 80, "https": 443}


class Channel:
    def __init__(self, url: httpx.URL, trust: ssl.SSLContext, deadline: Deadline) -> None:
        self.origin = origin_of(url)
        self.is_signed_in = False  # Windows sign-in belongs to a socket
        self.certificate: bytes | None = None
        self.idle_since = time.monotonic()

        host, port = url.raw_host.decode(), url.port or _PORTS[url.scheme]
        stream = _connect(host, port, deadline)
        if url.scheme == "https":
            stream = stream.start_tls(trust, host, deadline.remaining_s())
            self.certificate = stream.get_extra_info("ssl_object").getpeercert(True)
        self._socket: socket.socket = stream.get_extra_info("socket")
        self.stream = _BoundedStream(stream, deadline)
        origin = httpcore.Origin(url.raw_scheme, url.raw_host, port)
        self.http = httpcore.HTTP11Connection(origin, self.stream)

    def is_ready(self) -> bool:
        """False once the server has closed it, or has said more than it was asked."""
        try:
            self._socket.setblocking(False)
            self._socket.recv(1)
        except OSError as error:
            return isinstance(error, BlockingIOError | ssl.SSLWantReadError)
        return False

    def close(self) -> None:
        self.http.close()


class ChannelTransport(httpx.BaseTransport):
    """Sends each request on the channel in its extensions."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        channel: Channel = request.extensions["channel"]
        url = request.url
        response = channel.http.handle_request(
            httpcore.Request(
                request.method,
                httpcore.URL(
                    scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
                ),
                headers=request.headers.raw,
                content=request.content,
                extensions=request.extensions,
            )
        )
        return httpx.Response(response.status, headers=response.headers, stream=_Body(response))


class _Body(httpx.SyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        return self._response.iter_stream()

    def close(self) -> None:
        self._response.close()


class _BoundedStream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream = stream
        self.start(deadline)

    def start(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self.has_heard = False  # any byte, since the request

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        received = self._stream.read(max_bytes, self._deadline.remaining_s())
        self.has_heard |= bool(received)
        return received

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), _CHUNK):
            self._stream.write(buffer[start : start + _CHUNK], self._deadline.remaining_s())

    def close(self) -> None:
        self._stream.close()


def origin_of(url: httpx.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc


def _connect(host: str, port: int, deadline: Deadline) -> httpcore.NetworkStream:
    """A name's addresses share the time, so that a dead one leaves some for the next."""
    addresses = [
        str(found[4][0]) for found in socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM)
    ]
    while True:
        share_s = deadline.remaining_s() / len(addresses)
        try:
            return httpcore.SyncBackend().connect_tcp(addresses.pop(0), port, share_s)
        except (httpcore.ConnectError, httpcore.ConnectTimeout):
            if not addresses:
                raise
