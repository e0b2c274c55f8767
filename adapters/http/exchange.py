"""One request and its reply, under one deadline.

Each way of failing becomes an error that says whether the request may have arrived, since that
decides whether it may be sent again.
"""

import ssl
from contextlib import closing
from dataclasses import dataclass, field

import httpcore
import httpx

from adapters.http.channel import Channel, Deadline
from adapters.http.remote import Remote, shown
from adapters.http.reply import BodyError, Reply, read_body
from application.errors import CallError, NoReplyError, SettingsError, UnavailableError
from application.ports.remotes import Pace
from domain.journal.history import Delivery

_NETWORK_ERRORS = (
    OSError,
    httpcore.NetworkError,
    httpcore.TimeoutException,
    httpcore.ProtocolError,
)


class SocketClosedError(UnavailableError):
    """The server had closed the socket, so nothing was written to it."""


@dataclass
class Exchange:
    """A request on its way. A Windows sign-in sends it several times, all within one deadline."""

    remote: Remote
    client: httpx.Client
    request: httpx.Request = field(repr=False)  # may hold a secret
    what: str  # names the request in an error
    limit_mb: float
    pace: Pace | None
    channel: Channel | None

    def __post_init__(self) -> None:
        self._deadline = Deadline(self.remote.timeout_s)
        self._has_turn = False

    def connect(self) -> Channel:
        """Returns the current channel if it is still usable, or else opens a new one."""
        if self.channel and self.channel.is_ready():
            return self.channel
        self.close()
        try:
            self.channel = Channel(self.request.url, self.remote, self._deadline)
        except (*_NETWORK_ERRORS, UnicodeError) as error:
            raise self._unreachable(error) from error
        except SettingsError as error:  # a certificate's file has changed since the run began
            raise UnavailableError(str(error), Delivery.NOT_DELIVERED) from error
        return self.channel

    def send(self, channel: Channel, *, is_handshake: bool = False) -> Reply:
        """Sends the request once.

        The opening of a handshake can only draw a challenge, so it does not wait for the throttle.
        """
        if self.pace and not is_handshake and not self._has_turn:
            self._deadline.excluding(self.pace.wait)
            self._has_turn = True  # it keeps the turn if it has to move to a new channel
        self._require_ready(channel)

        def trace(moment: str, _: object) -> None:
            if moment == "http11.receive_response_headers.started" and not is_handshake:
                self._note_departure()

        channel.stream.start(self._deadline)
        self.request.extensions = {"channel": channel, "trace": trace}
        try:
            with closing(self.client.send(self.request, stream=True)) as response:
                if response.status_code == httpx.codes.UNAUTHORIZED:
                    self._return_cookies(response)
                elif is_handshake:
                    self._note_departure()
                if not channel.stream.has_received:
                    raise BodyError("had come before the request was sent")
                body = read_body(response.headers, response.iter_raw(), self.limit_mb)
        except httpcore.LocalProtocolError:  # its text would quote the header
            message = f"{self.what} to {self.remote.name} has a header that HTTP does not allow"
            raise CallError(message, Delivery.NOT_DELIVERED) from None
        except (*_NETWORK_ERRORS, httpx.ProtocolError, BodyError) as error:
            raise self._unanswered(channel, error) from None
        return Reply(self.remote, response.status_code, response.headers, body)

    def close(self) -> None:
        if self.channel:
            self.channel.close()
        self.channel = None

    def _return_cookies(self, challenge: httpx.Response) -> None:
        """A load balancer's cookie brings the answer to the node that issued the challenge."""
        if "Set-Cookie" in challenge.headers:
            cookies = httpx.Cookies(self.client.cookies)
            cookies.extract_cookies(challenge)  # another thread may have replaced it in the client
            self.request.headers.pop("Cookie", None)
            cookies.set_cookie_header(self.request)

    def _note_departure(self) -> None:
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
            raise SocketClosedError(message, Delivery.NOT_DELIVERED, transient=True)

    def _unreachable(self, error: Exception) -> CallError:
        name, section = self.remote.name, self.remote.section
        is_untrusted = isinstance(error.__cause__, ssl.SSLCertVerificationError)
        if is_untrusted:
            remedy = f"{section}.ca_bundle"
        elif _is_tls_alert(error):
            remedy = f"{section}.url and {section}.client_certificate"
        else:
            proxy = f" and {section}.proxy" if self.remote.proxy else ""
            remedy = f"{section}.url{proxy}, and that {name} is up"
        address = shown(str(self.request.url))
        message = f"{name} cannot be reached at {address} ({error}). Check {remedy}"
        return UnavailableError(message, Delivery.NOT_DELIVERED, transient=not is_untrusted)

    def _unanswered(self, channel: Channel, error: Exception) -> CallError:
        name, reply = self.remote.name, f"the reply from {self.remote.name} to {self.what}"
        in_time = f"within {self.remote.timeout_s:g} s (timed out)"
        match error:
            case BodyError():
                return CallError(f"{reply} {error}", Delivery.IN_DOUBT)
            case TimeoutError() | httpcore.TimeoutException() if channel.stream.has_received:
                # Another try would be as slow, and would only hold the job's lock for longer.
                return NoReplyError(f"{reply} began, but did not end {in_time}", transient=False)
            case TimeoutError() | httpcore.TimeoutException():
                return NoReplyError(f"{name} did not answer {self.what} {in_time}")
            case _ if _is_tls_alert(error):  # TLS 1.3 judges a client only after the handshake
                remedy = f"Check {self.remote.section}.client_certificate"
                return NoReplyError(f"{reply} was lost ({error}). {remedy}")
            case httpcore.NetworkError(__cause__=OSError(strerror=str(cause))):
                return NoReplyError(f"{reply} was lost ({cause})")
            case _ if not channel.stream.has_received:
                return NoReplyError(f"{reply} was lost (The server closed the connection)")
        return NoReplyError(f"{reply} was lost (It was cut short, or is not HTTP)")


def _is_tls_alert(error: Exception) -> bool:
    """Whether the server ended TLS on purpose, as it does when it wants another certificate."""
    return isinstance(error.__cause__, ssl.SSLError) and "ALERT" in str(error)
