"""`legal-hold`: the claims that retention must leave alone."""

import csv
import io
import json
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import AsJson, Journal, OptionalReason
from adapters.cli.services import Services
from adapters.cli.session import Session
from application.errors import ArgumentError, SyncError
from application.retention.hold_list import FILE_REASON, LIST_HEADINGS, typed_numbers
from application.views.holds import CurrentHolds
from application.wording import counted, spreadsheet_text, utc
from domain.claim_numbers import ClaimNumbers
from domain.retention.holds import Placed


class Action(StrEnum):
    """What `legal-hold` is asked to do."""

    ADD = "add"
    REMOVE = "remove"
    ACKNOWLEDGE = "acknowledge"
    LIST = "list"


_OF_A_CHANGE = ("claim", "--file", "--reason")
_ARGUMENTS = {
    Action.ADD: _OF_A_CHANGE,
    Action.REMOVE: (*_OF_A_CHANGE, "--matter", "--all"),
    Action.ACKNOWLEDGE: _OF_A_CHANGE,
    Action.LIST: ("--journal", "--json", "--csv"),
}


def legal_hold(
    ctx: typer.Context,
    action: Annotated[Action, typer.Argument(help="What to do.")],
    claims: Annotated[
        list[str] | None, typer.Argument(metavar="CLAIM", help="Claim numbers.")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--file", metavar="FILE", help="A list of claims: text, CSV or .xlsx."),
    ] = None,
    reason: OptionalReason = None,
    matter: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="remove: only the hold that was placed for this reason."),
    ] = None,
    all_: Annotated[bool, typer.Option("--all", help="remove: all of a claim's holds.")] = False,
    journal: Journal = None,
    as_json: AsJson = False,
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
    if action is Action.LIST:
        _list(session, journal, as_json=as_json, as_csv=as_csv)
        return

    if reason is None:
        raise ArgumentError(f"legal-hold {action} needs --reason, which goes into the journal.")
    if matter is not None and not (matter := matter.strip()):
        raise ArgumentError("--matter takes the reason that the hold was placed with.")
    numbers = typed_numbers(claims or ())
    with session.services() as services:
        for listed in map(services.retention.hold_list, files or ()):
            numbers += listed.numbers
            for warning in listed.warnings:
                session.terminal.warning(warning)
        if not numbers:
            raise ArgumentError(f"legal-hold {action} needs claim numbers, or --file.")
        change = services.retention.legal_holds()
        if action is Action.REMOVE:
            change.remove(numbers, reason, matter, all_=all_)
        else:
            (change.add if action is Action.ADD else change.acknowledge)(numbers, reason)


def _require_fitting(action: Action, given: list[str]) -> None:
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
    """The file's claims, or why they cannot be read. The holds are listed all the same."""
    try:
        hold_file = services.retention.hold_file()
        return (ClaimNumbers(hold_file.read().numbers) if hold_file else None), None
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
