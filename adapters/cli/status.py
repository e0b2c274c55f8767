"""`status`, for a person and for a monitor."""

from collections.abc import Iterator
from datetime import timedelta
from enum import StrEnum
from typing import Annotated

import typer

from adapters.cli import monitors
from adapters.cli.options import AsJson, Journal, seconds_in
from adapters.cli.session import Session
from adapters.cli.terminal import quoted
from application.errors import ArgumentError, as_error
from application.operations.job_status import RunOutcome, RunState
from application.operations.status import MaxAges, Status, read_status
from application.stuck import Stuck
from application.wording import counted, span, utc
from domain.journal.run import Job

_MOST_SHOWN = 10  # of one cause
_SCHEDULED = {str(job): job for job in (Job.KEYWORDS, Job.RETENTION, Job.CONFIRM)}


class StatusFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    NAGIOS = "nagios"
    PROMETHEUS = "prometheus"


def status(
    ctx: typer.Context,
    format_: Annotated[
        StatusFormat | None, typer.Option("--format", help="text by default.")
    ] = None,
    max_age: Annotated[
        list[str] | None,
        typer.Option(metavar="[JOB=]15m", help="Unhealthy once the last success is older."),
    ] = None,
    as_json: AsJson = False,
    journal: Journal = None,
) -> None:
    """Show the last runs, what waits, and what is stuck with the command that frees it."""
    session: Session = ctx.obj
    show = session.terminal.show
    try:
        if as_json and format_ not in (None, StatusFormat.JSON):
            raise ArgumentError("give --json or --format, not both.")
        max_ages = _max_ages(max_age or [])
        with session.services(journal) as services:
            stops = services.journal.trust().standing_stops()
            with services.journal.store().read() as reader:
                found = read_status(reader, services.process.clock().now(), stops, max_ages)
    except Exception as error:
        if format_ is not StatusFormat.NAGIOS:
            raise
        show(monitors.nagios_line(monitors.NAGIOS_UNKNOWN, str(as_error(error))))
        raise typer.Exit(monitors.NAGIOS_UNKNOWN) from error

    config = f" --config {quoted(session.config)}" if session.config and not journal else ""
    if format_ is StatusFormat.NAGIOS:
        exit_code, line = monitors.as_nagios(found)
        show(line)
        raise typer.Exit(exit_code)
    if format_ is StatusFormat.PROMETHEUS:
        show(*monitors.as_prometheus(found))
    elif as_json or format_ is StatusFormat.JSON:
        show(monitors.as_json(found, config))
    else:
        verdict = f"Not healthy: {'; '.join(found.reasons)}." if found.reasons else "Healthy."
        show(verdict, "", *_runs(found), "", *_stuck(found, config))


def _max_ages(texts: list[str]) -> MaxAges:
    ages: dict[Job | None, timedelta] = {}
    for text in texts:
        name, _, age = text.strip().lower().rpartition("=")
        if name and name not in _SCHEDULED:
            raise ArgumentError(f'--max-age knows the jobs {", ".join(_SCHEDULED)}, not "{name}".')
        ages[_SCHEDULED.get(name)] = timedelta(seconds=seconds_in("--max-age", age))
    return ages


def _runs(found: Status) -> Iterator[str]:
    def when(run: RunOutcome | None) -> str:
        return (
            f"{utc(run.started)} ({span(found.now - run.started)} ago), run {run.run}"
            if run
            else "never"
        )

    for job, state in found.jobs.items():
        yield f"{job}:"
        if state.last_run is None:
            yield "  never run"
            continue
        shown = {
            "running now": state.last_run if state.is_running else None,
            "last run": state.last_ended,
        }
        for label, run in shown.items():
            if run:
                yield f"  {label:<14}{when(run)}" + (
                    "" if run.state is RunState.RUNNING else f", {run.ending}"
                )
            if run and run.state is RunState.FAILED:
                yield f"  {'':<14}{run.error}"
        yield f"  last success  {when(state.last_success)}"
        if job is Job.KEYWORDS and (since := found.waiting_since):
            records, oldest = counted(found.waiting, "record"), span(found.now - since)
            yield f"  waiting       {records}, the oldest for {oldest}"


def _stuck(found: Status, config: str) -> Iterator[str]:
    if not found.stuck:
        yield "Nothing is stuck."
    for cause, items in found.by_cause().items():
        heading = "Stuck" if any(item.needs_attention for item in items) else "Note"
        yield f"{heading} ({len(items):,}): {cause}"
        said: set[str] = set()
        for item in items[:_MOST_SHOWN]:
            yield f"  {item.kind} {item.id}{_about(item)}, for {span(found.now - item.since)}"
            lines = [item.advice, *(command + config for command in item.commands)]
            yield from (f"    {line}" for line in lines if line not in said)
            said.update(lines)
        if len(items) > _MOST_SHOWN:
            yield f"  and {len(items) - _MOST_SHOWN:,} more; --json lists them all"


def _about(item: Stuck) -> str:
    about = " of ".join(filter(None, (item.keyword, item.key)))
    return f" ({about})" if about else ""
