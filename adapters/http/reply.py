"""An HTTP reply, and what its status says about the request's fate."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

from adapters.http.remote import Remote
from application.errors import CallError
from domain.journal.history import Delivery

_NOT_DELIVERED = (429, 503)
_REFUSED = {
    401: "Check [{section}.auth]",
    403: "Check that the account of [{section}.auth] has access",
    404: "Check {section}.url",
    413: "The request is over the server's size limit",
}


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
        if status in _REFUSED:
            remedy = _REFUSED[status].format(section=self.remote.section)
            raise CallError(f"{message}. {remedy}", Delivery.REFUSED)
        if 300 <= status < 400:
            message += f", a redirect. Check {self.remote.section}.url and its sign-in"
        raise CallError(
            message,
            Delivery.NOT_DELIVERED if status in _NOT_DELIVERED else Delivery.IN_DOUBT,
            transient=status in (408, 429) or status >= 500,
            retry_after_s=self._retry_after_s(),
        )

    def unexpected(self, what: str, expected: str) -> CallError:
        """For a success status over the wrong body. The body is not shown: it could be anything."""
        if self.is_web_page:
            found = "a web page (a sign-in page?)"
        else:
            found = "something else" if self.body.strip() else "an empty body"
        message = f"{self.remote.name} answered {what} with {self.status}, but with {found}"
        return CallError(f"{message} in place of {expected}", Delivery.IN_DOUBT)

    def _retry_after_s(self) -> float | None:
        text = self.headers.get("Retry-After", "")
        try:
            if text.isdecimal():
                return float(text)
            return (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
        except (ValueError, TypeError):
            return None
