"""The chain of seals, and its verification. No verdict is kept, so none can be out of date."""

from dataclasses import dataclass
from typing import Any

from flask import Flask, Response, request

from adapters.console.background import Background
from adapters.console.paging import Page, page_of
from adapters.console.request import render_gradually
from application.audit.seals import Anchors
from application.audit.verify import verify as verify_journal
from application.errors import ArgumentError, JournalError
from application.ports.journal import OpenReader, Search
from application.seal_lines import parse_seals
from domain.journal.history import Event
from domain.rules import SEALS


@dataclass(frozen=True)
class _Chain:
    last_seal: Event | None
    unsealed: int
    page: Page


def add_to(app: Flask, open_journal: OpenReader) -> None:
    @app.get("/seals")
    def seals() -> Response:
        try:
            return _page(chain=_chain(open_journal))
        except JournalError as error:  # which is when an auditor most needs to verify it
            return _page(unreadable=str(error))

    @app.get("/seals/verify")
    def verify() -> Response:
        """The page arrives at once, and its verdict when it is reached."""
        text = request.args.get("seal", "").strip()
        try:
            anchors = Anchors(dict.fromkeys(parse_seals(text) if text else (), ""))
        except ArgumentError as error:
            return _page(400, text=text, mistake=str(error))
        check = Background(
            open_journal, lambda journal, advance: verify_journal(journal, anchors, advance)
        )
        page = _page(text=text, check=check)
        page.call_on_close(check.abandon)
        return page


def _chain(open_journal: OpenReader) -> _Chain:
    with open_journal() as journal:
        last = journal.last_seal()
        tail = Search(first_position=last.stored.position + 1 if last else None)
        page = page_of(journal, Search(rule=SEALS), start_at_end=True)
        return _Chain(last.event if last else None, journal.count(tail), page)


def _page(status: int = 200, **values: Any) -> Response:
    blank = dict.fromkeys(("chain", "unreadable", "text", "mistake", "check"), "")
    return Response(render_gradually("seals", **blank | values, section="seals"), status)
