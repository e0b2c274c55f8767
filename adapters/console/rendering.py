"""What every template can use: links, the rules' titles, and the ways in which values are shown."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape

from application.audit.filters import OUTCOMES
from application.audit.report.tables import text_of
from application.audit.rulebook import RULE_ID, Rule
from application.views.problems import Problem
from application.wording import counted, span, utc, visible, without_commands
from domain.journal.standing import Cause

STYLESHEET = Path(__file__).with_name("style.css")


def set_up_templates(
    environment: Environment, link: Callable[..., str], book: list[Rule], *, has_journal: bool
) -> None:
    """`link(page, **values)` gives a page's address. The static rule pages have no journal."""
    environment.autoescape = True
    environment.finalize = _as_text
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(
        link=link,
        has_journal=has_journal,
        rule_titles={rule.id: rule.title for rule in book},
        outcome_names=list(OUTCOMES),
    )
    environment.filters.update(
        by_cause=_by_cause,
        capital=_with_a_capital,
        cell_text=text_of,
        counted=counted,
        css_class=_css_class,
        minute=_to_the_minute,
        number="{:,}".format,
        span=span,
        split_at_rules=RULE_ID.split,
        utc=utc,
        without_commands=without_commands,
        with_line_breaks=escape,  # for a text area; see _as_text
    )


def _as_text(value: object) -> object:
    """Spells out control characters in all text that has not already been escaped."""
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _by_cause(problems: Iterable[Problem]) -> dict[Cause, list[Problem]]:
    groups: dict[Cause, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.cause, []).append(problem)
    return groups


def _with_a_capital(text: object) -> str:
    """Unlike Jinja's `capitalize`, this leaves the other letters as they are."""
    words = str(text)
    return words[:1].upper() + words[1:]


def _css_class(word: object) -> str:
    """The stylesheet colours the statuses that it knows. Any other is shown in grey."""
    return "-".join(str(word).lower().replace(",", "").split())


def _to_the_minute(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M}"
