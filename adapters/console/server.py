"""Serves the pages to whoever holds the address, on this computer alone."""

import secrets
import socket

from flask import Flask, Response, abort, request
from waitress.server import create_server
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from application.errors import SyncError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_TOKEN = "Open the whole address that onbase-sync console printed.\n"


class ConsoleServer:
    """The token is the first part of every path. A cookie would go to every port of localhost."""

    def __init__(self, pages: Flask, port: int) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise SyncError(f"port {port} cannot be used: {error.strerror}.") from error
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.url = f"http://127.0.0.1:{port}/{token}/"

        @pages.before_request
        def refuse_other_hosts() -> None:  # a hostile site could rebind its name to loopback
            if request.headers.get("Host") not in (f"127.0.0.1:{port}", f"localhost:{port}"):
                abort(403)

        @pages.after_request
        def add_headers(response: Response) -> Response:
            response.headers.update(_HEADERS)
            return response

        refusal = Response(_NO_TOKEN, 403, mimetype="text/plain")
        site = DispatcherMiddleware(refusal, {f"/{token}": pages})
        self._server = create_server(site, sockets=[listener], ident="onbase-sync")

    def serve(self) -> None:
        """Returns on Ctrl-C."""
        self._server.run()
