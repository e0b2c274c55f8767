"""A whole listing, read to its last page before any work starts: a mark would shift the pages."""

import httpx

from adapters.imaging.client import ImagingClient, Request
from adapters.imaging.entries import Items, entries_by_id, if_no_list
from adapters.imaging.fields import Names
from adapters.imaging.pages import Page
from adapters.imaging.placeholders import Values
from adapters.imaging.routes import Route
from adapters.imaging.values import parse_json
from application.errors import StoppedError
from application.ports.system import Shutdown
from application.wording import counted

MOST_PAGES = 20_000
MOST_IDLE_PAGES = 50  # in a row, with nothing new. A server that filters may send a few
MOST_MB = 256


class Listings:
    def __init__(self, client: ImagingClient, shutdown: Shutdown) -> None:
        self._client = client
        self._shutdown = shutdown

    def read(self, route: Route, values: Values, names: Names) -> Items:
        listing = _Listing()
        request = self._client.prepare(route, values)
        while True:
            page = self._page(request)
            listing.add(page, entries_by_id(page, names))
            if (url := page.next_url()) is None:
                return listing.whole(request)
            listing.require_an_end(request, url)
            if self._shutdown.requested:
                raise StoppedError
            request = request.next_page(url)

    def _page(self, request: Request) -> Page:
        reply = self._client.send(request)
        if reply.status == httpx.codes.NO_CONTENT:
            return Page(request, reply, None)
        try:
            answer = parse_json(reply.body)
        except ValueError:
            remedy = "" if reply.is_web_page else if_no_list(request.route)
            raise reply.unexpected(request.what, f"a JSON list{remedy}") from None
        self._client.require_yes(request, reply, answer)
        return Page(request, reply, answer)


class _Listing:
    def __init__(self) -> None:
        self._items: Items = {}
        self._entries = 0
        self._total = (0, "")
        self._visited: set[httpx.URL] = set()
        self._bytes = 0
        self._idle_pages = 0

    def add(self, page: Page, items: Items) -> None:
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
        self._bytes += len(page.reply.body)

    def require_an_end(self, request: Request, next_url: httpx.URL) -> None:
        if next_url in self._visited:
            raise request.misfit("a link back to a page already read, so its pages are a loop")
        if self._idle_pages >= MOST_IDLE_PAGES:
            raise request.misfit(
                f"yet another link, after {MOST_IDLE_PAGES} pages with nothing new, so its pages "
                "are a loop"
            )
        if request.page >= MOST_PAGES or self._bytes > MOST_MB * 2**20:
            raise request.misfit(
                f"yet another link. A listing's limit is {MOST_PAGES:,} pages, and {MOST_MB} MB"
            )

    def whole(self, last: Request) -> Items:
        total, source = self._total
        if self._entries < total:
            raise last.misfit(
                f"the end of the list after {counted(self._entries, 'entry', 'entries')}, though "
                f"its {source} is {total:,}. If it has more pages, set {last.route.setting}.next",
                transient=last.page > 1,  # the queue may have moved between two pages
            )
        return self._items
