"""This module defines the options that several commands take."""

import re
from typing import Annotated

import typer

from application.audit.filters import OUTCOMES
from application.errors import ArgumentError
from domain.keys import KeyType, names_of
from domain.text import is_blank

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


def seconds_in(option: str, text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) ?([smhd]?)", text.strip().lower())
    if match is None or not float(match[1]):
        raise ArgumentError(f'{option} takes a time such as 60s, 5m or 1h, not "{text}".')
    return float(match[1]) * _SECONDS[match[2]]


def _not_blank(reason: str | None) -> str | None:
    if reason is None:
        return None
    if is_blank(reason.replace(".", "")):
        raise ArgumentError("--reason must say why, in words that an auditor will read.")
    return reason.strip()


Journal = Annotated[
    str | None,
    typer.Option(metavar="PATH", help="A journal file or postgresql:// URL, in place of settings."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what a run would do; write nothing.")]
_REASON = typer.Option(metavar="TEXT", callback=_not_blank, help="Why; it goes into the journal.")
Reason = Annotated[str, _REASON]
OptionalReason = Annotated[str | None, _REASON]

RecordId = Annotated[int | None, typer.Option(metavar="ID", help="One Imaging record.")]
Batch = Annotated[str | None, typer.Option(metavar="NAME", help="One retention batch.")]
Key = Annotated[str | None, typer.Option(metavar="NUMBER", help=f"A {names_of(KeyType)}.")]
RunId = Annotated[str | None, typer.Option(metavar="ID", help="One run.")]
Since = Annotated[str | None, typer.Option(metavar="TIME", help="From this UTC date or time.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="Through this UTC date or time.")]
Keyword = Annotated[str | None, typer.Option(metavar="NAME", help="One keyword's changes.")]
Outcome = Annotated[
    str | None, typer.Option(metavar="NAME", help=f"Only such events: {', '.join(OUTCOMES)}.")
]
