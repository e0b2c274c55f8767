"""The commands for mending things at night."""

from typing import Annotated

import typer

from adapters.cli.options import Reason
from adapters.cli.session import Session
from application.errors import ArgumentError, SyncError
from application.wording import counted
from domain.journal.run import Job


def check(ctx: typer.Context) -> None:
    """Test the settings, the journal, OnBase and Imaging. Changes nothing."""
    session: Session = ctx.obj
    failed = []
    with session.services() as services:
        for finding in services.operations.check()(services.retention.today()):
            session.terminal.info(f"{finding.grade:<5}{finding.name + ':':<21}{finding.detail}")
            if not finding.is_ok:
                failed.append(finding.name)
    if failed:
        raise SyncError(f"{counted(len(failed), 'check')} failed: {', '.join(failed)}.")


def dismiss(
    ctx: typer.Context,
    record_ids: Annotated[list[int], typer.Argument(metavar="ID...", help="As status names them.")],
    reason: Reason,
) -> None:
    """Give up records that failed, or that Imaging withdrew unsent."""
    session: Session = ctx.obj
    with session.services() as services:
        services.operations.dismiss()(record_ids, reason)


def resolve(
    ctx: typer.Context,
    batch: Annotated[str, typer.Argument(metavar="BATCH", help="The batch, as status names it.")],
    reason: Reason,
    archived: Annotated[
        int | None, typer.Option(min=1, metavar="DOCUMENT_ID", help="OnBase has its placeholder.")
    ] = None,
    not_archived: Annotated[bool, typer.Option("--not-archived", help="OnBase has none.")] = False,
) -> None:
    """Settle a retention batch in doubt, after looking in OnBase."""
    if (archived is not None) == not_archived:
        raise ArgumentError("give either --archived DOCUMENT_ID or --not-archived.")
    session: Session = ctx.obj
    with session.services() as services:
        services.operations.resolve()(batch.strip(), archived, reason)


def reindex(ctx: typer.Context) -> None:
    """Rebuild the journal's index from its events, which stay as they are."""
    session: Session = ctx.obj
    with session.services() as services:
        store = services.journal.store()
        if store.is_outdated():  # which fails if there is no journal, where writing would make one
            services.journal.upgrade()()
        with store.lock(Job.KEYWORDS), store.lock(Job.RETENTION), store.write() as journal:
            session.terminal.info(f"Indexed {counted(journal.reindex(), 'event')}.")
