"""The commands that look after the journal itself."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import Journal, Reason
from adapters.cli.session import Session
from application.operations.backup import back_up


def adopt(ctx: typer.Context, reason: Reason) -> None:
    """Vouch that this journal is the right one for the systems in the settings."""
    session: Session = ctx.obj
    with session.services() as services:
        services.journal.adopt()(reason)


def backup(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy: a new file.")],
    journal: Journal = None,
) -> None:
    """Make a verified copy of a SQLite journal. The jobs may go on running."""
    session: Session = ctx.obj
    with session.signals.listening(), session.services(journal) as services:
        back_up(services.journal.store(), file, session.terminal, session.signals)
