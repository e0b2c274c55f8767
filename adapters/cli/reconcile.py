"""`reconcile`: compares a list of wanted values with the documents in OnBase."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.session import Session


def reconcile(
    ctx: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A CSV or .xlsx list of the wanted values.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the rows that are not right, as CSV or .xlsx."),
    ] = None,
) -> None:
    """Compare a list of wanted keyword values with OnBase. It changes nothing."""
    session: Session = ctx.obj
    with session.signals.listening(), session.services() as services:
        services.readback.reconcile()(file, output)
