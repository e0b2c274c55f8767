"""The `verify` command, and the options with which an auditor brings seals, logs and keys."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import Journal
from adapters.cli.services import Services
from adapters.cli.session import Session
from application.errors import ArgumentError, DifferenceError
from application.ports.system import Log
from application.verification import verify as verification
from application.verification.seal_lines import GivenSeal, seals_in_log, seals_in_pasted_text
from application.verification.seals import Anchors

Seals = Annotated[
    list[str] | None,
    typer.Option("--seal", metavar="HASH", help="A seal that must be there. Repeatable."),
]
Logs = Annotated[
    list[Path] | None,
    typer.Option("--log", metavar="FILE", help="A log, all of whose seals must be. Repeatable."),
]
PublicKeys = Annotated[
    list[Path] | None,
    typer.Option("--public-key", metavar="FILE", help="The key that signs the seals, in PEM."),
]


def anchors_of(
    session: Session, services: Services, seals: Seals, logs: Logs, public_keys: PublicKeys
) -> Anchors:
    """Reads what the three options name, and says how many seals that was."""
    given = [seal for text in seals or () for seal in seals_in_pasted_text(text)]
    given += [seal for log in logs or () for seal in _seals_in_file(log, session.terminal)]
    is_signed = services.audit.signature_check(public_keys) if public_keys else None
    anchors = Anchors.of(given, is_signed)
    if given:
        session.terminal.show(anchors.summary)
    return anchors


def verify(
    ctx: typer.Context,
    seals: Seals = None,
    logs: Logs = None,
    public_keys: PublicKeys = None,
    journal: Journal = None,
) -> None:
    """Check the seals and the index."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        anchors = anchors_of(session, services, seals, logs, public_keys)
        with (
            services.journal.store().read() as reader,
            session.terminal.progress("Verifying", reader.last_position()) as advance,
        ):
            result = verification.verify(reader, anchors, advance)
    session.terminal.show(*result.report())
    if result.findings:
        raise DifferenceError(*result.findings)


def _seals_in_file(file: Path, log: Log) -> list[GivenSeal]:
    """A line that was cut off, as by a full disk, is reported and does not spoil the whole log."""
    try:
        seals = list(seals_in_log(_lines(file), str(file)))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArgumentError(f"the log {file} cannot be read: {cause}.") from None
    for seal in seals:
        if not seal.is_whole:
            log.warning(f"The seal in {seal.source}, is not whole: not checked.")
    if not any(seal.is_whole for seal in seals):
        raise ArgumentError(f'the log {file} has no "Seal:" line. Runs print it on stdout.')
    return seals


def _lines(file: Path) -> Iterator[str]:
    """Only ASCII matters. Without its NULs, PowerShell's UTF-16 reads like any other log."""
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        for line in lines:
            yield line.replace(b"\0", b"").decode("latin-1")
