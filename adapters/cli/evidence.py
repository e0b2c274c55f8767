"""The commands that write evidence. Each verifies the journal as it reads it."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.options import (
    Batch,
    Journal,
    Key,
    Keyword,
    Outcome,
    RecordId,
    RunId,
    Since,
    Until,
)
from adapters.cli.session import Session
from adapters.cli.verify import Logs, PublicKeys, Seals, anchors_of
from application.audit.export import Export, Format, Sample
from application.audit.filters import Filters
from application.audit.report.report import make_report
from application.errors import ArgumentError

Output = Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")]


def export(
    ctx: typer.Context,
    output: Output,
    kind: Annotated[
        Format | None, typer.Option("--format", help="By default, the file's extension.")
    ] = None,
    record: RecordId = None,
    batch: Batch = None,
    key: Key = None,
    run: RunId = None,
    since: Since = None,
    until: Until = None,
    keyword: Keyword = None,
    outcome: Outcome = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only N records and batches, at random.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed draws the same sample.")
    ] = None,
    seals: Seals = None,
    logs: Logs = None,
    public_keys: PublicKeys = None,
    journal: Journal = None,
) -> None:
    """Write verified events as evidence, with the last seal and a roll-forward."""
    session: Session = ctx.obj
    kind = kind or _format_of(output)
    filters = Filters(record, batch, key, run, since, until, keyword, outcome)
    drawn = Sample.asked(sample, seed)
    with session.services(journal) as services, services.journal.read_masked() as reader:
        _refuse_to_replace(output, services.journal.location(), session.config)
        anchors = anchors_of(session, services, seals, logs, public_keys)
        files, made = (
            services.audit.files(),
            Export(reader, filters, drawn, services.audit.clock(), anchors),
        )
        with (
            files.create(output) as file,
            session.terminal.progress("Exporting", reader.last_position()) as advance,
        ):
            files.write_export(made, kind, file, advance)
    _tell(session, output, made.summary_lines())
    made.roll_forward.require_balance()


def report(
    ctx: typer.Context,
    output: Output,
    since: Since = None,
    until: Until = None,
    seals: Seals = None,
    logs: Logs = None,
    public_keys: PublicKeys = None,
    journal: Journal = None,
) -> None:
    """Write a period's verified control report, as a workbook."""
    session: Session = ctx.obj
    if output.suffix.lower() != ".xlsx":
        raise ArgumentError(f"the report is a workbook, so --output must end in .xlsx: {output}")
    dates = Filters(since=since, until=until)
    with session.services(journal) as services, services.journal.read_masked() as reader:
        _refuse_to_replace(output, services.journal.location(), session.config)
        anchors = anchors_of(session, services, seals, logs, public_keys)
        files = services.audit.files()
        with (
            files.create(output) as file,
            session.terminal.progress("Reporting", reader.last_position()) as advance,
        ):
            made = make_report(reader, dates, services.audit.clock(), advance, anchors)
            files.write_report(made, file)
    _tell(session, output, made.summary)
    made.roll_forward.require_balance()


def _tell(session: Session, output: Path, summary: list[tuple[str, str]]) -> None:
    session.terminal.show(f"Wrote {output}", *(f"  {label}: {text}" for label, text in summary))


def _format_of(output: Path) -> Format:
    try:
        return Format(output.suffix.removeprefix(".").lower())
    except ValueError:
        raise ArgumentError(f"give --format as one of: {', '.join(Format)}.") from None


def _refuse_to_replace(output: Path, journal: Path | str, config: Path | None) -> None:
    precious = [config.resolve()] if config else []
    if isinstance(journal, Path):
        precious += [Path(f"{journal.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")]
    if output.resolve() in precious or _is_a_database(output):
        raise ArgumentError(f"--output {output} would replace a journal or the settings.")


def _is_a_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
