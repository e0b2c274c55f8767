"""These commands look after the journal itself."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.output import require_safe_output
from adapters.cli.session import Session
from application.errors import ArgumentError
from application.operations.backup import back_up
from application.wording import counted
from domain.journal.run import Job


def adopt(ctx: typer.Context, reason: options.Reason) -> None:
    """Vouch that this journal is the right one for the systems in the settings."""
    session: Session = ctx.obj
    with session.services() as services:
        services.operations.adopt()(reason)


def backup(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy: a new file.")],
    journal: options.Journal = None,
) -> None:
    """Make a verified copy of a SQLite journal. The jobs may go on running."""
    session: Session = ctx.obj
    with session.signals.listening(), session.services(journal) as services:
        if not file.exists():  # a backup refuses every file that exists, and says so itself
            require_safe_output(file, session, services)
        back_up(services.journal.store(), file, session.terminal, session.signals)


def purge(
    ctx: typer.Context,
    before: Annotated[
        str, typer.Option(metavar="YYYY-MM-DD", help="A UTC date, at least a year back.")
    ],
    reason: options.Reason,
    dry_run: options.DryRun = False,
) -> None:
    """Remove the histories that ended before a date. This cannot be undone."""
    session: Session = ctx.obj
    try:
        day = date.fromisoformat(before.strip())
    except ValueError:
        raise ArgumentError(f'--before takes a date as YYYY-MM-DD, not "{before}".') from None
    with session.services() as services:
        if dry_run:
            services.operations.purge().dry_run(day)
        else:
            services.operations.purge()(day, reason)


def reindex(ctx: typer.Context) -> None:
    """Rebuild the journal's index from its events, which stay as they are."""
    session: Session = ctx.obj
    with session.services() as services:
        store = services.journal.store()
        if store.is_outdated():  # this fails if there is no journal; writing would create one
            services.journal.upgrade()()
        with store.lock(Job.KEYWORDS), store.lock(Job.RETENTION), store.write() as journal:
            session.terminal.info(f"Indexed {counted(journal.reindex(), 'event')}.")
