"""The commands that read OnBase back, and give up what it cannot confirm."""

from typing import Annotated

import typer

from adapters.cli.options import Reason
from adapters.cli.session import Session


def confirm(
    ctx: typer.Context,
    repair: Annotated[
        bool, typer.Option("--repair", help="Send lost calls again. The next confirm reads them.")
    ] = False,
) -> None:
    """Read OnBase back, to see that it applied the calls that it accepted."""
    session: Session = ctx.obj
    with session.signals.listening(), session.services() as services:
        services.readback.confirm()(repair=repair)


def waive(
    ctx: typer.Context,
    record_ids: Annotated[
        list[int], typer.Argument(metavar="ID...", help="Records with a call left open.")
    ],
    reason: Reason,
) -> None:
    """Give up a call that read-back has left open. It is no longer read or repaired."""
    session: Session = ctx.obj
    with session.services() as services:
        services.readback.waive()(record_ids, reason)
