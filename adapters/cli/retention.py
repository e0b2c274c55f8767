"""`retention`, and the date that it is for."""

import re
from contextlib import nullcontext
from datetime import date
from typing import Annotated

import typer

from adapters.cli.options import DryRun
from adapters.cli.session import Session
from application.errors import ArgumentError
from domain.journal.run import Job
from domain.retention.selection import RetentionRequest

_EARLIEST_YEAR = 1900


def retention(
    ctx: typer.Context,
    month: Annotated[int | None, typer.Option(metavar="M", help="With --day and --year.")] = None,
    day: Annotated[int | None, typer.Option(metavar="D", help="With --month and --year.")] = None,
    year: Annotated[int | None, typer.Option(metavar="Y", help="With --month and --day.")] = None,
    iso_date: Annotated[
        str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="The date; today by default.")
    ] = None,
    dry_run: DryRun = False,
    approve: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Let this run archive up to N claims.")
    ] = None,
    catch_up: Annotated[
        bool, typer.Option("--catch-up", help="Run the missed dates, oldest first, then today.")
    ] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Set unsafe claims aside, and archive the rest.")
    ] = False,
) -> None:
    """Send closed claims to OnBase for retention deletion."""
    session: Session = ctx.obj
    given_date = _date(year, month, day, iso_date)
    if given_date and catch_up:
        raise ArgumentError("--catch-up runs every missed date and today, so it takes no date.")
    with session.signals.listening(), session.services() as services:
        job = (
            services.retention.dry_run()
            if dry_run
            else services.journal.runs().prepare(
                Job.RETENTION, services.retention.run, services.retention.is_configured
            )
        )
        with services.journal.trust().dry_run(Job.RETENTION) if dry_run else nullcontext():
            job(
                RetentionRequest(
                    services.retention.today(), given_date, approve, catch_up, keep_going
                )
            )


def _date(year: int | None, month: int | None, day: int | None, iso: str | None) -> date | None:
    if iso is not None:
        match = re.fullmatch(r"([0-9]{4})-([0-9]{1,2})-([0-9]{1,2})", iso.strip())
        if (year, month, day) != (None, None, None):
            raise ArgumentError("give --date, or --month, --day and --year, not both.")
        if match is None:
            raise ArgumentError(f'--date takes YYYY-MM-DD, not "{iso}".')
        year, month, day = map(int, match.groups())
    if (year, month, day) == (None, None, None):
        return None
    if year is None or month is None or day is None:
        raise ArgumentError("give all three of --month, --day and --year, or none of them.")
    try:
        if year < _EARLIEST_YEAR:
            raise ValueError(f"the year must be written in full, and be {_EARLIEST_YEAR} or later")
        return date(year, month, day)
    except (ValueError, OverflowError) as error:
        raise ArgumentError(f"month {month}, day {day}, year {year} is no date: {error}.") from None
