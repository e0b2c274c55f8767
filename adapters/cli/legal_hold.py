"""`legal-hold`: the claims that retention must leave alone."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import AsJson, Journal, OptionalReason
from adapters.cli.session import Session
from application.errors import ArgumentError
from application.retention.hold_list import typed_numbers
from application.views.holds import CurrentHolds
from application.wording import counted, utc


class Action(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    LIST = "list"


def legal_hold(
    ctx: typer.Context,
    action: Annotated[Action, typer.Argument(help="What to do.")],
    claims: Annotated[
        list[str] | None, typer.Argument(metavar="CLAIM", help="Claim numbers.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="FILE", help="A list of claims: text, CSV or .xlsx."),
    ] = None,
    reason: OptionalReason = None,
    journal: Journal = None,
    as_json: AsJson = False,
) -> None:
    """Keep claims out of retention, let them go again, or list them."""
    session: Session = ctx.obj
    if action is Action.LIST:
        if claims or files or reason:
            raise ArgumentError("legal-hold list takes no claim, --file or --reason.")
        _list(session, journal, as_json=as_json)
        return

    if journal or as_json:
        raise ArgumentError("only legal-hold list takes --journal and --json.")
    if reason is None:
        raise ArgumentError(f"legal-hold {action} needs --reason, which goes into the journal.")
    numbers = typed_numbers(claims or ())
    with session.services() as services:
        for listed in map(services.retention.hold_list, files or ()):
            numbers += listed.numbers
            for warning in listed.warnings:
                session.terminal.warning(warning)
        if not numbers:
            raise ArgumentError(f"legal-hold {action} needs claim numbers, or --file.")
        change = services.retention.legal_holds()
        (change.add if action is Action.ADD else change.remove)(numbers, reason)


def _list(session: Session, journal: str | None, *, as_json: bool) -> None:
    with session.services(journal) as services, services.journal.store().read() as reader:
        holds = CurrentHolds(reader)().in_force()
    show, width = session.terminal.show, max((len(hold.number) for hold in holds), default=0)
    for placed in (placed for hold in holds for placed in hold.placements):
        if as_json:
            since = placed.timestamp.isoformat()
            why = {"account": placed.account, "reason": placed.reason}
            show(json.dumps({"claim": placed.number, "since": since, **why}))
        else:
            show(
                f"{placed.number:<{width}}  {utc(placed.timestamp)}  "
                f"{placed.account}: {placed.reason}"
            )
    if not as_json:
        show(f"{counted(len(holds), 'claim')} under a legal hold.")
