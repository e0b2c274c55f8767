"""Reads a whole listing, page by page.

Every page is read before any work starts, because a mark would shift the later pages. Any sign that
the listing is incomplete is an error, which names the setting that would fit the reply.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from adapters.http.remote import shown
from adapters.http.reply import Reply
from adapters.imaging.client import MOST_MB, ImagingClient, ImagingRequest
from adapters.imaging.dialect import Names, id_of
from adapters.imaging.routes import Route, Values
from adapters.imaging.selectors import MISSING, as_list, as_toml, members, parse_json, shape_of
from application.errors import CallError, StoppedError
from application.ports.system import Shutdown
from application.wording import counted
from domain.journal.history import Delivery

MOST_PAGES = 20_000
MOST_IDLE_PAGES = 50  # in a row with no new entry; a server that filters may send a few
# With MOST_MB, these keep a run within 500 MB. Size alone would not: `[{},{},...]` takes 25 times
# its size once it is parsed.
MOST_ENTRIES = 150_000
MOST_VALUES = 2_500_000

_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATIONS = re.compile(r';\s*rel\s*=\s*"?([^";,]*)', re.IGNORECASE)
_RANGE_TOTAL = re.compile(r"(?!\s*bytes).*/\s*([0-9]+)\s*", re.IGNORECASE)  # items 0-49/120

# The names under which an envelope ordinarily tells of other pages.
_TOTALS = {"odatacount", "total", "totalcount", "totalitems", "totalitemcount", "totalrecords"}
_MORE = {"hasmore", "hasnext", "hasnextpage"}
_NEXT = re.compile(r"(odata)?next(page)?(link|url|uri|href|token|cursor)?|continuationtoken")

Items = dict[int, list[dict[str, Any]]]  # each id's appearances, in the listing's order


@dataclass(frozen=True)
class ListingPage:
    """One page of a listing, and what it says about the other pages."""

    request: ImagingRequest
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
            raise self.request.bad_reply("a link to its next page that is no address") from None
        if (url.scheme, url.netloc, url.userinfo) != (here.scheme, here.netloc, b""):
            raise self.request.bad_reply(
                f"a next page at {shown(str(url))}. Pages are followed only on the scheme, host "
                "and port of imaging.url"
            )
        return url

    def total(self) -> tuple[int, str]:
        """Returns the highest total that the page states, and the field or header it is in."""
        told = [(path, value) for path, name, value in self._envelope() if name in _TOTALS]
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
            raise self.request.bad_reply(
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
        route, envelope = self.request.route, self._envelope()
        links = [path for path, name, value in envelope if value and _NEXT.fullmatch(name)]
        signs = {path: value is True for path, name, value in envelope if name in _MORE}
        signs |= {
            p: _count(v) > self.request.page for p, name, v in envelope if name == "totalpages"
        }
        more = [path for path, says_more in signs.items() if says_more]
        if links and not signs and (not route.next or route.next.find(self.answer) is MISSING):
            more = links
        if more:
            remedy = f" = {as_toml(links[0])}" if links else " to the next page's address"
            raise self.request.bad_reply(
                f"one page of several, as its {more[0]} shows. Set {route.setting}.next{remedy}"
            )
        if self.reply.status == httpx.codes.PARTIAL_CONTENT and not self.total()[1]:
            raise self.request.bad_reply(
                "206 Partial Content, and neither a total nor a next page. If it has more pages, "
                f"set {route.setting}.next"
            )

    def _envelope(self) -> list[tuple[str, str, Any]]:
        """Returns the path, name and value of each member. `@odata.count` is named `odatacount`."""
        found = list(members(self.answer))
        with suppress(ValueError):
            paging = parse_json(self.reply.headers.get("X-Pagination", ""))
            found += members({"X-Pagination": paging})
        return [(path, re.sub("[^a-z]", "", name.lower()), value) for path, name, value in found]


class ListingReader:
    """Reads any of the listings to its end."""

    def __init__(self, client: ImagingClient, shutdown: Shutdown) -> None:
        self._client = client
        self._shutdown = shutdown

    def read(self, route: Route, values: Values, names: Names) -> Items:
        listing = _Listing()
        request = self._client.prepare(route, values)
        while True:
            reply = self._client.send(request)
            listing.require_room_for(request, reply)
            page = self._page(request, reply)
            listing.add(page, _entries_by_id(page, names))
            if (url := page.next_url()) is None:
                return listing.complete(request)
            listing.require_an_end(request, url)
            if self._shutdown.requested:
                raise StoppedError
            request = request.next_page(url)

    def _page(self, request: ImagingRequest, reply: Reply) -> ListingPage:
        if reply.status == httpx.codes.NO_CONTENT:
            return ListingPage(request, reply, None)
        try:
            answer = parse_json(reply.text)
        except ValueError:
            remedy = "" if reply.is_web_page else _advice_if_no_list(request.route)
            raise reply.unexpected(request.what, f"a JSON list{remedy}") from None
        self._client.require_yes(request, reply, answer)
        return ListingPage(request, reply, answer)


class _Listing:
    """The pages read so far."""

    def __init__(self) -> None:
        self._items: Items = {}
        self._entries = 0
        self._total = (0, "")
        self._visited: set[httpx.URL] = set()
        self._bytes = self._values = 0
        self._idle_pages = 0

    def require_room_for(self, request: ImagingRequest, reply: Reply) -> None:
        """Asked before the page is parsed. A comma or a bracket comes before each JSON value."""
        self._bytes += len(reply.body)
        self._values += sum(map(reply.body.count, b",[{"))
        if self._bytes > MOST_MB * 2**20:
            raise _over_the_limit(request, f"{MOST_MB} MB")
        if self._values > MOST_VALUES:
            raise _over_the_limit(request, f"{MOST_VALUES:,} JSON values")

    def add(self, page: ListingPage, items: Items) -> None:
        has_new_id = not items.keys() <= self._items.keys()
        for item_id, appearances in items.items():
            earlier = self._items.setdefault(item_id, appearances)
            if earlier is not appearances:  # a repeat must not make up for an entry that was missed
                appearances = [item for item in appearances if item != earlier[0]]
                earlier += appearances
            self._entries += len(appearances)
        self._idle_pages = 0 if has_new_id else self._idle_pages + 1
        self._total = max(self._total, page.total())
        self._visited.add(page.request.url)
        if len(self._items) > MOST_ENTRIES:
            raise _over_the_limit(page.request, f"{MOST_ENTRIES:,} entries")

    def require_an_end(self, request: ImagingRequest, next_url: httpx.URL) -> None:
        if next_url in self._visited:
            raise request.bad_reply("a link back to a page already read, so its pages are a loop")
        if self._idle_pages >= MOST_IDLE_PAGES:
            raise request.bad_reply(
                f"yet another link, after {MOST_IDLE_PAGES} pages with nothing new, so its pages "
                "are a loop"
            )
        if request.page >= MOST_PAGES:
            raise _over_the_limit(request, f"{MOST_PAGES:,} pages")

    def complete(self, last: ImagingRequest) -> Items:
        total, source = self._total
        if self._entries < total:
            raise last.bad_reply(
                f"the end of the list after {counted(self._entries, 'entry', 'entries')}, though "
                f"its {source} is {total:,}. If it has more pages, set {last.route.setting}.next",
                transient=last.page > 1,  # the queue may have moved between two pages
            )
        return self._items


def _over_the_limit(request: ImagingRequest, limit: str) -> CallError:
    return request.bad_reply(
        f"a listing that is over the limit of {limit}. Have Imaging list only the oldest entries, "
        f"with a parameter in {request.route.setting} if it takes one, and run the job repeatedly"
    )


def _count(value: Any) -> int:
    return int(value) if re.fullmatch("[0-9]{1,18}", str(value).strip()) else 0


def _entries_by_id(page: ListingPage, names: Names) -> Items:
    items: Items = {}
    for position, item in enumerate(_entries(page), start=1):
        item_id = id_of(item, names) if isinstance(item, dict) else None
        if item_id is None:  # without an id it has no place in the order, so the listing fails
            raise CallError(
                f"entry {position} of Imaging's answer to {page.request.what} is {shape_of(item)}, "
                f"and has no whole number in {names['Id']}. Set {names.setting}.Id"
                f"{_advice_if_no_list(page.request.route)}",
                Delivery.IN_DOUBT,
            )
        items.setdefault(item_id, []).append(item)
    return items


def _advice_if_no_list(route: Route) -> str:
    """Returns advice to end an error with. Only the `clear` route can do without a list."""
    remedy = f". If it lists no records, set {route.setting}.items = false"
    return remedy if route.name == "clear" else ""


def _entries(page: ListingPage) -> list[Any]:
    route, answer = page.request.route, page.answer
    found = route.items.find(answer) if route.items and answer is not None else answer
    if route.items and route.items.drops_entries(answer):
        raise page.request.bad_reply(
            f"{shape_of(answer)}, where {route.setting}.items finds nothing in some entries"
        )
    entries = [] if found is None else as_list(found)
    if entries is not None:
        return entries
    where = f", where {route.setting}.items finds {shape_of(found)}" if route.items else ""
    raise page.request.bad_reply(
        f"{shape_of(answer)}{where} in place of a JSON list{_remedy(route, answer)}"
    )


def _remedy(route: Route, answer: Any) -> str:
    if as_list(answer) is not None:
        return ". Leave that setting out"
    lengths = {
        path: len(entries)
        for path, _, value in members(answer)
        if (entries := as_list(value)) is not None
    }
    if lengths:
        return f". Set {route.setting}.items = {as_toml(max(lengths, key=lengths.__getitem__))}"
    return _advice_if_no_list(route) or f". Check {route.setting}"
