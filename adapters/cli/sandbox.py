"""The `sandbox` command serves the stand-ins until Ctrl-C."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.session import Session
from adapters.cli.terminal import shell_quoted
from application.remedies import KEYWORDS_COMMAND, retention_command


def _count(help_: str) -> object:
    return typer.Option(min=0, max=1_000_000, metavar="N", help=help_)


def _milliseconds(help_: str) -> object:
    return typer.Option(min=0, max=3_600_000, metavar="MS", help=help_)


def sandbox(
    ctx: typer.Context,
    folder: Annotated[
        Path, typer.Option("--dir", help="Where the settings file and the journal go.")
    ] = Path("onbase-sync-sandbox"),
    records: Annotated[int, _count("Keyword records to make up.")] = 50,
    claims: Annotated[int, _count("Claims due for retention.")] = 250,
    seed: Annotated[int, typer.Option(help="The same seed makes the same backlog.")] = 1,
    backlog: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve this JSON backlog instead.")
    ] = None,
    onbase_ms: Annotated[float, _milliseconds("How long OnBase takes to answer.")] = 0,
    imaging_ms: Annotated[float, _milliseconds("How long Imaging takes to answer.")] = 0,
    min_gap_ms: Annotated[float, _milliseconds("OnBase loses calls that come faster.")] = 0,
    fault_on: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="OnBase refuses calls for this key.")
    ] = None,
    drop_reply_on: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="OnBase acts, but does not reply, once.")
    ] = None,
    lose_on: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="OnBase accepts, and loses it, once.")
    ] = None,
    lose_every: Annotated[int, _count("OnBase accepts, and loses, each Nth keyword call.")] = 0,
    apply_ms: Annotated[float, _milliseconds("OnBase applies a call this much later.")] = 0,
    add_beside: Annotated[
        bool, typer.Option("--add-beside", help="OnBase adds a value beside the old one.")
    ] = False,
    hide: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Queries find no document of this key.")
    ] = None,
    refuse_query_on: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Queries for this key are refused.")
    ] = None,
    most_results: Annotated[int | None, _count("Queries list no more documents than this.")] = None,
    exact_dates: Annotated[
        bool, typer.Option("--exact-dates", help="Imaging lists a claim only on its due date.")
    ] = False,
    ignore_mark: Annotated[
        list[int] | None,
        typer.Option(metavar="ID", help="Imaging accepts its mark, and ignores it."),
    ] = None,
) -> None:
    """Serve stand-ins for Imaging, OnBase and the Environment API on this computer."""
    session: Session = ctx.obj
    info = session.terminal.info
    with (
        session.signals.listening(),
        session.services() as services,
        services.sandbox.start(folder, backlog, records=records, claims=claims, seed=seed) as site,
    ):
        site.pace(onbase_ms=onbase_ms, imaging_ms=imaging_ms, min_gap_ms=min_gap_ms)
        site.fault_on.update(fault_on or ())
        site.drop_reply_on.update(drop_reply_on or ())
        site.lose_on.update(lose_on or ())
        site.configure_workflow(lose_every=lose_every, apply_ms=apply_ms, adds_beside=add_beside)
        site.configure_searches(
            hidden=hide or [], refused=refuse_query_on or [], most_results=most_results
        )
        site.configure_queues(exact_dates=exact_dates, ignore_marks_of=ignore_mark or [])
        if earlier := site.set_journal_aside():
            info(f"Earlier journal: {earlier}")
        for name, url in site.urls.items():
            info(f"{name + ':':<17}{url}")
        info(f"{'Settings:':<17}{site.settings_file}")
        config = f"--config {shell_quoted(site.settings_file)}"
        info(f"In another terminal: {KEYWORDS_COMMAND} {config}")
        info(f"And for retention:   {retention_command(approve=site.claims)} {config}")
        info("Ctrl-C stops the sandbox.")
        session.signals.sleep(float("inf"))
