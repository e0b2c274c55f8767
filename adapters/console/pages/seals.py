"""The chain of seals, and its verification."""

from flask import Flask, redirect, request, url_for
from werkzeug import Response

from adapters.console.paging import page_of
from adapters.console.request import render
from adapters.console.verification import BackgroundVerification
from application.audit.verify import parse_seal
from application.index import rule_tag
from application.ports.journal import OpenReader, Selection
from domain.rules import SEALS


def add_to(app: Flask, open_journal: OpenReader) -> None:
    check: BackgroundVerification | None = None

    @app.get("/seals")
    def seals() -> str:
        with open_journal() as journal:
            last = journal.last_seal()
            tail = Selection(first_position=last.stored.position + 1 if last else None)
            unsealed = journal.count(tail)
            page = page_of(journal, Selection(tag=rule_tag(SEALS)), start_at_end=True)
        return render("seals", seal=last and last.event, unsealed=unsealed, page=page, check=check)

    @app.get("/seals/verify")
    def verify() -> Response:
        nonlocal check
        text = request.args.get("seal", "").strip()
        if not (check and check.is_running):
            check = BackgroundVerification(open_journal, parse_seal(text) if text else None)
        return redirect(url_for("seals"))
