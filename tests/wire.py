"""Servers that misbehave below the level of a request and its response."""

import gzip
import time
import zlib
from functools import cache
from itertools import chain, repeat

MB = 2**20
OK = b"HTTP/1.1 200 OK\r\n"
GZIP = b"Content-Encoding: gzip\r\n"
GZIP_START = gzip.compress(b"")[:10]
EMPTY_GZIP_BLOCK = b"\0\0\0\xff\xff"


def answer_with_bytes(site, system, pieces, when):
    """Writes what `pieces()` yields in place of a response, and leaves the socket open."""
    server = site.servers[system]

    class Handler(server.RequestHandlerClass):
        def _reply(self, response):
            if response is not pieces:
                super()._reply(response)
                return
            for piece in pieces():
                self.wfile.write(piece)

    server.RequestHandlerClass = Handler
    site.answer(system, pieces, when)


def close_idle_sockets(site, system, after_s):
    server = site.servers[system]

    class Handler(server.RequestHandlerClass):
        def handle_one_request(self):
            self.connection.settimeout(after_s)
            super().handle_one_request()

        def parse_request(self):
            self.connection.settimeout(None)
            return super().parse_request()

        def log_error(self, *_):
            pass

    server.RequestHandlerClass = Handler


def whole(head, body):
    return b"%bContent-Length: %d\r\n\r\n%b" % (head, len(body), body)


def _dripping(start, drop):
    def pieces():
        yield start
        while True:
            time.sleep(0.02)
            yield drop

    return pieces


@cache
def _bomb():
    """Half a megabyte, which unpacks to 512."""
    packer = zlib.compressobj(wbits=31)
    first, next_ = (packer.compress(b" " * MB) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + next_ * 511


def _too_late(status, retry_after):
    return lambda: [whole(b"HTTP/1.1 %d Busy\r\nRetry-After: %b\r\n" % (status, retry_after), b"")]


TOO_SLOW = "began, but did not end within"
HOSTILE = {  # each reply, and what the error says of it
    "dripped headers": (_dripping(OK + b"X-Slow: ", b"z"), TOO_SLOW),
    "dripped body": (_dripping(OK + b"Content-Length: 99999\r\n\r\n", b" "), TOO_SLOW),
    "dripped trailers": (
        _dripping(OK + b"Transfer-Encoding: chunked\r\n\r\n0\r\n", b"X-Slow: z\r\n"),
        TOO_SLOW,
    ),
    "dripped gzip": (_dripping(OK + GZIP + b"\r\n" + GZIP_START, EMPTY_GZIP_BLOCK), TOO_SLOW),
    "dripped 102s": (_dripping(b"", b"HTTP/1.1 102 Processing\r\n\r\n"), TOO_SLOW),
    "a flood of 102s": (lambda: repeat(b"HTTP/1.1 102 Processing\r\n\r\n" * 1000), TOO_SLOW),
    "a flood of empty gzip": (
        lambda: chain([OK + GZIP + b"\r\n" + GZIP_START], repeat(EMPTY_GZIP_BLOCK * 10_000)),
        TOO_SLOW,
    ),
    "endless headers": (lambda: chain([OK], repeat(b"X-More: z\r\n" * 1000)), "is not HTTP"),
    "an endless body": (lambda: chain([OK + b"\r\n"], repeat(b" " * MB)), "is over the limit"),
    "a gzip bomb": (lambda: [whole(OK + GZIP, _bomb())], "MB|250 times its size"),
    "gzip twice": (
        lambda: [whole(OK + b"Content-Encoding: gzip, gzip\r\n", gzip.compress(_bomb()))],
        "is compressed more than once",
    ),
    "gzip twice, in two headers": (
        lambda: [whole(OK + GZIP + GZIP, gzip.compress(_bomb()))],
        "is compressed more than once",
    ),
    "false gzip": (lambda: [whole(OK + GZIP, b"true, honestly")], "is not the gzip"),
    "half a gzip": (lambda: [whole(OK + GZIP, gzip.compress(b"[]")[:-8])], "cut short"),
    "Retry-After of 400 digits": (_too_late(429, b"9" * 400), "429 Too Many Requests"),
    "Retry-After beyond the calendar": (
        _too_late(503, b"Fri, 31 Dec 99999999999 23:59:59 GMT"),
        "503 Service Unavailable",
    ),
    "Retry-After with no zone": (_too_late(429, b"Fri Dec 31 23:59:59 9999"), "429 Too Many"),
}
