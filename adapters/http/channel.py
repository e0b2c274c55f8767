"""One socket to a remote system, with its proxy tunnel and TLS, and httpx's transport over it.

httpx's own transport does not serve. It times each read and not the whole exchange, so a reply that
drips never times out. Nor can it be asked, just before a write, whether its socket is still open.
"""

import socket
import ssl
import time
from collections.abc import Callable, Iterator

import httpcore
import httpx
import truststore

from adapters.http.remote import Remote
from application.errors import SettingsError

_WRITE_SIZE = 16 * 1024
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Deadline:
    """The time that one exchange has left."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def remaining_s(self) -> float:
        """Raises TimeoutError, as a socket does, when no time is left."""
        remaining = self._end - time.monotonic()
        if remaining <= 0:
            raise TimeoutError("timed out")
        return remaining

    def excluding(self, wait: Callable[[], None]) -> None:
        """Stops the clock during a wait of our own, which is not the server's fault."""
        start = time.monotonic()
        wait()
        self._end += time.monotonic() - start


class Channel:
    """A connected socket, which carries one request at a time."""

    def __init__(self, url: httpx.URL, remote: Remote, deadline: Deadline) -> None:
        self.origin = origin_of(url)
        self.is_signed_in = False  # a Windows sign-in belongs to a socket
        self.certificate: bytes | None = None  # the server's
        self.idle_since = time.monotonic()
        self.is_to_proxy = remote.proxy is not None and url.scheme == "http"

        tls = tls_context(remote) if url.scheme == "https" else None
        stream = _connect(httpx.URL(remote.proxy or url), deadline)
        if tls:
            if remote.proxy:
                _open_tunnel(_DeadlineStream(stream, deadline), url)
            stream = stream.start_tls(tls, url.raw_host.decode(), deadline.remaining_s())
            self.certificate = stream.get_extra_info("ssl_object").getpeercert(True)
        self._socket: socket.socket = stream.get_extra_info("socket")
        self.stream = _DeadlineStream(stream, deadline)
        self.http = httpcore.HTTP11Connection(_core_url(url, b"/").origin, self.stream)

    def is_ready(self) -> bool:
        """Returns False once the server has closed the socket, or has sent something unasked."""
        try:
            self._socket.setblocking(False)
            self._socket.recv(1)
        except OSError as error:
            return isinstance(error, BlockingIOError | ssl.SSLWantReadError)
        return False

    def close(self) -> None:
        self.http.close()


class ChannelTransport(httpx.BaseTransport):
    """Sends each request on the channel that its extensions name."""

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        channel: Channel = request.extensions["channel"]
        url, target = request.url, request.url.raw_path
        if channel.is_to_proxy:  # a proxy is given the whole address
            target = b"http://" + url.netloc + target
        response = channel.http.handle_request(
            httpcore.Request(
                request.method,
                _core_url(url, target),
                headers=request.headers.raw,
                content=request.content,
                extensions=request.extensions,
            )
        )
        return httpx.Response(response.status, headers=response.headers, stream=_Body(response))


class _Body(httpx.SyncByteStream):
    """httpcore's response body, in the form that httpx reads."""

    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __iter__(self) -> Iterator[bytes]:
        return self._response.iter_stream()

    def close(self) -> None:
        self._response.close()


class _DeadlineStream(httpcore.NetworkStream):
    """A stream on which no read or write outlasts the current exchange's deadline."""

    def __init__(self, stream: httpcore.NetworkStream, deadline: Deadline) -> None:
        self._stream = stream
        self.start(deadline)

    def start(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self.has_received = False  # whether any byte has come since the request began

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        received = self._stream.read(max_bytes, self._deadline.remaining_s())
        self.has_received |= bool(received)
        return received

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        for start in range(0, len(buffer), _WRITE_SIZE):
            self._stream.write(buffer[start : start + _WRITE_SIZE], self._deadline.remaining_s())

    def close(self) -> None:
        self._stream.close()


def origin_of(url: httpx.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc


def tls_context(remote: Remote) -> ssl.SSLContext:
    """Returns a context for one channel.

    truststore locks a context throughout a handshake, so channels that shared one would wait for
    each other. `ssl.create_default_context` is avoided because, from Python 3.13, it refuses a
    private authority made by a plain `openssl req -x509`.
    """
    if remote.ca_bundle is None:
        context: ssl.SSLContext = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    else:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the file need not hold a root
        try:
            context.load_verify_locations(remote.ca_bundle)
        except OSError as error:
            raise SettingsError(
                f"{remote.section}.ca_bundle: {remote.ca_bundle} is not a readable PEM file "
                f"({error.strerror})."
            ) from error
    if remote.client_certificate:
        context.post_handshake_auth = True  # under TLS 1.3, IIS asks only after the handshake
        try:  # without a password here, OpenSSL would prompt for one
            context.load_cert_chain(remote.client_certificate, password="")
        except OSError as error:
            raise SettingsError(
                f"{remote.section}.client_certificate: {remote.client_certificate} must be a PEM "
                f"file with the certificate and its key, and no passphrase ({error.strerror})."
            ) from error
    return context


def _connect(url: httpx.URL, deadline: Deadline) -> httpcore.NetworkStream:
    """Tries each of the host's addresses. They share the time, so a dead one cannot use it all."""
    port = _port_of(url)
    found = socket.getaddrinfo(url.raw_host.decode(), port, 0, socket.SOCK_STREAM)
    addresses = [str(address[0]) for *_, address in found]
    while True:
        share_s = deadline.remaining_s() / len(addresses)
        try:
            return httpcore.SyncBackend().connect_tcp(addresses.pop(0), port, share_s)
        except (httpcore.ConnectError, httpcore.ConnectTimeout):
            if not addresses:
                raise


def _open_tunnel(proxy: httpcore.NetworkStream, url: httpx.URL) -> None:
    """Asks a proxy to relay the rest of this connection to the URL's host."""
    target = url.netloc if url.port else b"%b:%d" % (url.netloc, _port_of(url))
    request = httpcore.Request("CONNECT", _core_url(url, target), headers=[(b"Host", target)])
    status = httpcore.HTTP11Connection(request.url.origin, proxy).handle_request(request).status
    if not httpx.codes.is_success(status):
        proxy.close()
        reason = httpx.codes.get_reason_phrase(status)
        raise httpcore.ConnectError(f"the proxy answered {status} {reason}")


def _port_of(url: httpx.URL) -> int:
    return url.port or _DEFAULT_PORTS[url.scheme]


def _core_url(url: httpx.URL, target: bytes) -> httpcore.URL:
    return httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=target)
