"""The commands that only read the journal."""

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
from application.audit import verify as verification
from application.audit.export import Export, Format, Sample
from application.audit.filters import Filters
from application.audit.replay import Replay
from application.errors import ArgumentError, DifferenceError, SyncError
from application.wording import counted


def replay(
    ctx: typer.Context,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Decide as if this setting had applied."),
    ] = None,
    journal: Journal = None,
) -> None:
    """Decide every stored decision again, and list the differences."""
    session: Session = ctx.obj
    terminal, subjects = session.terminal, set()
    with session.services(journal) as services:
        changes = services.audit.what_if(assignments or [])
        with services.journal.store().read() as reader:
            again, last = Replay(reader, changes), reader.last_position()
            with terminal.progress("Replaying", last) as advance:
                for difference in again.differences(last, advance):
                    subjects.add(difference.subject)
                    terminal.show(
                        f"{difference.subject}, event {difference.position}:",
                        f"  stored:   {difference.stored}",
                        f"  replayed: {difference.replayed}",
                    )
    decisions, events = again.counts["decisions"], again.counts["events"]
    terminal.show(f"Replayed {counted(decisions, 'decision')} in {counted(events, 'event')}.")
    if subjects:
        differing = counted(len(subjects), "history", "histories")
        settings = " with those settings" if changes else ""
        raise DifferenceError(f"the replay{settings} differs from {differing}.")
    terminal.show("No differences.")


def verify(
    ctx: typer.Context,
    seal: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A seal from a run's log, which must be there."),
    ] = None,
    journal: Journal = None,
) -> None:
    """Check the seals and the index."""
    session: Session = ctx.obj
    expected = None if seal is None else verification.parse_seal(seal)
    with (
        session.services(journal) as services,
        services.journal.store().read() as reader,
        session.terminal.progress("Verifying", reader.last_position()) as advance,
    ):
        result = verification.verify(reader, expected, advance)
    session.terminal.show(*result.report())
    if result.findings:
        raise DifferenceError(*result.findings)


def export(
    ctx: typer.Context,
    output: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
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
    journal: Journal = None,
) -> None:
    """Write events as evidence, with the last seal and a reconciliation."""
    session: Session = ctx.obj
    kind = kind or _format_of(output)
    filters, drawn = (
        Filters(record, batch, key, run, since, until, keyword, outcome),
        Sample.asked(sample, seed),
    )
    with session.services(journal) as services, services.journal.store().read() as reader:
        _refuse_to_replace(output, services.journal.location(), session.config)
        evidence = Export(reader, filters, drawn)
        with session.terminal.progress("Exporting", evidence.total) as advance:
            services.audit.write_evidence(evidence, kind, output, advance)
        summary = [f"  {label}: {value}" for label, value in evidence.summary_lines()]
    session.terminal.show(f"Wrote {output}", *summary)
    if not evidence.balances:
        raise SyncError("the export does not reconcile. Run onbase-sync verify.")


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
