"""One page of events, found by position so that a late page costs no more than the first."""

from dataclasses import dataclass, replace
from urllib.parse import urlencode

from flask import request

from adapters.console.request import number_argument
from application.audit.history import Row, rows
from application.ports.journal import JournalReader, Selection

PAGE_SIZE = 100


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    earlier: str | None = None
    later: str | None = None


def page_of(journal: JournalReader, selection: Selection, *, start_at_end: bool = False) -> Page:
    """Reads `after` or `before` from the address. Rows are always oldest first."""
    after, before = number_argument("after"), number_argument("before")
    backwards = before is not None or (start_at_end and after is None)
    window = replace(
        selection,
        first_position=None if after is None else after + 1,
        last_position=None if before is None else before - 1,
    )
    entries = list(journal.entries(window, newest_first=backwards, limit=PAGE_SIZE + 1))
    has_more, shown = len(entries) > PAGE_SIZE, entries[:PAGE_SIZE]
    found = list(rows(journal, reversed(shown) if backwards else shown))
    if not found:
        return Page([])
    has_earlier = has_more if backwards else after is not None
    has_later = before is not None if backwards else has_more
    return Page(
        found,
        _here(before=found[0].position) if has_earlier else None,
        _here(after=found[-1].position) if has_later else None,
    )


def _here(**position: int) -> str:
    kept = {name: value for name, value in request.args.items() if name not in ("after", "before")}
    return f"?{urlencode(kept | position)}"
