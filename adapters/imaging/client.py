"""One request to Imaging, and whether its reply is a yes."""

from dataclasses import dataclass, replace
from typing import Any

import httpx

from adapters.http.connection import Connection
from adapters.http.reply import Reply
from adapters.imaging.explanations import explanation
from adapters.imaging.placeholders import Values
from adapters.imaging.refusals import reports_failure, says_no, yes_or_no
from adapters.imaging.routes import Route
from adapters.imaging.values import MISSING, parse_json, shape_of
from application.errors import CallError, RejectedError, UnavailableError
from domain.journal.history import Delivery

_SHORTEST_SECRET = 6  # striking out the 1 of ?version=1 would only garble an explanation


@dataclass(frozen=True)
class Request:
    route: Route
    url: httpx.URL
    body: str | None
    page: int = 1

    @property
    def what(self) -> str:
        """For an error, so without the query, which may hold a secret."""
        page = f"page {self.page} of " if self.page > 1 else ""
        return f"{page}{self.route.purpose} ({self.route.method} {self.url.path})"

    def next_page(self, url: httpx.URL) -> "Request":
        return replace(self, url=url, page=self.page + 1)

    def answered(self, problem: str) -> str:
        return f"Imaging answered {self.what} with {problem}"

    def misfit(self, problem: str, *, transient: bool = False) -> CallError:
        return CallError(self.answered(problem), Delivery.IN_DOUBT, transient=transient)


class ImagingClient:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        base, _, query = connection.remote.url.partition("?")
        self._base = base.rstrip("/") + "/"
        self._base_query = httpx.URL(connection.remote.url).query
        sign_in = connection.remote.sign_in
        values = [v for v in httpx.QueryParams(query).values() if len(v) >= _SHORTEST_SECRET]
        self._secrets = list(filter(None, (sign_in.secret if sign_in else None, query, *values)))

    def prepare(self, route: Route, values: Values) -> Request:
        url = httpx.URL(self._base + route.path_for(values).lstrip("/"))
        return Request(route, url, route.body_for(values))

    def send(self, request: Request) -> Reply:
        """Returns only a reply with a success status."""
        headers = {"Accept": "application/json"}
        if request.body:
            headers["Content-Type"] = "application/json"
        reply = self._connection.request(
            request.route.method,
            self._with_base_query(request.url),
            request.what,
            headers=headers,
            body=request.body.encode() if request.body else None,
        )
        self._require_success(request, reply)
        return reply

    def command(self, route: Route, values: Values) -> None:
        """For a route whose reply is no list."""
        request = self.prepare(route, values)
        reply = self.send(request)
        try:
            answer = parse_json(reply.body) if reply.body.strip() else MISSING
        except ValueError:
            answer = reply.body.decode(errors="replace").strip()  # such as OK, or C#'s False
            if reply.is_web_page or (route.is_mark and yes_or_no(answer) is None):
                raise reply.unexpected(request.what, "JSON") from None
        self.require_yes(request, reply, answer)

    def require_yes(self, request: Request, reply: Reply, answer: Any) -> None:
        route = request.route
        if route.success is None:
            is_yes = not (says_no(answer) if route.is_mark else reports_failure(answer))
        elif (verdict := yes_or_no(found := route.success.find(answer))) is not None:
            is_yes = verdict
        else:
            raise request.misfit(
                f"{shape_of(answer)}, where {route.setting}.success finds {shape_of(found)} in "
                "place of true or false"
            )
        if not is_yes:
            raise RejectedError(f"Imaging said no to {request.what}{self._reason(reply)}")

    def _require_success(self, request: Request, reply: Reply) -> None:
        setting = request.route.setting
        status = f"{reply.status} {httpx.codes.get_reason_phrase(reply.status)}"
        match reply.status:
            case 404 if request.route.is_mark:
                cause = f"{status}: it has nothing by that id, or {setting} is wrong"
                raise RejectedError(request.answered(cause))
            case 404:
                cause = f"{status}. Check imaging.url and {setting}"
                raise UnavailableError(request.answered(cause), Delivery.REFUSED)
            case 405:
                allowed = reply.headers.get("Allow", "")[:60]
                hint = f" to one that it allows: {allowed}" if allowed else ""
                raise request.misfit(f"{status}. Set {setting}.method{hint}")
            case 415:
                raise RejectedError(request.answered(f"{status}. Check {setting}.body"))
            case 400 | 409 | 422:
                raise request.misfit(f"{status}{self._reason(reply)}. Check {setting}")
        reply.require_success(request.what)

    def _reason(self, reply: Reply) -> str:
        words = explanation(reply, self._secrets)
        return f': "{words}"' if words else ""

    def _with_base_query(self, url: httpx.URL) -> httpx.URL:
        """Every request has the query of `imaging.url`. A link to a page may have it already."""
        lacking = [
            pair
            for pair in self._base_query.split(b"&")
            if any(name not in url.params for name in httpx.QueryParams(pair))
        ]
        query = b"&".join(filter(None, (url.query, *lacking)))
        return url.copy_with(query=query) if lacking else url
