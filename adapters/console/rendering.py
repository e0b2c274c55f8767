"""The templates, shared by the console and the static rule pages."""

from collections.abc import Callable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from application.audit.filters import OUTCOMES
from application.audit.rulebook import RULE_ID, Basis, Rule
from application.errors import SyncError
from application.wording import age, counted, utc, visible

STYLESHEET = Path(__file__).with_name("style.css")


def templates(link: Callable[..., str], *, has_journal: bool) -> Environment:
    """`link(page, **values)` gives a page's address."""
    environment = Environment(
        loader=PackageLoader("adapters.console"),
        autoescape=True,
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(utc=utc, age=age, counted=counted, number="{:,}".format)
    environment.filters.update(split_at_rules=RULE_ID.split)
    environment.globals.update(link=link, has_journal=has_journal, bases=list(Basis))
    environment.globals.update(outcome_names=list(OUTCOMES))
    return environment


def write_rule_pages(rules: list[Rule], folder: Path) -> Path:
    """Returns the first page."""

    def link(page: str, rule_id: str = "") -> str:
        return {"rules": "index.html", "stylesheet": STYLESHEET.name}.get(page, f"{rule_id}.html")

    site = templates(link, has_journal=False)
    one, ids = site.get_template("rule.html"), {rule.id for rule in rules}
    files = {
        link("stylesheet"): STYLESHEET.read_text(encoding="utf-8"),
        link("rules"): site.get_template("rules.html").render(rules=rules),
        **{link("rule", r.id): one.render(rule=r, rule_ids=ids) for r in rules},
    }
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise SyncError(f"the pages cannot be written to {folder}: {error.strerror}.") from error
    return folder / link("rules")


def _as_text(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
