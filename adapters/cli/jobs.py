"""The two scheduled commands."""

import re
import time
from collections.abc import Callable
from datetime import date, datetime
from typing import Annotated

import typer

from adapters.cli.options import DryRun
from adapters.cli.session import Session
from application.errors import ArgumentError, SettingsError

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_EARLIEST_YEAR = 1900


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
    interval_s = None if every is None else _seconds(every)

    def run() -> None:
        with session.services() as services:
            job = services.keywords.dry_run() if dry_run else services.keywords.run()
            job(limit=limit, keep_going=keep_going)

    with session.signals.listening():
        if interval_s is None:
            run()
        else:
            _repeat(session, run, interval_s)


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


def _seconds(text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([smh]?)", text.strip().lower())
    if match is None or not float(match[1]):
        raise ArgumentError(f'--every takes a time such as 60s, 5m or 1h, not "{text}".')
    return float(match[1]) * _SECONDS[match[2]]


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
