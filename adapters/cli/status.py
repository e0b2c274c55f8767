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
from application.operations.status import Alert, Level, MaxAges, Status, read_status
from application.views.runs import RunView
from application.wording import counted, span, utc
from domain.journal.run import SCHEDULED_JOBS, Job, RunStatus

_MOST_SHOWN = 10  # of one cause
_SCHEDULED = {str(job): job for job in SCHEDULED_JOBS}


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
        typer.Option(
            metavar="[JOB=]15m",
            help="Critical once a job has not run, or a warning has lasted, for this long. "
            "By default keywords=1h, confirm=2h "
            "and retention=26h. JOB=off removes one.",
        ),
    ] = None,
    as_json: AsJson = False,
    journal: Journal = None,
) -> None:
    """Show each open problem with the commands that settle it, the last runs, and what waits."""
    session: Session = ctx.obj
    show = session.terminal.show
    try:
        if as_json and format_ not in (None, StatusFormat.JSON):
            raise ArgumentError("give --json or --format, not both.")
        max_ages = _max_ages(max_age or [])
        with session.services(journal) as services:
            stops = services.journal.trust().standing_stops()
            now = services.process.clock().now()
            reads_back = None if journal else services.readback.is_configured()
            with services.journal.read_masked() as reader:
                found = read_status(reader, now, stops, max_ages, reads_back)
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
        show(*_verdict(found), "", *_problems(found, config), *_runs(found))


def _max_ages(texts: list[str]) -> MaxAges:
    ages: dict[Job | None, timedelta | None] = {}
    for text in texts:
        name, _, age = text.strip().lower().rpartition("=")
        if name and name not in _SCHEDULED:
            raise ArgumentError(f'--max-age knows the jobs {", ".join(_SCHEDULED)}, not "{name}".')
        ages[_SCHEDULED.get(name)] = (
            None if age == "off" else timedelta(seconds=seconds_in("--max-age", age))
        )
    return ages


def _verdict(found: Status) -> list[str]:
    if found.level is Level.OK:
        return ["Healthy. Nothing is stuck."]
    if found.level is Level.WARNING:
        return ["Not healthy (warning). The jobs will try again by themselves."]
    return ["Not healthy (critical). A person is needed.", *(f"  {r}" for r in found.overdue)]


def _problems(found: Status, config: str) -> Iterator[str]:
    for headline, alerts in found.by_headline().items():
        yield f"{alerts[0].level.capitalize()} ({len(alerts):,}): {headline}"
        said: set[str | None] = {None}
        for alert in alerts[:_MOST_SHOWN]:
            problem, (advice, commands) = alert.problem, alert.advice
            yield f"  {problem.subject}{_about(alert)}, for {span(found.now - problem.since)}"
            lines = [problem.detail, advice, *(command + config for command in commands)]
            yield from (f"    {line}" for line in lines if line not in said)
            said.update(lines)
        if len(alerts) > _MOST_SHOWN:
            yield f"  and {len(alerts) - _MOST_SHOWN:,} more; --json lists them all"
        yield ""


def _about(alert: Alert) -> str:
    problem = alert.problem
    return f" ({problem.keyword} of {problem.key or 'no key'})" if problem.keyword else ""


def _runs(found: Status) -> Iterator[str]:
    def when(run: RunView) -> str:
        return f"{utc(run.started)} ({span(found.now - run.started)} ago), run {run.name}"

    for job, view in found.jobs.items():
        yield f"{job}:"
        if view.last_run is None:
            yield "  never run"
            continue
        if view.last_run.status is RunStatus.RUNNING:
            yield f"  running now   {when(view.last_run)}"
        if view.last_ended:
            yield f"  last run      {when(view.last_ended)}, {view.last_ended.ending}"
        yield f"  last success  {when(view.last_success) if view.last_success else 'never'}"
        if job is Job.KEYWORDS and (since := found.waiting.since):
            records, oldest = counted(found.waiting.records, "record"), span(found.now - since)
            yield f"  waiting       {records}, the oldest for {oldest}"
