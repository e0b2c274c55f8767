"""The Environment API, where the legacy jobs kept their settings."""

import json
from functools import partial
from urllib.parse import quote

from adapters.http.connection import Connection
from application.retries import Retries


class EnvironmentApi:
    def __init__(self, connection: Connection, retries: Retries) -> None:
        self._connection = connection
        self._retries = retries

    def get(self, key: str) -> str | None:
        """The value as text, or None if the key is missing."""
        return self._retries.repeatable(partial(self._get, key))

    def _get(self, key: str) -> str | None:
        url, what = (
            self._connection.remote.url.replace("{key}", quote(key)),
            f"the request for {key}",
        )
        reply = self._connection.request(
            "GET", url, what, headers={"Accept": "application/json"}, limit_mb=1
        )
        if reply.status == 404:
            return None
        reply.require_success(what)

        # A sign-in page must not pass for a nonsensical batch size, which would mean 100.
        try:
            text = reply.text
            match text.lstrip()[:1]:
                case "<" | "{" | "[":
                    raise ValueError
                case '"':
                    return str(json.loads(text))
        except ValueError:
            raise reply.unexpected(what, "a value") from None
        return None if text.strip() == "null" else text.rstrip("\r\n")
