"""The rules as pages: in the console with the events that cite them, or as static files."""

from pathlib import Path

from flask import abort, render_template
from jinja2 import Environment, PackageLoader

from adapters.console.paging import page_of
from adapters.console.rendering import STYLESHEET, set_up_templates
from application.audit.rulebook import Rule
from application.errors import JournalError, SyncError
from application.ports.journal import OpenReader, Search


class RulePages:
    """The list of rules, and a page for each."""

    def __init__(self, open_journal: OpenReader, book: list[Rule]) -> None:
        self._open_journal = open_journal
        self._by_id = {rule.id: rule for rule in book}

    def rules(self) -> str:
        return render_template("rules.html", rules=list(self._by_id.values()))

    def rule(self, rule_id: str) -> str:
        rule = self._by_id.get(rule_id) or abort(404, f"There is no rule {rule_id}.")
        citing, page, count, damage = Search(rule=rule_id), None, 0, None
        try:
            with self._open_journal() as journal:
                page, count = page_of(journal, citing, start_at_end=True), journal.count(citing)
        except JournalError as error:  # the rule itself can still be read
            damage = error
        return render_template("rule.html", rule=rule, page=page, count=count, damage=damage)


def write_rule_pages(book: list[Rule], folder: Path) -> Path:
    """Writes the rules as files that need no server, and returns the first page."""

    def link(page: str, rule_id: str = "") -> str:
        return {"rules": "index.html", "stylesheet": STYLESHEET.name}.get(page, f"{rule_id}.html")

    site = Environment(loader=PackageLoader("adapters.console"), autoescape=True)
    set_up_templates(site, link, book, has_journal=False)
    page = site.get_template("rule.html")
    files = {
        link("stylesheet"): STYLESHEET.read_text(encoding="utf-8"),
        link("rules"): site.get_template("rules.html").render(rules=book),
        **{link("rule", rule.id): page.render(rule=rule) for rule in book},
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise SyncError(f"the pages cannot be written to {folder}: {error.strerror}.") from error
    return folder / link("rules")
