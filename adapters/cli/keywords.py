"""These commands send keyword changes to OnBase, and read OnBase back to check them."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.output import require_safe_output
from adapters.cli.session import Session
from application.errors import ArgumentError, SettingsError
from domain.journal.run import Job


def keywords(
    ctx: typer.Context,
    dry_run: options.DryRun = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take only the N oldest records.")
    ] = None,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="After a failure, do all that does not conflict.")
    ] = False,
    every: Annotated[
        str | None, typer.Option(metavar="60s", help="Keep running, this often (s, m or h).")
    ] = None,
) -> None:
    """Send Imaging's queued keyword changes to OnBase."""
    session: Session = ctx.obj
    interval_s = None if every is None else options.seconds_in("--every", every)

    def run() -> None:
        with session.services() as services:
            part, journal = services.keywords, services.journal
            if dry_run:
                preview = part.dry_run()
                with journal.trust().dry_run(Job.KEYWORDS):
                    preview(limit=limit, keep_going=keep_going)
            else:
                job = journal.runs().prepare(Job.KEYWORDS, part.run, part.is_configured)
                job(limit=limit, keep_going=keep_going)

    with session.signals.listening():
        if interval_s is None:
            run()
        else:
            _repeat(session, run, interval_s)


def resend(
    ctx: typer.Context,
    reason: options.Reason,
    record: Annotated[
        list[int] | None, typer.Option(metavar="ID...", help="These finished records.")
    ] = None,
    further_records: Annotated[list[int] | None, typer.Argument(hidden=True, metavar="")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="The records of this run.")] = None,
    dry_run: options.DryRun = False,
) -> None:
    """Decide stored records again under today's settings, and send them. Marks nothing."""
    if bool(record) == bool(run) or (further_records and not record):
        raise ArgumentError("give either --record ID... or --run ID.")
    session: Session = ctx.obj
    records, of_run = [*(record or ()), *(further_records or ())], run and run.strip()
    with session.signals.listening(), session.services() as services:
        job = services.keywords.resend()
        if dry_run:
            with services.journal.trust().dry_run(Job.KEYWORDS):
                job.preview(records, of_run, reason)
        else:
            job(records, of_run, reason)


def _repeat(session: Session, run: Callable[[], None], interval_s: float) -> None:
    """Runs the job until a stop is requested. Each run takes the lock anew.

    A failed run is reported and the loop goes on, unless the very first run finds wrong settings.
    """
    is_first = True
    while not session.signals.requested:
        started = time.monotonic()
        try:
            run()
        except Exception as error:
            if is_first and isinstance(error, SettingsError):
                raise
            session.report(error)
        is_first = False
        session.signals.sleep(started + interval_s - time.monotonic())
    session.terminal.info("Stopped.")


def dismiss(
    ctx: typer.Context,
    record_ids: Annotated[list[int], typer.Argument(metavar="ID...", help="As status names them.")],
    reason: options.Reason,
) -> None:
    """Give up records that failed, or that Imaging withdrew unsent."""
    session: Session = ctx.obj
    with session.services() as services:
        services.operations.dismiss()(record_ids, reason)


# Reading OnBase back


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
    reason: options.Reason,
) -> None:
    """Give up a call that read-back has left open. It is no longer read or repaired."""
    session: Session = ctx.obj
    with session.services() as services:
        services.operations.waive()(record_ids, reason)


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
        if output:
            require_safe_output(output, session, services, [file])
        services.readback.reconcile()(file, output)
