"""Sends one request to Imaging, judges the reply, and quotes Imaging's reason for a refusal."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

import httpx

from adapters.http.connection import Connection
from adapters.http.reply import BodyError, Reply
from adapters.imaging.refusals import reports_failure, says_no, yes_or_no
from adapters.imaging.routes import Route, Values
from adapters.imaging.selectors import MISSING, parse_json, shape_of
from application.errors import CallError, RejectedError, UnavailableError
from domain.journal.history import Delivery

MOST_MB = 45  # of a reply, and of all the pages of one listing
_MOST_MB_FOR_A_MARK = 4
_SHORTEST_SECRET = 6  # striking out the 1 of ?version=1 would only garble an explanation

# Web API's HttpError, ASP.NET Core's problem details, OData's error, and the usual home-made ones.
_EXPLAINING = {
    "message", "messages", "messagedetail", "exceptionmessage", "modelstate", "title", "detail",
    "error", "errors", "errormessage", "reason", "description",
}  # fmt: skip
_BY_FIELD = {"modelstate", "errors"}
_MAX_EXPLANATION = 300
_MAX_EXPLAINED_BODY = 2**16
_MAX_DEPTH = 5


@dataclass(frozen=True)
class ImagingRequest:
    """A route with its placeholders filled in."""

    route: Route
    url: httpx.URL
    body: str | None
    page: int = 1

    @property
    def what(self) -> str:
        """Names the request in an error. The query is left out, since it may hold a secret."""
        page = f"page {self.page} of " if self.page > 1 else ""
        return f"{page}{self.route.purpose} ({self.route.method} {self.url.path})"

    def next_page(self, url: httpx.URL) -> "ImagingRequest":
        return replace(self, url=url, page=self.page + 1)

    def answered(self, problem: str) -> str:
        return f"Imaging answered {self.what} with {problem}"

    def bad_reply(self, problem: str, *, transient: bool = False) -> CallError:
        return CallError(self.answered(problem), Delivery.IN_DOUBT, transient=transient)


class ImagingClient:
    """Sends requests to Imaging, and turns each kind of refusal into an error."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        base, _, query = connection.remote.url.partition("?")
        self._base = base.rstrip("/") + "/"
        self._base_query = httpx.URL(connection.remote.url).query
        sign_in = connection.remote.sign_in
        values = [v for v in httpx.QueryParams(query).values() if len(v) >= _SHORTEST_SECRET]
        self._secrets = list(filter(None, (sign_in.secret if sign_in else None, query, *values)))

    def prepare(self, route: Route, values: Values) -> ImagingRequest:
        url = httpx.URL(self._base + route.path_for(values).lstrip("/"))
        return ImagingRequest(route, url, route.body_for(values))

    def send(self, request: ImagingRequest) -> Reply:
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
            limit_mb=_MOST_MB_FOR_A_MARK if request.route.is_mark else MOST_MB,
        )
        self._require_success(request, reply)
        return reply

    def command(self, route: Route, values: Values) -> None:
        """Sends a request whose reply is not a list, and raises CallError unless it says yes."""
        request = self.prepare(route, values)
        reply = self.send(request)
        try:
            answer = parse_json(reply.text) if reply.body.strip() else MISSING
        except BodyError:
            raise reply.unexpected(request.what, "JSON") from None
        except ValueError:
            answer = reply.text.strip()  # such as OK, or C#'s False
            if reply.is_web_page or (route.is_mark and yes_or_no(answer) is None):
                raise reply.unexpected(request.what, "JSON") from None
        self.require_yes(request, reply, answer)

    def require_yes(self, request: ImagingRequest, reply: Reply, answer: Any) -> None:
        route = request.route
        if route.success is None:
            is_yes = not (says_no(answer) if route.is_mark else reports_failure(answer))
        elif (verdict := yes_or_no(found := route.success.find(answer))) is not None:
            is_yes = verdict
        else:
            raise request.bad_reply(
                f"{shape_of(answer)}, where {route.setting}.success finds {shape_of(found)} in "
                "place of true or false"
            )
        if not is_yes:
            raise RejectedError(f"Imaging said no to {request.what}{self._reason(reply)}")

    def _require_success(self, request: ImagingRequest, reply: Reply) -> None:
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
                raise request.bad_reply(f"{status}. Set {setting}.method{hint}")
            case 415:
                raise RejectedError(request.answered(f"{status}. Check {setting}.body"))
            case 400 | 409 | 422:
                raise request.bad_reply(f"{status}{self._reason(reply)}. Check {setting}")
        reply.require_success(request.what)

    def _reason(self, reply: Reply) -> str:
        words = _explanation(reply, self._secrets)
        return f': "{words}"' if words else ""

    def _with_base_query(self, url: httpx.URL) -> httpx.URL:
        """Adds the query of `imaging.url`, unless a link to a page has it already."""
        lacking = [
            pair
            for pair in self._base_query.split(b"&")
            if any(name not in url.params for name in httpx.QueryParams(pair))
        ]
        query = b"&".join(filter(None, (url.query, *lacking)))
        return url.copy_with(query=query) if lacking else url


def _explanation(reply: Reply, secrets: Iterable[str]) -> str:
    """Returns Imaging's reason for a refusal as one short line, which may be empty.

    A server may quote the request, so the `secrets` are struck out.
    """
    if reply.is_web_page or len(reply.body) > _MAX_EXPLAINED_BODY:
        return ""
    try:
        answer = parse_json(reply.text)
    except BodyError:
        return ""
    except ValueError:
        is_text = reply.headers.get("Content-Type", "").lower().startswith("text/plain")
        answer = reply.text if is_text else None
    if isinstance(answer, dict) and all(isinstance(words, list) for words in answer.values()):
        answer = {"ModelState": answer}  # as ASP.NET Core's BadRequest(ModelState) sends it

    text = "; ".join(dict.fromkeys(_parts(answer, _MAX_DEPTH)))
    for secret in secrets:
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    text = " ".join(text.replace(".; ", "; ").split()).rstrip(".")
    return text if len(text) <= _MAX_EXPLANATION else text[:_MAX_EXPLANATION] + "..."


def _parts(value: Any, depth: int, *, is_wanted: bool = True) -> Iterator[str]:
    if isinstance(value, str) and value.strip() and is_wanted:
        yield value
    elif isinstance(value, list) and depth:
        for entry in value:
            yield from _parts(entry, depth - 1, is_wanted=is_wanted)
    elif isinstance(value, dict) and depth:
        for name, inner in value.items():
            if name.lower() in _BY_FIELD and isinstance(inner, dict) and "$values" not in inner:
                for field, words in inner.items():
                    parts = () if field == "$id" else _parts(words, depth - 1)
                    yield from (f"{field}: {part}" if field else part for part in parts)
            else:
                wanted = name.lower() in _EXPLAINING or (is_wanted and name == "$values")
                yield from _parts(inner, depth - 1, is_wanted=wanted)
