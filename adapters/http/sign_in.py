"""Signing in over HTTP: by a fixed header or a Windows handshake, and never twice in vain.

WS-Security travels in the SOAP envelope, so `adapters.onbase` adds that itself.
"""

import base64
import hashlib
import re
import threading
from collections.abc import Callable

import httpx

from adapters.http.channel import Channel
from adapters.http.exchange import Exchange
from adapters.http.remote import Remote, SignIn
from adapters.http.reply import Reply
from application.errors import SignInRefusedError

_MAX_ROUNDS = 4
_NTLM_OPENING = b"NTLMSSP\0\1\0\0\0"  # alone, or inside a Negotiate token


class LockoutGuard:
    """Keeps a wrong password from being tried twice, since a few tries lock a domain account.

    Requests go one at a time until one has succeeded, and none goes after a refusal. Success is
    noted for each HTTP method, because a server may give anyone its WSDL and still refuse a call.
    """

    def __init__(self) -> None:
        self._one_at_a_time = threading.Lock()
        self._accepted_methods: set[str] = set()
        self._refusal: SignInRefusedError | None = None

    def send(self, method: str, request: Callable[[], Reply]) -> Reply:
        """`request` raises SignInRefusedError if the server refuses its credentials."""
        with self._one_at_a_time:
            if method not in self._accepted_methods:
                return self._unless_refused(method, request)
        return self._unless_refused(method, request)

    def _unless_refused(self, method: str, request: Callable[[], Reply]) -> Reply:
        if refusal := self._refusal:
            raise SignInRefusedError(str(refusal), refusal.account)
        try:
            reply = request()
        except SignInRefusedError as error:
            self._refusal = error
            raise
        if reply.is_success:
            self._accepted_methods.add(method)
        return reply


def sign_in_headers(sign_in: SignIn | None) -> dict[str, str]:
    match sign_in:
        case SignIn(method="basic", username=str(username), secret=str(password)):
            pair = base64.b64encode(f"{username}:{password}".encode()).decode()
            return {"Authorization": f"Basic {pair}"}
        case SignIn(method="bearer", secret=str(token)):
            return {"Authorization": f"Bearer {token}"}
        case SignIn(method="header", header=str(name), secret=str(token)):
            return {name: token}
    return {}


class WindowsSignIn:
    """Negotiate and NTLM. Without a username, pyspnego uses the account's own logon.

    It remembers which scheme each server demands, so that a throttled call does not spend its turn
    on a request that is certain to be challenged. pyspnego and cryptography are slow to import and
    few sites need them, so they are imported at first use.
    """

    def __init__(self, remote: Remote, sign_in: SignIn) -> None:
        self._remote = remote
        self._sign_in = sign_in
        self._schemes: dict[object, str] = {}  # by origin
        self._sockets_stay_signed_in = True  # until a server shows otherwise

    def send(self, exchange: Exchange) -> Reply:
        channel = exchange.connect()
        scheme = self._schemes.get(channel.origin)
        if scheme is None or (channel.is_signed_in and self._sockets_stay_signed_in):
            exchange.request.headers.pop("Authorization", None)
            reply = exchange.send(channel)
            if not _is_challenge(reply) or (scheme := self._choose_scheme(reply)) is None:
                return reply
            self._schemes[channel.origin] = scheme
            if channel.is_signed_in:
                self._sockets_stay_signed_in = False
            channel = exchange.connect()

        from spnego.exceptions import SpnegoError

        try:
            return self._handshake(exchange, channel, scheme)
        except (SpnegoError, ValueError) as error:
            remote = self._remote
            raise SignInRefusedError(
                f"Windows sign-in to {remote.name} failed: {error}. Run as an account with a "
                f"domain logon, or give a username and password in [{remote.section}.auth]"
            ) from error

    def _choose_scheme(self, challenge: Reply) -> str | None:
        offered = _challenges(challenge)
        preferred = ["Negotiate", "NTLM"]
        if self._sign_in.method == "ntlm":
            preferred.reverse()
        return next((scheme for scheme in preferred if scheme.lower() in offered), None)

    def _handshake(self, exchange: Exchange, channel: Channel, scheme: str) -> Reply:
        import spnego
        from spnego.channel_bindings import GssChannelBindings

        bindings = None
        if channel.certificate:  # IIS's Extended Protection
            bindings = GssChannelBindings(application_data=server_end_point(channel.certificate))
        context = spnego.client(
            self._sign_in.username,
            self._sign_in.secret,
            hostname=exchange.request.url.host,
            service="HTTP",
            channel_bindings=bindings,
            protocol=self._sign_in.method if scheme == "Negotiate" else "ntlm",
        )
        challenge = None
        for _ in range(_MAX_ROUNDS):
            token = context.step(challenge) or b""
            is_opening = _NTLM_OPENING in token
            credentials = f"{scheme} {base64.b64encode(token).decode()}"
            exchange.request.headers["Authorization"] = credentials
            reply = exchange.send(channel, is_handshake=is_opening)
            if not _is_challenge(reply):
                channel.is_signed_in = reply.headers.get("Persistent-Auth") != "false"
                if is_opening:  # this address may demand no sign-in after all
                    channel.is_signed_in = False
                    self._schemes.pop(channel.origin, None)
                break
            if not (challenge := base64.b64decode(_challenges(reply).get(scheme.lower(), ""))):
                break
        return reply


def server_end_point(certificate: bytes) -> bytes:
    """Returns RFC 5929's channel binding: a hash of the server's certificate."""
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm

    try:
        function = x509.load_der_x509_certificate(certificate).signature_hash_algorithm
    except UnsupportedAlgorithm:
        function = None
    name = "sha256" if function is None or function.name in ("md5", "sha1") else function.name
    return b"tls-server-end-point:" + hashlib.new(name, certificate).digest()


def _is_challenge(reply: Reply) -> bool:
    return reply.status == httpx.codes.UNAUTHORIZED


def _challenges(reply: Reply) -> dict[str, str]:
    header = reply.headers.get("WWW-Authenticate", "")
    found = re.findall(r"\b(negotiate|ntlm)\b *([\w+/=]*)", header, re.IGNORECASE)
    return {scheme.lower(): token for scheme, token in found}
