"""Long lists, a page at a time. The address says which page is wanted."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar
from urllib.parse import urlencode

from flask import request

from adapters.console.forms import asked_number
from application.audit.filters import Filters
from application.audit.history import EventRow, rows
from application.ports.journal import Entry, JournalReader, Search

T = TypeVar("T")

PAGE_SIZE = 100

_MOST_READ = 10_000  # events for one page, where the index cannot tell which match
_PLACES = ("after", "before", "page")


@dataclass(frozen=True)
class Pager:
    """The addresses of a list's other pages. `earlier` and `later` are None at its ends."""

    earlier: str | None
    later: str | None

    @property
    def first(self) -> str:
        return _here(page="first")

    @property
    def last(self) -> str:
        return _here(page="last")

    @property
    def was_used(self) -> bool:
        return any(place in request.args for place in _PLACES)


@dataclass(frozen=True)
class Page:
    """One page of events, oldest first."""

    rows: list[EventRow]
    pager: Pager
    searched_to: datetime | None  # set if the search paused before the page was full


def page_of(
    journal: JournalReader,
    search: Search,
    filters: Filters | None = None,
    *,
    start_at_end: bool = False,
) -> Page:
    """Finds the page by its events' positions, so a late page costs no more than the first."""
    after, before = asked_number("after"), asked_number("before")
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
        earlier = _here(before=onward) if onward else None
        later = None if before is None else _here(after=before - 1)
        return Page(shown[::-1], Pager(earlier, later), searched_to)
    earlier = None if after is None else _here(before=after + 1)
    later = _here(after=onward) if onward else None
    return Page(shown, Pager(earlier, later), searched_to)


def part_of_list(items: list[T]) -> tuple[list[T], int, Pager]:
    """The items of the page that is wanted, and the number of the first, counting from 1."""
    last = max(len(items) - 1, 0) // PAGE_SIZE * PAGE_SIZE
    start = last if request.args.get("page") == "last" else min(asked_number("after") or 0, last)
    earlier = _here(after=max(start - PAGE_SIZE, 0)) if start else None
    later = _here(after=start + PAGE_SIZE) if start < last else None
    return items[start : start + PAGE_SIZE], start + 1, Pager(earlier, later)


def _here(**place: object) -> str:
    """This address, at another place in its list."""
    kept = {name: value for name, value in request.args.items() if name not in _PLACES}
    return f"?{urlencode(kept | place)}"


def _look_through(
    journal: JournalReader, window: Search, filters: Filters, *, backwards: bool
) -> tuple[list[EventRow], Entry | None]:
    """Reads until it has more rows than a page holds, or until the events run out.

    A keyword has no index, so a search for a rare one could read the whole journal. It pauses
    instead, and then the second value is the event that it had reached.
    """
    found: list[EventRow] = []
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
