"""A small HTTP proxy on loopback, which forwards plain requests and tunnels TLS."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit


class Proxy(ThreadingTCPServer):
    """Only the proxy can resolve HOST, so a request that bypasses it fails."""

    HOST = "behind-the-proxy.test"
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.first_lines = []
        self.refusal = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        line = self.rfile.readline()
        method, target, _ = line.decode().split()
        self.server.first_lines.append(f"{method} {target}")
        head = b"".join(iter(self.rfile.readline, b"\r\n")) + b"\r\n"
        if self.server.refusal:
            self.wfile.write(b"HTTP/1.1 %d No\r\nContent-Length: 0\r\n\r\n" % self.server.refusal)
            return
        port = urlsplit(f"//{target}" if method == "CONNECT" else target).port
        with socket.create_connection(("127.0.0.1", port)) as upstream, suppress(OSError):
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
            else:
                upstream.sendall(line + head)
            other_end = {upstream: self.connection, self.connection: upstream}
            while True:
                [source, *_], _, _ = select.select(list(other_end), [], [])
                if not (data := source.recv(65536)):
                    return
                other_end[source].sendall(data)
