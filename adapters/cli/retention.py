"""These commands send claims for retention, settle a batch in doubt, and keep legal holds."""

import csv
import io
import json
import re
from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.services import Services
from adapters.cli.session import Session
from application.errors import ArgumentError, SyncError
from application.retention.hold_list import FILE_REASON, LIST_HEADINGS, typed_numbers
from application.views.holds import CurrentHolds
from application.wording import counted, spreadsheet_text, utc
from domain.claim_numbers import ClaimNumbers
from domain.journal.run import Job
from domain.retention.holds import Placed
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
    dry_run: options.DryRun = False,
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
        part, journal = services.retention, services.journal
        request = RetentionRequest(part.today(), given_date, approve, catch_up, keep_going)
        if dry_run:
            preview = part.dry_run()
            with journal.trust().dry_run(Job.RETENTION):
                preview(request)
        else:
            job = journal.runs().prepare(Job.RETENTION, part.run, part.is_configured)
            job(request)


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


def resolve(
    ctx: typer.Context,
    batch: Annotated[str, typer.Argument(metavar="BATCH", help="The batch, as status names it.")],
    reason: options.Reason,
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


# Legal holds


class HoldAction(StrEnum):
    """These are the things that `legal-hold` can be asked to do."""

    ADD = "add"
    REMOVE = "remove"
    ACKNOWLEDGE = "acknowledge"
    LIST = "list"


_OF_A_CHANGE = ("claim", "--file", "--reason")
_ARGUMENTS = {
    HoldAction.ADD: _OF_A_CHANGE,
    HoldAction.REMOVE: (*_OF_A_CHANGE, "--matter", "--all"),
    HoldAction.ACKNOWLEDGE: _OF_A_CHANGE,
    HoldAction.LIST: ("--journal", "--json", "--csv"),
}


def legal_hold(
    ctx: typer.Context,
    action: Annotated[HoldAction, typer.Argument(help="What to do.")],
    claims: Annotated[
        list[str] | None, typer.Argument(metavar="CLAIM", help="Claim numbers.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="FILE", help="A list of claims: text, CSV or .xlsx."),
    ] = None,
    reason: options.OptionalReason = None,
    matter: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="remove: only the hold that was placed for this reason."),
    ] = None,
    all_: Annotated[bool, typer.Option("--all", help="remove: all of a claim's holds.")] = False,
    journal: options.Journal = None,
    as_json: options.AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="list: a file that add takes.")] = False,
) -> None:
    """Keep claims out of retention, let them go again, acknowledge a late hold, or list them."""
    session: Session = ctx.obj
    given = {
        "claim": claims,
        "--file": files,
        "--reason": reason,
        "--matter": matter is not None,
        "--all": all_,
        "--journal": journal,
        "--json": as_json,
        "--csv": as_csv,
    }
    _require_fitting(action, [name for name, value in given.items() if value])
    if action is HoldAction.LIST:
        _list(session, journal, as_json=as_json, as_csv=as_csv)
        return

    if reason is None:
        raise ArgumentError(f"legal-hold {action} needs --reason, which goes into the journal.")
    if matter is not None and not (matter := matter.strip()):
        raise ArgumentError("--matter takes the reason that the hold was placed with.")
    numbers = typed_numbers(claims or ())
    with session.services() as services:
        for listed in map(services.retention.hold_list, files or ()):
            numbers += listed.to_hold if action is HoldAction.ADD else listed.numbers
            for warning in listed.warnings:
                session.terminal.warning(warning)
        if not numbers:
            raise ArgumentError(f"legal-hold {action} needs claim numbers, or --file.")
        change = services.retention.legal_holds()
        if action is HoldAction.REMOVE:
            change.remove(numbers, reason, matter, all_=all_)
        else:
            (change.add if action is HoldAction.ADD else change.acknowledge)(numbers, reason)


def _require_fitting(action: HoldAction, given: list[str]) -> None:
    if misplaced := [name for name in given if name not in _ARGUMENTS[action]]:
        raise ArgumentError(f"legal-hold {action} takes no {' or '.join(misplaced)}.")
    for one, other in (("--matter", "--all"), ("--json", "--csv")):
        if one in given and other in given:
            raise ArgumentError(f"give {one} or {other}, not both.")


def _list(session: Session, journal: str | None, *, as_json: bool, as_csv: bool) -> None:
    with session.services(journal) as services:
        with services.journal.store().read() as reader:
            holds = CurrentHolds(reader)().in_force()
        in_file, why_unknown = (None, None) if journal or as_csv else _in_the_hold_file(services)
    placements = [placed for hold in holds for placed in hold.placements]

    def has_left_the_file(placed: Placed) -> bool | None:
        is_known = in_file is not None and placed.reason == FILE_REASON
        return placed.number not in (in_file or ()) if is_known else None

    show = session.terminal.show
    if as_csv:
        rows = ((p.number, utc(p.timestamp), p.account, p.reason) for p in placements)
        show(*map(_csv_line, (LIST_HEADINGS, *rows)))
    elif as_json:
        show(*(_json_line(placed, has_left_the_file(placed)) for placed in placements))
    else:
        width = max((len(hold.number) for hold in holds), default=0)
        show(*(_text_line(placed, width, has_left_the_file(placed)) for placed in placements))
        show(f"{counted(len(holds), 'claim')} under a legal hold.")
        if why_unknown:
            session.terminal.warning(
                f"Claims that left the hold file are not marked: {why_unknown}"
            )


def _in_the_hold_file(services: Services) -> tuple[ClaimNumbers | None, str | None]:
    """Returns the hold file's claims, or else why it cannot be read, which stops no listing."""
    try:
        hold_file = services.retention.hold_file()
        return (ClaimNumbers(hold_file.read().to_hold) if hold_file else None), None
    except SyncError as error:
        return None, error.messages[0]


def _text_line(placed: Placed, width: int, has_left_the_file: bool | None) -> str:
    mark = " (no longer in the file)" if has_left_the_file else ""
    why = f"{placed.account}: {placed.reason}{mark}"
    return f"{placed.number:<{width}}  {utc(placed.timestamp)}  {why}"


def _json_line(placed: Placed, has_left_the_file: bool | None) -> str:
    return json.dumps(
        {
            "claim": placed.number,
            "since": placed.timestamp.isoformat(),
            "account": placed.account,
            "reason": placed.reason,
            "has_left_the_file": has_left_the_file,
        }
    )


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(spreadsheet_text, cells))
    return line.getvalue()
