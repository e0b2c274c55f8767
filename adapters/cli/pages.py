"""`rules` shows the business rules, and `console` serves the journal as web pages."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.session import Session
from application.audit.rulebook import Rows, Rule, search_rules
from application.errors import ArgumentError

_WIDTH = 96


def rules(
    ctx: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TEXT]",
            help="A rule's id shows that rule. Other text lists the rules that mention it, "
            "and a basis such as 'inferred' or 'departure' lists the rules that have it.",
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write all rules as web pages.")
    ] = None,
    # Accepted so that the same --journal can be given to every read-only command.
    journal: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """List the business rules, search them, or show one with its examples."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        if html:
            session.terminal.show(f"Wrote {services.audit.write_rule_pages(folder=html)}")
            return
        book = services.audit.rules()
    text = " ".join(" ".join(words or ()).split())
    if rule := next((rule for rule in book if rule.id == text.upper()), None):
        session.terminal.show(*_in_full(rule))
    elif found := search_rules(book, text):
        session.terminal.show(*_titles(found))
    else:
        raise ArgumentError(f'no rule mentions "{text}". To list them all, run: onbase-sync rules')


def console(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    journal: options.Journal = None,
) -> None:
    """Serve read-only web pages over the journal, to this computer alone."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        # Only the journal in the settings is known to be live. --journal may name an old copy.
        is_live = journal is None
        reads_back = services.process.reads_back() if is_live else None
        server = services.audit.console(port, is_live=is_live, reads_back=reads_back)
        session.terminal.info(f"Console: {server.url}")
        session.terminal.info("The address is its key; do not share it. Ctrl-C stops the console.")
        server.serve()


def _titles(book: list[Rule]) -> Iterator[str]:
    for basis, members in groupby(book, lambda rule: rule.basis):
        yield f"{basis.title()}. {basis.meaning}"
        yield from (f"  {rule.id:<13}{rule.title}" for rule in members)
        yield ""
    yield "To read a rule: onbase-sync rules ID. To search them: onbase-sync rules TEXT."


def _in_full(rule: Rule) -> Iterator[str]:
    yield from (f"{rule.id}: {rule.title}", f"{rule.basis.title()}. {rule.basis.meaning}")
    for passage in rule.statement:
        yield ""
        yield from _wrapped(passage.paragraph)
        for bullet in passage.bullets:
            yield from _wrapped(f"- {bullet}", later_indent="  ")
        yield from _table(passage.table)
    for scenario in rule.scenarios:
        yield from ("", scenario.name, *_wrapped(scenario.description))
        for step in scenario.steps:
            yield f"  {step.keyword} {step.text}"
            yield from _table(step.table)
        for table in scenario.examples:
            yield from ("", *_table(table))


def _wrapped(text: str, later_indent: str = "") -> list[str]:
    """Never breaks a line at a hyphen, which would split a rule's id or an option."""
    return textwrap.wrap(text, _WIDTH, subsequent_indent=later_indent, break_on_hyphens=False)


def _table(table: Rows) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=False)]
    for row in table:
        yield f"    | {' | '.join(map(str.ljust, row, widths))} |"
