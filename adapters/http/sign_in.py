"""Sign-in at the HTTP level. WS-Security travels in the envelope, so it is OnBase's adapter's."""

import base64
import re
from collections.abc import Generator

import httpx

from adapters.http.remote import Remote, SignIn
from application.errors import UnavailableError
from domain.journal.history import Delivery

Flow = Generator[httpx.Request, httpx.Response, None]

_MOST_ROUNDS = 4


def http_auth(remote: Remote) -> httpx.Auth | None:
    match remote.sign_in:
        case SignIn(method="basic", username=str(username), secret=str(password)):
            return httpx.BasicAuth(username, password)
        case SignIn(method="bearer", secret=str(token)):
            return _Header("Authorization", f"Bearer {token}")
        case SignIn(method="header", header=str(name), secret=str(token)):
            return _Header(name, token)
        case SignIn(method="negotiate" | "ntlm") as sign_in:
            return _Windows(remote, sign_in)
    return None


class _Header(httpx.Auth):
    def __init__(self, name: str, value: str) -> None:
        self._name = name
        self._value = value

    def auth_flow(self, request: httpx.Request) -> Flow:
        request.headers[self._name] = self._value
        yield request


class _Windows(httpx.Auth):
    """Negotiate or NTLM. Without a username, pyspnego uses the account's own logon."""

    def __init__(self, remote: Remote, sign_in: SignIn) -> None:
        self._remote = remote
        self._sign_in = sign_in

    def auth_flow(self, request: httpx.Request) -> Flow:
        response = yield request  # a kept-alive connection is already signed in
        if response.status_code != httpx.codes.UNAUTHORIZED:
            return

        import spnego  # slow to import, and few runs need it
        from spnego.exceptions import SpnegoError

        offered = _challenges(response)
        may_negotiate = "negotiate" in offered and self._sign_in.method == "negotiate"
        scheme = "NTLM" if "ntlm" in offered and not may_negotiate else "Negotiate"
        if scheme.lower() not in offered:
            return
        try:
            context = spnego.client(
                self._sign_in.username,
                self._sign_in.secret,
                hostname=request.url.host,
                service="HTTP",
                protocol="negotiate" if may_negotiate else "ntlm",
            )
            challenge = None
            for _ in range(_MOST_ROUNDS):
                token = base64.b64encode(context.step(challenge) or b"").decode()
                request.headers["Authorization"] = f"{scheme} {token}"
                response = yield request
                if response.status_code != httpx.codes.UNAUTHORIZED:
                    return
                challenge = base64.b64decode(_challenges(response).get(scheme.lower(), ""))
                if not challenge:
                    return
        except (SpnegoError, ValueError) as error:
            remote = self._remote
            raise UnavailableError(
                f"Windows sign-in to {remote.name} failed: {error}. Run as an account with a "
                f"domain logon, or give a username and password in [{remote.section}.auth]",
                Delivery.REFUSED,
            ) from error


def _challenges(response: httpx.Response) -> dict[str, str]:
    header = response.headers.get("WWW-Authenticate", "")
    found = re.findall(r"\b(negotiate|ntlm)\b *([\w+/=]*)", header, re.IGNORECASE)
    return {scheme.lower(): token for scheme, token in found}
