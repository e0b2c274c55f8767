"""Negotiate and NTLM. Without a username, pyspnego uses the account's own logon.

pyspnego and cryptography are slow to import and few runs need them, so they come at first use.
"""

import base64
import hashlib
import re

import httpx

from adapters.http.channel import Channel
from adapters.http.exchange import Exchange
from adapters.http.remote import Remote, SignIn
from adapters.http.reply import Reply
from application.errors import UnavailableError
from domain.journal.history import Delivery

_MOST_ROUNDS = 4
_NTLM_OPENING = b"NTLMSSP\0\1\0\0\0"  # alone, or inside a Negotiate token


class WindowsSignIn:
    """Remembers what each server demands, so that no turn is spent on a request that it refuses."""

    def __init__(self, remote: Remote, sign_in: SignIn) -> None:
        self._remote = remote
        self._sign_in = sign_in
        self._schemes: dict[object, str] = {}  # by origin
        self._lasts = True  # whether a socket stays signed in, until a server shows otherwise

    def send(self, exchange: Exchange) -> Reply:
        channel = exchange.connect()
        scheme = self._schemes.get(channel.origin)
        if scheme is None or (channel.is_signed_in and self._lasts):
            exchange.request.headers.pop("Authorization", None)
            reply = exchange.send(channel)
            if not _is_refusal(reply) or (scheme := self._choose(reply)) is None:
                return reply
            self._schemes[channel.origin] = scheme
            if channel.is_signed_in:
                self._lasts = False
            channel = exchange.connect()

        from spnego.exceptions import SpnegoError

        try:
            return self._handshake(exchange, channel, scheme)
        except (SpnegoError, ValueError) as error:
            remote = self._remote
            raise UnavailableError(
                f"Windows sign-in to {remote.name} failed: {error}. Run as an account with a "
                f"domain logon, or give a username and password in [{remote.section}.auth]",
                Delivery.REFUSED,
            ) from error

    def _choose(self, refusal: Reply) -> str | None:
        offered = _challenges(refusal)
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
        for _ in range(_MOST_ROUNDS):
            token = context.step(challenge) or b""
            is_opening = _NTLM_OPENING in token
            credentials = f"{scheme} {base64.b64encode(token).decode()}"
            exchange.request.headers["Authorization"] = credentials
            reply = exchange.send(channel, is_handshake=is_opening)
            if not _is_refusal(reply):
                channel.is_signed_in = reply.headers.get("Persistent-Auth") != "false"
                if is_opening:  # this address may demand no sign-in after all
                    channel.is_signed_in = False
                    self._schemes.pop(channel.origin, None)
                break
            if not (challenge := base64.b64decode(_challenges(reply).get(scheme.lower(), ""))):
                break
        return reply


def server_end_point(certificate: bytes) -> bytes:
    """RFC 5929: the certificate's hash, by its own signature's function unless that is weak."""
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm

    try:
        function = x509.load_der_x509_certificate(certificate).signature_hash_algorithm
    except UnsupportedAlgorithm:
        function = None
    name = "sha256" if function is None or function.name in ("md5", "sha1") else function.name
    return b"tls-server-end-point:" + hashlib.new(name, certificate).digest()


def _is_refusal(reply: Reply) -> bool:
    return reply.status == httpx.codes.UNAUTHORIZED


def _challenges(reply: Reply) -> dict[str, str]:
    header = reply.headers.get("WWW-Authenticate", "")
    found = re.findall(r"\b(negotiate|ntlm)\b *([\w+/=]*)", header, re.IGNORECASE)
    return {scheme.lower(): token for scheme, token in found}
