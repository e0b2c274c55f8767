"""One page of events, found by position so that a late page costs no more than the first."""

from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import urlencode

from flask import request

from adapters.console.request import number_argument
from application.audit.filters import Filters
from application.audit.history import Row, rows
from application.ports.journal import Entry, JournalReader, Search

PAGE_SIZE = 100

_MOST_READ = 10_000  # events for one page, where the index cannot tell which match
_PLACES = ("after", "before", "page")


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    earlier: str | None = None
    later: str | None = None
    searched_to: datetime | None = None  # if the search paused before the page was full

    @property
    def first(self) -> str:
        return here(page="first")

    @property
    def last(self) -> str:
        return here(page="last")


def page_of(
    journal: JournalReader,
    search: Search,
    filters: Filters | None = None,
    *,
    start_at_end: bool = False,
) -> Page:
    """Reads its place from the address. Rows are always oldest first."""
    after, before = number_argument("after"), number_argument("before")
    is_last = request.args.get("page", "last" if start_at_end else "first") == "last"
    backwards = before is not None or (is_last and after is None)
    window = replace(
        search,
        first_position=None if after is None else after + 1,
        last_position=None if before is None else before - 1,
    )
    found, pause = _look_through(journal, window, filters or Filters(), backwards=backwards)
    shown = found[:PAGE_SIZE]
    onward = shown[-1].position if len(found) > PAGE_SIZE else pause and pause.stored.position
    searched_to = pause and pause.event.timestamp
    if backwards:
        later = None if before is None else here(after=before - 1)
        return Page(shown[::-1], here(before=onward) if onward else None, later, searched_to)
    earlier = None if after is None else here(before=after + 1)
    return Page(shown, earlier, here(after=onward) if onward else None, searched_to)


def here(**changes: object) -> str:
    """This address, at another place in its list."""
    kept = {name: value for name, value in request.args.items() if name not in _PLACES}
    return f"?{urlencode(kept | changes)}"


def _look_through(
    journal: JournalReader, window: Search, filters: Filters, *, backwards: bool
) -> tuple[list[Row], Entry | None]:
    """More rows than a page, or all; or else fewer, and the event at which it paused."""
    found: list[Row] = []
    step, size, read = -1 if backwards else 1, PAGE_SIZE + 1, 0
    while True:
        entries = list(journal.entries(window, newest_first=backwards, limit=size))
        matching = filters.matching(journal, entries[::step])
        found += list(rows(journal, matching, filters))[::step]
        read += len(entries)
        if len(found) > PAGE_SIZE or len(entries) < size:
            return found, None
        if read >= _MOST_READ and not filters.key:
            return found, entries[-1]
        size, beyond = min(size * 2, 2000), entries[-1].stored.position + step
        window = (
            replace(window, last_position=beyond)
            if backwards
            else replace(window, first_position=beyond)
        )
