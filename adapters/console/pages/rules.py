"""The rules, each with the events that cite it."""

from flask import Flask, abort

from adapters.console.paging import page_of
from adapters.console.request import render
from application.audit.rulebook import Rule
from application.ports.journal import OpenReader, Search


def add_to(app: Flask, open_journal: OpenReader, book: list[Rule]) -> None:
    by_id = {rule.id: rule for rule in book}

    @app.get("/rules")
    def rules() -> str:
        return render("rules", rules=book)

    @app.get("/rules/<rule_id>")
    def rule(rule_id: str) -> str:
        found = by_id.get(rule_id) or abort(404)
        citing = Search(rule=rule_id)
        with open_journal() as journal:
            page, count = page_of(journal, citing, start_at_end=True), journal.count(citing)
        return render("rule", rule=found, rule_ids=by_id, page=page, count=count)
