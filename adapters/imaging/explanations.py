"""Imaging's own words for why it turned a request down."""

from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote

from adapters.http.reply import Reply
from adapters.imaging.values import parse_json

# Web API's HttpError, ASP.NET Core's problem details, OData's error, and the usual home-made ones.
_EXPLAINING = {
    "message", "messages", "messagedetail", "exceptionmessage", "modelstate", "title", "detail",
    "error", "errors", "errormessage", "reason", "description",
}  # fmt: skip
_BY_FIELD = {"modelstate", "errors"}
_LONGEST = 300
_LARGEST_BODY = 2**16
_DEEPEST = 5


def explanation(reply: Reply, secrets: Iterable[str]) -> str:
    """One short line, or none. A server may quote the request, so `secrets` are struck out."""
    if reply.is_web_page or len(reply.body) > _LARGEST_BODY:
        return ""
    try:
        answer = parse_json(reply.body)
    except ValueError:
        is_text = reply.headers.get("Content-Type", "").lower().startswith("text/plain")
        answer = reply.body.decode(errors="replace") if is_text else None
    if isinstance(answer, dict) and all(isinstance(words, list) for words in answer.values()):
        answer = {"ModelState": answer}  # as ASP.NET Core's BadRequest(ModelState) sends it

    text = "; ".join(dict.fromkeys(_parts(answer, _DEEPEST)))
    for secret in secrets:
        text = text.replace(secret, "***").replace(quote(secret, safe=""), "***")
    text = " ".join(text.replace(".; ", "; ").split()).rstrip(".")
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "..."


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
