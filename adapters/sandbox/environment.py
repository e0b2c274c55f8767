"""The Environment API: legacy settings by name."""

from urllib.parse import unquote

from adapters.sandbox.server import ReceivedRequest, Response, json_response


class Environment:
    def __init__(self, values: dict[str, str]) -> None:
        self.values = values
        self.asked: list[str] = []

    def __call__(self, request: ReceivedRequest) -> Response:
        key = unquote(request.path.removeprefix("/api/settings/"))
        self.asked.append(key)
        return json_response(self.values[key]) if key in self.values else Response(404)
