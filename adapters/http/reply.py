"""An HTTP reply: reading its body within a limit, and what its status says about the request."""

import json
import math
import time
import zlib
from calendar import timegm
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from email.utils import parsedate_tz
from io import BytesIO

import httpx

from adapters.http.remote import Remote
from application.errors import (
    CallError,
    NoReplyError,
    RejectedError,
    SignInRefusedError,
    UnavailableError,
)
from domain.journal.history import Delivery

MB = 2**20

# Statuses that any request would get, each with its remedy.
_NO_ACCESS = {
    403: "Check that the account of [{section}.auth] has access",
    404: "Check {section}.url",
    407: "Check {section}.proxy: the proxy must let this host through without a sign-in",
}
# Statuses that turn down this request alone.
_REJECTED = {
    413: "The request is over the server's size limit",
    415: "The server does not take this kind of request. Check {section}.url",
}
# A proxy may answer 503 after it has forwarded the request, so a 503 proves nothing.
_BUSY = {429: Delivery.NOT_DELIVERED, 503: Delivery.IN_DOUBT}
_NO_REPLY = (408, 502, 504)

_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_MAX_EXPANSION = 250  # a very repetitive listing shrinks 100 times, and a gzip bomb 1,000 times


class BodyError(ValueError):
    """A body cannot be read. The message completes a sentence that begins "the reply"."""


@dataclass(frozen=True)
class Reply:
    """A whole reply, of any status."""

    remote: Remote
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_web_page(self) -> bool:
        return "html" in self.headers.get("Content-Type", "").lower()

    @property
    def charset(self) -> str | None:
        """The charset that the Content-Type header declares."""
        return httpx.Response(self.status, headers=self.headers).charset_encoding

    @property
    def text(self) -> str:
        """The body, decoded strictly: a replacement character must never reach a keyword."""
        charset = self.charset or json.detect_encoding(self.body)
        try:
            return self.body.decode(charset).removeprefix("\ufeff")
        except LookupError:
            raise BodyError(f'is in the unknown charset "{charset[:40]}"') from None
        except ValueError:
            raise BodyError(f"is not valid {charset[:40]}") from None

    def require_success(self, what: str) -> None:
        """Raises the error that the status stands for. `what` names the request."""
        if self.is_success:
            return
        status, name, section = self.status, self.remote.name, self.remote.section
        if status == httpx.codes.UNAUTHORIZED:
            raise sign_in_refused(self.remote, f"it answered {what} with 401 Unauthorized")
        message = f"{name} answered {what} with {status} {httpx.codes.get_reason_phrase(status)}"
        if remedy := _NO_ACCESS.get(status):
            raise UnavailableError(f"{message}. {remedy.format(section=section)}", Delivery.REFUSED)
        if remedy := _REJECTED.get(status):
            raise RejectedError(f"{message}. {remedy.format(section=section)}")
        if delivery := _BUSY.get(status):
            wait_s = self._retry_after_s()
            raise UnavailableError(message, delivery, transient=True, retry_after_s=wait_s)
        if status in _NO_REPLY:
            raise NoReplyError(message)
        if 300 <= status < 400:
            message += f", a redirect. Check {section}.url and its sign-in"
            raise UnavailableError(message, Delivery.IN_DOUBT)
        raise CallError(message, Delivery.IN_DOUBT, transient=status >= 500)

    def unexpected(self, what: str, expected: str) -> CallError:
        """Returns the error for a success status with the wrong kind of body.

        The error does not quote the body, which could hold anybody's data.
        """
        found = self._describe_body()
        message = f"{self.remote.name} answered {what} with {self.status}, but with {found}"
        kind = UnavailableError if self.is_web_page else CallError
        return kind(f"{message} in place of {expected}", Delivery.IN_DOUBT)

    def _describe_body(self) -> str:
        if self.is_web_page:
            return "a web page (a sign-in page?)"
        try:
            return "something else" if self.text.strip() else "an empty body"
        except BodyError as error:
            return f"text that {error}"

    def _retry_after_s(self) -> float | None:
        text = self.headers.get("Retry-After", "")
        if text.isdecimal():
            return float(text)
        if (moment := parsedate_tz(text)) is None:
            return None
        try:
            return timegm(moment[:6]) - (moment[9] or 0) - time.time()
        except (ValueError, OverflowError):  # a year too large for the calendar
            return math.inf


def sign_in_refused(remote: Remote, cause: str) -> SignInRefusedError:
    account = remote.sign_in.username if remote.sign_in else None
    whose = f" of {account}" if account else ""
    return SignInRefusedError(
        f"{remote.name} refused the sign-in{whose}: {cause}. Check [{remote.section}.auth]", account
    )


def read_body(headers: httpx.Headers, chunks: Iterable[bytes], limit_mb: float) -> bytes:
    """Reads and decompresses a body. Raises BodyError as soon as it passes the limit."""
    too_large = f"is over the limit of {limit_mb:g} MB"
    if int(headers.get("Content-Length", 0)) > limit_mb * MB:
        raise BodyError(too_large)
    codings = headers.get_list("Content-Encoding", split_commas=True)
    compressions = sum(coding.lower() in ("gzip", "deflate") for coding in codings)
    if compressions > 1:
        raise BodyError("is compressed more than once")

    with BytesIO() as body:  # closed, or an error's traceback would keep its memory
        for chunk in _decompressed(chunks) if compressions else chunks:
            if body.tell() + len(chunk) > limit_mb * MB:
                raise BodyError(too_large)
            body.write(chunk)
        return body.getvalue()


def _decompressed(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yields at most a megabyte at a time, however far one chunk expands."""
    decompressor, compressed_size, size = zlib.decompressobj(_GZIP_OR_ZLIB), 0, 0
    for chunk in chunks:
        compressed_size += len(chunk)
        while not decompressor.eof:
            try:
                piece = decompressor.decompress(chunk, MB)
            except zlib.error:
                raise BodyError("is not the gzip that it claims to be") from None
            size += len(piece)
            if size > MB + compressed_size * _MAX_EXPANSION:
                raise BodyError(f"unpacks to over {_MAX_EXPANSION} times its size")
            yield piece
            if len(piece) < MB:
                break
            chunk = decompressor.unconsumed_tail
    if compressed_size and not decompressor.eof:
        raise BodyError("is gzip that was cut short")
