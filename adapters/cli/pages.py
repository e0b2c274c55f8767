"""The living documentation, and the console."""

import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import Journal
from adapters.cli.session import Session
from application.audit.rulebook import Rule, Table
from application.errors import ArgumentError


def rules(
    ctx: typer.Context,
    rule_id: Annotated[
        str | None, typer.Argument(metavar="[RULE]", help="Show this rule, with every step.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write all rules as web pages.")
    ] = None,
    journal: Annotated[str | None, typer.Option(hidden=True)] = None,  # as other readers take it
) -> None:
    """Show the rules and their scenarios."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        if html:
            session.terminal.show(f"Wrote {services.audit.write_rule_pages(folder=html)}")
            return
        book = services.audit.rules()
    if rule_id is None:
        session.terminal.show(*_contents(book))
    elif rule := next((rule for rule in book if rule.id == rule_id.strip().upper()), None):
        session.terminal.show(*_in_full(rule))
    else:
        raise ArgumentError(f"there is no rule {rule_id}. onbase-sync rules lists them.")


def console(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    journal: Journal = None,
) -> None:
    """Serve read-only web pages over the journal, to this computer alone."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        is_live = journal is None  # the settings name it; --journal may name an old copy
        reads_back = services.readback.is_configured() if is_live else None
        server = services.audit.console(port, is_live=is_live, reads_back=reads_back)
        session.terminal.info(f"Console: {server.url}")
        session.terminal.info("The address is its key; do not share it. Ctrl-C stops the console.")
        server.serve()


def _contents(book: list[Rule]) -> Iterator[str]:
    for area, members in groupby(book, lambda rule: rule.area):
        yield from (area, "=" * len(area))
        for rule in members:
            yield f"{rule.id:<13}{rule.title} ({rule.basis})"
            yield from (f"{'':<13}- {s.name}" for s in rule.scenarios if s.name != "Background")
        yield ""
    yield "onbase-sync rules RULE shows one rule with every step."


def _in_full(rule: Rule) -> Iterator[str]:
    yield from (f"{rule.id}: {rule.title}", f"{rule.basis.title()}. {rule.basis.meaning}", "")
    yield from textwrap.wrap(rule.description, 90)
    for scenario in rule.scenarios:
        yield from ("", scenario.name)
        for step in scenario.steps:
            yield f"  {step.keyword} {step.text}"
            yield from _table(step.table)
        for table in scenario.examples:
            yield from ("", *_table(table))


def _table(table: Table) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield f"    | {' | '.join(map(str.ljust, row, widths))} |"
