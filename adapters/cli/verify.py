"""`verify`, and what an auditor brings to it."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import Journal
from adapters.cli.seal_logs import seals_in
from adapters.cli.services import Services
from adapters.cli.session import Session
from application.audit import verify as verification
from application.audit.seals import Anchors
from application.errors import DifferenceError
from application.seal_lines import parse_seals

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
    given = {seal: "" for text in seals or () for seal in parse_seals(text)}
    for log in logs or ():
        given |= seals_in(log, session.terminal)
    return Anchors(given, services.audit.signature_check(public_keys) if public_keys else None)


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
