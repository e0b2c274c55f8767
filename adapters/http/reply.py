"""An HTTP reply, and what its status says about the request's fate."""

import math
import time
from calendar import timegm
from dataclasses import dataclass
from email.utils import parsedate_tz

import httpx

from adapters.http.remote import Remote
from application.errors import CallError, NoReplyError, RejectedError, UnavailableError
from domain.journal.history import Delivery

_SHUT_OUT = {
    401: "Check [{section}.auth]",
    403: "Check that the account of [{section}.auth] has access",
    404: "Check {section}.url",
}
_REJECTED = {
    413: "The request is over the server's size limit",
    415: "The server does not take this kind of request. Check {section}.url",
}
# A proxy may answer 503 after it has forwarded the request.
_BUSY = {429: Delivery.NOT_DELIVERED, 503: Delivery.IN_DOUBT}
_NO_REPLY = (408, 502, 504)


@dataclass(frozen=True)
class Reply:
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

    def require_success(self, what: str) -> None:
        if self.is_success:
            return
        status, name = self.status, self.remote.name
        message = f"{name} answered {what} with {status} {httpx.codes.get_reason_phrase(status)}"
        section = self.remote.section
        if remedy := _SHUT_OUT.get(status):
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
        """For a success status over the wrong body. The body is not shown: it could be anything."""
        if self.is_web_page:
            found = "a web page (a sign-in page?)"
        else:
            found = "something else" if self.body.strip() else "an empty body"
        message = f"{self.remote.name} answered {what} with {self.status}, but with {found}"
        kind = UnavailableError if self.is_web_page else CallError
        return kind(f"{message} in place of {expected}", Delivery.IN_DOUBT)

    def _retry_after_s(self) -> float | None:
        text = self.headers.get("Retry-After", "")
        if text.isdecimal():
            return float(text)
        if (moment := parsedate_tz(text)) is None:
            return None
        try:
            return timegm(moment[:6]) - (moment[9] or 0) - time.time()
        except (ValueError, OverflowError):  # beyond any calendar
            return math.inf
