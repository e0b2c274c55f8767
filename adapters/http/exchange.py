"""One request on its way, under one deadline, and what each failure proves about its delivery."""

import ssl
from contextlib import closing
from dataclasses import dataclass, field

import httpcore
import httpx

from adapters.http.body import BodyError, read_body
from adapters.http.channel import Channel
from adapters.http.deadline import Deadline
from adapters.http.remote import Remote, shown
from adapters.http.reply import Reply
from application.errors import CallError, NoReplyError, UnavailableError
from application.ports.remotes import Pace
from domain.journal.history import Delivery

_BROKEN = (OSError, httpcore.NetworkError, httpcore.TimeoutException)


class ClosedError(UnavailableError):
    """The server had closed the socket, so nothing was written to it."""


@dataclass
class Exchange:
    remote: Remote
    client: httpx.Client
    trust: ssl.SSLContext
    request: httpx.Request = field(repr=False)  # may hold a secret
    what: str
    limit_mb: float
    pace: Pace | None
    channel: Channel | None

    def __post_init__(self) -> None:
        self._deadline = Deadline(self.remote.timeout_s)
        self._has_turn = False

    def connect(self) -> Channel:
        """The channel in hand if it is still good, or else a new one."""
        if self.channel and self.channel.is_ready():
            return self.channel
        self.close()
        try:
            self.channel = Channel(self.request.url, self.trust, self._deadline)
        except (*_BROKEN, UnicodeError) as error:
            raise self._unreachable(error) from error
        return self.channel

    def send(self, channel: Channel, *, is_handshake: bool = False) -> Reply:
        """A handshake can only draw a challenge, so it takes no turn."""
        if self.pace and not is_handshake and not self._has_turn:
            self._deadline.excluding(self.pace.wait)
            self._has_turn = True  # kept, should the request have to move to a new channel
        self._require_ready(channel)

        def trace(moment: str, _: object) -> None:
            if moment == "http11.receive_response_headers.started" and not is_handshake:
                self._depart()

        channel.stream.start(self._deadline)
        self.request.extensions = {"channel": channel, "trace": trace}
        try:
            with closing(self.client.send(self.request, stream=True)) as response:
                if is_handshake and response.status_code != httpx.codes.UNAUTHORIZED:
                    self._depart()
                if not channel.stream.has_heard:
                    raise BodyError("had come before the request was sent")
                body = read_body(response.headers, response.iter_raw(), self.limit_mb)
        except httpcore.LocalProtocolError:  # its text would quote the header
            message = f"{self.what} to {self.remote.name} has a header that HTTP does not allow"
            raise CallError(message, Delivery.NOT_DELIVERED) from None
        except (*_BROKEN, httpcore.ProtocolError, httpx.ProtocolError, BodyError) as error:
            raise self._unanswered(channel, error) from None
        return Reply(self.remote, response.status_code, response.headers, body)

    def close(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None

    def _depart(self) -> None:
        self._has_turn = False
        if self.pace:
            self.pace.departed()

    def _require_ready(self, channel: Channel) -> None:
        try:
            self._deadline.remaining_s()
        except TimeoutError as error:
            raise self._unreachable(error) from error
        if not channel.is_ready():
            message = f"{self.remote.name} closed the connection before {self.what} was sent"
            raise ClosedError(message, Delivery.NOT_DELIVERED, transient=True)

    def _unreachable(self, error: Exception) -> CallError:
        name, section = self.remote.name, self.remote.section
        is_untrusted = isinstance(error.__cause__, ssl.SSLCertVerificationError)
        remedy = f"{section}.ca_bundle" if is_untrusted else f"{section}.url, and that {name} is up"
        address = shown(str(self.request.url))
        message = f"{name} cannot be reached at {address} ({error}). Check {remedy}"
        return UnavailableError(message, Delivery.NOT_DELIVERED, transient=not is_untrusted)

    def _unanswered(self, channel: Channel, error: Exception) -> CallError:
        name, reply = self.remote.name, f"the reply from {self.remote.name} to {self.what}"
        in_time = f"within {self.remote.timeout_s:g} s (timed out)"
        match error:
            case BodyError():
                return CallError(f"{reply} {error}", Delivery.IN_DOUBT)
            case TimeoutError() | httpcore.TimeoutException() if channel.stream.has_heard:
                # Another try would only hold the lock longer.
                return NoReplyError(f"{reply} began, but did not end {in_time}", transient=False)
            case TimeoutError() | httpcore.TimeoutException():
                return NoReplyError(f"{name} did not answer {self.what} {in_time}")
            case httpcore.NetworkError(__cause__=OSError(strerror=str(cause))):
                return NoReplyError(f"{reply} was lost ({cause})")
            case _ if not channel.stream.has_heard:
                return NoReplyError(f"{reply} was lost (The server closed the connection)")
        return NoReplyError(f"{reply} was lost (It was cut short, or is not HTTP)")
