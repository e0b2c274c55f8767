"""This module asks the Environment API, where the legacy jobs kept their settings."""

import json
from functools import partial
from urllib.parse import quote

from adapters.http.connection import Connection
from application.retries import Retries


class EnvironmentApi:
    """This fetches one setting at a time, by its legacy name."""

    def __init__(self, connection: Connection, retries: Retries) -> None:
        self._connection = connection
        self._retries = retries

    def get(self, key: str) -> str | None:
        """Returns the value as text, or None if the key is missing."""
        return self._retries.repeatable(partial(self._get, key))

    def _get(self, key: str) -> str | None:
        url = self._connection.remote.url.replace("{key}", quote(key))
        what = f"the request for {key}"
        reply = self._connection.request(
            "GET", url, what, headers={"Accept": "application/json"}, limit_mb=1
        )
        if reply.status == 404:
            return None
        reply.require_success(what)

        # A web page or a JSON object is an error. Taken as the value, a sign-in page would be a
        # batch size that is not a number, which silently means 100.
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
