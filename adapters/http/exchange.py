"""One request on its way, under one deadline, and what each failure proves about its delivery."""

import ssl
from dataclasses import dataclass, field

import h11
import httpx

from adapters.http.body import BodyError, read_body
from adapters.http.channel import Channel
from adapters.http.deadline import Deadline
from adapters.http.remote import Remote, shown
from adapters.http.reply import Reply
from application.errors import CallError, NoReplyError, UnavailableError
from application.ports.remotes import Pace
from domain.journal.history import Delivery


class ClosedError(UnavailableError):
    """The server had closed the socket, so nothing was written to it."""


@dataclass
class Exchange:
    remote: Remote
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
        except (OSError, UnicodeError) as error:
            raise self._unreachable(error) from error
        return self.channel

    def send(self, channel: Channel, *, is_handshake: bool = False) -> Reply:
        """A handshake can only draw a challenge, so it takes no turn."""
        if self.pace and not is_handshake and not self._has_turn:
            self._deadline.excluding(self.pace.wait)
            self._has_turn = True  # kept, should the request have to move to a new channel
        self._require_ready(channel)
        try:
            channel.write(self.request, self._deadline)
            if not is_handshake:
                self._depart()
            status, headers = channel.read_head(self._deadline)
            if is_handshake and status != httpx.codes.UNAUTHORIZED:
                self._depart()
            body = read_body(headers, channel.read_body(self._deadline), self.limit_mb)
        except h11.LocalProtocolError:  # its text would quote the header
            message = f"{self.what} to {self.remote.name} has a header that HTTP does not allow"
            raise CallError(message, Delivery.NOT_DELIVERED) from None
        except (OSError, h11.RemoteProtocolError, BodyError) as error:
            raise self._unanswered(channel, error) from None
        return Reply(self.remote, status, headers, body)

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
        is_untrusted = isinstance(error, ssl.SSLCertVerificationError)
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
            case TimeoutError() if channel.has_heard:  # another try would only hold the lock longer
                return NoReplyError(f"{reply} began, but did not end {in_time}", transient=False)
            case TimeoutError():
                return NoReplyError(f"{name} did not answer {self.what} {in_time}")
            case OSError():
                return NoReplyError(f"{reply} was lost ({error.strerror})")
        return NoReplyError(f"{reply} was lost (It was cut short, or is not HTTP)")
