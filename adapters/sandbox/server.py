"""This module serves one stand-in over HTTP, to this computer alone."""

import json
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class ReceivedRequest:
    """This is a request as a stand-in sees it. `arrived` is a reading of `time.perf_counter`."""

    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes
    arrived: float
    client_port: int


@dataclass(frozen=True)
class Response:
    """This is a stand-in's answer."""

    status: int = 200
    body: bytes = b""
    content_type: str = "application/json; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


App = Callable[[ReceivedRequest], Response | None]  # None closes the connection without a reply


def json_response(value: object) -> Response:
    return Response(body=json.dumps(value).encode())


def sleep_until(moment: float) -> None:
    if (left := moment - time.perf_counter()) > 0:
        time.sleep(left)


class Server(ThreadingHTTPServer):
    """This listens on a free loopback port, and passes each request to `app`."""

    request_queue_size = 64

    def __init__(self, app: App) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.app = app
        self.url = f"http://127.0.0.1:{self.server_port}"

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()

    def server_bind(self) -> None:
        self.socket.bind(self.server_address)  # HTTPServer's own would also ask DNS for a name
        self.server_port = self.socket.getsockname()[1]


class _Handler(BaseHTTPRequestHandler):
    """This reads each request on one connection, and writes its response."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def handle(self) -> None:
        with suppress(OSError):  # a client may give up, or be killed
            super().handle()

    def parse_request(self) -> bool:
        self._arrived = time.perf_counter()
        return super().parse_request()

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length")
        if length is None and self.command != "GET":
            self._reply(Response(HTTPStatus.LENGTH_REQUIRED))  # as IIS does
            return
        body = self.rfile.read(int(length or 0))
        if len(body) < int(length or 0):
            self._reply(None)
            return
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        port = self.client_address[1]
        request = ReceivedRequest(
            self.command, url.path, query, self.headers, body, self._arrived, port
        )
        self._reply(self.server.app(request))

    do_POST = do_PUT = do_GET  # noqa: N815

    def _reply(self, response: Response | None) -> None:
        if response is None:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        headers = {
            "Content-Type": response.content_type,
            "Content-Length": str(len(response.body)),
            **response.headers,
        }
        status = HTTPStatus(response.status)
        head = [f"HTTP/1.1 {status.value} {status.phrase}", *map(": ".join, headers.items())]
        self.wfile.write("\r\n".join([*head, "", ""]).encode() + response.body)
