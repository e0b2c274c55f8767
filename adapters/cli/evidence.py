"""These commands give an auditor evidence: `verify`, `export` and `report`.

Each verifies the journal as it reads it, against any seals, logs and keys that the auditor brings.
"""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.output import require_safe_output
from adapters.cli.services import Services
from adapters.cli.session import Session
from application.audit.export import Export, Format, Sample
from application.audit.filters import Filters
from application.audit.report.report import make_report
from application.errors import ArgumentError, DifferenceError
from application.ports.system import Log
from application.verification import verify as verification
from application.verification.seal_lines import GivenSeal, seals_in_log, seals_in_pasted_text
from application.verification.seals import Anchors
from application.views.gaps import OpenGap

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

Output = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]


# Verifying


def _anchors_of(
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
    journal: options.Journal = None,
) -> None:
    """Check the seals and the index."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        anchors = _anchors_of(session, services, seals, logs, public_keys)
        is_behind = services.journal.trust().comparison()
        with (
            services.journal.store().read() as reader,
            session.terminal.progress("Verifying", reader.last_position()) as advance,
        ):
            result = verification.verify(reader, anchors, advance)
            if not result.findings and is_behind(reader):
                session.terminal.warning(str(OpenGap(None, None)))
    session.terminal.show(*result.report())
    if result.findings:
        raise DifferenceError(*result.findings)


def _seals_in_file(file: Path, log: Log) -> list[GivenSeal]:
    """A line that was cut off, as by a full disk, is reported and does not spoil the whole log."""
    try:
        seals = list(seals_in_log(_log_lines(file), str(file)))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArgumentError(f"the log {file} cannot be read: {cause}.") from None
    for seal in seals:
        if not seal.is_whole:
            log.warning(f"The seal in {seal.source}, is not whole: not checked.")
    if not any(seal.is_whole for seal in seals):
        raise ArgumentError(f'the log {file} has no "Seal:" line. Runs print it on stdout.')
    return seals


def _log_lines(file: Path) -> Iterator[str]:
    """Yields a log's lines without NULs, so that seals are found in PowerShell's UTF-16 too."""
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        for line in lines:
            yield line.replace(b"\0", b"").decode("latin-1")


# Writing files


def export(
    ctx: typer.Context,
    output: Output,
    kind: Annotated[
        Format | None, typer.Option("--format", help="By default, the file's extension.")
    ] = None,
    record: options.RecordId = None,
    batch: options.Batch = None,
    key: options.Key = None,
    run: options.RunId = None,
    since: options.Since = None,
    until: options.Until = None,
    keyword: options.Keyword = None,
    outcome: options.Outcome = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only N records and batches, at random.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed draws the same sample.")
    ] = None,
    seals: Seals = None,
    logs: Logs = None,
    public_keys: PublicKeys = None,
    journal: options.Journal = None,
) -> None:
    """Write verified events as evidence, with the last seal and a roll-forward."""
    session: Session = ctx.obj
    kind = kind or _format_of(output)
    filters = Filters(record, batch, key, run, since, until, keyword, outcome)
    drawn = Sample.asked(sample, seed)
    with session.services(journal) as services:
        require_safe_output(output, session, services, [*(logs or ()), *(public_keys or ())])
        anchors = _anchors_of(session, services, seals, logs, public_keys)
        files = services.audit.files()
        with services.journal.read_masked() as reader:
            made = Export(reader, filters, drawn, services.process.clock(), anchors)
            with (
                files.create(output) as file,
                session.terminal.progress("Exporting", reader.last_position()) as advance,
            ):
                files.write_export(made, kind, file, advance)
    _show_summary(session, output, made.summary_lines())
    made.roll_forward.require_balance()


def report(
    ctx: typer.Context,
    output: Output,
    since: options.Since = None,
    until: options.Until = None,
    seals: Seals = None,
    logs: Logs = None,
    public_keys: PublicKeys = None,
    journal: options.Journal = None,
) -> None:
    """Write a period's verified control report, as a workbook."""
    session: Session = ctx.obj
    if output.suffix.lower() != ".xlsx":
        raise ArgumentError(f"the report is a workbook, so --output must end in .xlsx: {output}")
    dates = Filters(since=since, until=until)
    with session.services(journal) as services:
        require_safe_output(output, session, services, [*(logs or ()), *(public_keys or ())])
        anchors = _anchors_of(session, services, seals, logs, public_keys)
        files = services.audit.files()
        with (
            services.journal.read_masked() as reader,
            files.create(output) as file,
            session.terminal.progress("Reporting", reader.last_position()) as advance,
        ):
            made = make_report(reader, dates, services.process.clock(), advance, anchors)
            files.write_report(made, file)
    _show_summary(session, output, made.summary)
    made.roll_forward.require_balance()


def _show_summary(session: Session, output: Path, summary: list[tuple[str, str]]) -> None:
    session.terminal.show(f"Wrote {output}", *(f"  {label}: {text}" for label, text in summary))


def _format_of(output: Path) -> Format:
    try:
        return Format(output.suffix.removeprefix(".").lower())
    except ValueError:
        raise ArgumentError(f"give --format as one of: {', '.join(Format)}.") from None
