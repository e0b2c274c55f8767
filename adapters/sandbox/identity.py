"""Hyland's Identity Provider: one client, one account, and tokens that expire."""

import json
import secrets
import time
from urllib.parse import parse_qsl

from adapters.sandbox.server import ReceivedRequest, Response, json_response

TOKEN_PATH = "/IdentityProvider/connect/token"
TENANT, CLIENT, USERNAME = "sandbox", "onbase-sync", "svc_sync"


class IdentityProvider:
    def __init__(self) -> None:
        self.client_secret = secrets.token_urlsafe()
        self.password = secrets.token_urlsafe()
        self.lifetime_s = 3600
        self.tokens: dict[str, float] = {}  # and when each expires

    def __call__(self, request: ReceivedRequest) -> Response:
        is_form = request.headers.get_content_type() == "application/x-www-form-urlencoded"
        form = dict(parse_qsl(request.body.decode(errors="replace")))
        if request.method != "POST" or not is_form:
            return _error("invalid_request")
        for error, needed in (
            ("invalid_client", {"client_id": CLIENT, "client_secret": self.client_secret}),
            ("unsupported_grant_type", {"grant_type": "password"}),
            ("invalid_scope", {"scope": "evolution"}),
            ("invalid_grant", {"tenant": TENANT, "username": USERNAME, "password": self.password}),
        ):
            if not needed.items() <= form.items():
                return _error(error)

        token = secrets.token_urlsafe()
        self.tokens[token] = time.monotonic() + self.lifetime_s
        return json_response(
            {"access_token": token, "expires_in": self.lifetime_s, "token_type": "Bearer"}
        )

    def admits(self, request: ReceivedRequest) -> bool:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return scheme == "Bearer" and time.monotonic() < self.tokens.get(token, 0)


def _error(code: str) -> Response:
    return Response(400, json.dumps({"error": code}).encode())
