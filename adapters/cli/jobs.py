"""`keywords`, once or again and again, and `resend`."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated

import typer

from adapters.cli.options import DryRun, Reason, seconds_in
from adapters.cli.session import Session
from application.errors import ArgumentError, SettingsError
from domain.journal.run import Job


def keywords(
    ctx: typer.Context,
    dry_run: DryRun = False,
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
    interval_s = None if every is None else seconds_in("--every", every)

    def run() -> None:
        with session.services() as services:
            job = (
                services.keywords.dry_run()
                if dry_run
                else services.journal.runs().prepare(
                    Job.KEYWORDS, services.keywords.run, services.keywords.is_configured
                )
            )
            with services.journal.trust().dry_run(Job.KEYWORDS) if dry_run else nullcontext():
                job(limit=limit, keep_going=keep_going)

    with session.signals.listening():
        if interval_s is None:
            run()
        else:
            _repeat(session, run, interval_s)


def resend(
    ctx: typer.Context,
    reason: Reason,
    record: Annotated[
        list[int] | None, typer.Option(metavar="ID...", help="These finished records.")
    ] = None,
    further_records: Annotated[list[int] | None, typer.Argument(hidden=True, metavar="")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID", help="The records of this run.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Decide stored records again under today's settings, and send them. Marks nothing."""
    if bool(record) == bool(run) or (further_records and not record):
        raise ArgumentError("give either --record ID... or --run ID.")
    session: Session = ctx.obj
    records, of_run = [*(record or ()), *(further_records or ())], run and run.strip()
    with session.signals.listening(), session.services() as services:
        job = services.keywords.resend()
        with services.journal.trust().dry_run(Job.KEYWORDS) if dry_run else nullcontext():
            (job.preview if dry_run else job)(records, of_run, reason)


def _repeat(session: Session, run: Callable[[], None], interval_s: float) -> None:
    """Outlives any failure but wrong settings at the start. Each run takes the lock anew."""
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
