"""`retention`, and the date that it is for."""

import re
from datetime import date, datetime
from typing import Annotated

import typer

from adapters.cli.options import DryRun
from adapters.cli.session import Session
from application.errors import ArgumentError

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
) -> None:
    """Send closed claims to OnBase for retention deletion."""
    session: Session = ctx.obj
    when = _date(year, month, day, iso_date) or today()
    if when > today() and not dry_run:  # DEP-007
        raise ArgumentError(
            f"{when} is in the future, so it would delete early. Only --dry-run may."
        )
    with session.signals.listening(), session.services() as services:
        job = services.retention.dry_run() if dry_run else services.retention.run()
        job(when)


def today() -> date:
    """On this computer's clock, in its own time zone."""
    return datetime.now().astimezone().date()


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
