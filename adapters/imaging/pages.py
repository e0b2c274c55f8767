"""What one page of a listing says about the rest of it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from adapters.http.remote import shown
from adapters.http.reply import Reply
from adapters.imaging.client import Request
from adapters.imaging.selectors import as_toml, members
from adapters.imaging.values import MISSING, parse_json, shape_of

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATIONS = re.compile(r';\s*rel\s*=\s*"?([^";,]*)', re.IGNORECASE)
_RANGE_TOTAL = re.compile(r"(?!\s*bytes).*/\s*([0-9]+)\s*", re.IGNORECASE)  # items 0-49/120

# The names under which an envelope ordinarily tells of other pages.
_TOTALS = {"odatacount", "total", "totalcount", "totalitems", "totalitemcount", "totalrecords"}
_MORE = {"hasmore", "hasnext", "hasnextpage"}
_NEXT = re.compile(r"(odata)?next(page)?(link|url|uri|href|token|cursor)?|continuationtoken")


@dataclass(frozen=True)
class Page:
    request: Request
    reply: Reply
    answer: Any

    def next_url(self) -> httpx.URL | None:
        """Raises CallError rather than leave a page unread, or sign in to another host."""
        link = self._link_in_body() or self._link_in_header()
        if link is None:
            self._require_last()
            return None
        here = self.request.url
        try:
            url = here.join(link.strip()).copy_with(fragment=None)
        except (httpx.InvalidURL, ValueError):
            raise self.request.misfit("a link to its next page that is no address") from None
        if (url.scheme, url.netloc, url.userinfo) != (here.scheme, here.netloc, b""):
            raise self.request.misfit(
                f"a next page at {shown(str(url))}. Pages are followed only on the scheme, host "
                "and port of imaging.url"
            )
        return url

    def total(self) -> tuple[int, str]:
        """How many entries the whole listing has at least, and what says so."""
        told = [(path, value) for path, name, value in self._facts() if name in _TOTALS]
        headers = self.reply.headers.get_list("X-Total-Count", split_commas=True)
        told += [("X-Total-Count", value) for value in headers]
        if ranged := _RANGE_TOTAL.fullmatch(self.reply.headers.get("Content-Range", "")):
            told.append(("Content-Range", ranged[1]))
        return max(((_count(value), path) for path, value in told), default=(0, ""))

    def _link_in_body(self) -> str | None:
        route = self.request.route
        link = route.next.find(self.answer) if route.next and self.answer else None
        if link is None or link is MISSING or link is False:
            return None
        if type(link) is not str:
            raise self.request.misfit(
                f"{shape_of(self.answer)}, where {route.setting}.next finds {shape_of(link)} in "
                "place of an address"
            )
        return link.strip() or None

    def _link_in_header(self) -> str | None:
        for link in _LINK.finditer(self.reply.headers.get("Link", "")):
            if (relations := _RELATIONS.search(link[2])) and "next" in relations[1].lower().split():
                return link[1]
        return None

    def _require_last(self) -> None:
        """A `next` that is not set, or is misspelt, must not make one page pass for them all."""
        route, facts = self.request.route, self._facts()
        links = [path for path, name, value in facts if value and _NEXT.fullmatch(name)]
        signs = {path: value is True for path, name, value in facts if name in _MORE}
        signs |= {p: _count(v) > self.request.page for p, name, v in facts if name == "totalpages"}
        more = [path for path, says_more in signs.items() if says_more]
        if links and not signs and (not route.next or route.next.find(self.answer) is MISSING):
            more = links
        if more:
            remedy = f" = {as_toml(links[0])}" if links else " to the next page's address"
            raise self.request.misfit(
                f"one page of several, as its {more[0]} shows. Set {route.setting}.next{remedy}"
            )
        if self.reply.status == httpx.codes.PARTIAL_CONTENT and not self.total()[1]:
            raise self.request.misfit(
                "206 Partial Content, and neither a total nor a next page. If it has more pages, "
                f"set {route.setting}.next"
            )

    def _facts(self) -> list[tuple[str, str, Any]]:
        """The envelope's members, under their names' bare letters."""
        found = list(members(self.answer))
        with suppress(ValueError):
            paging = parse_json(self.reply.headers.get("X-Pagination", "").encode())
            found += members({"X-Pagination": paging})
        return [(path, re.sub("[^a-z]", "", name.lower()), value) for path, name, value in found]


def _count(value: Any) -> int:
    return int(value) if re.fullmatch("[0-9]{1,18}", str(value).strip()) else 0
