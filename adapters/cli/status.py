"""These commands say whether all is well: `status` from the journal, `check` by trying things."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Any

import typer

from adapters.cli import options
from adapters.cli.session import Session
from adapters.cli.terminal import shell_quoted
from application.errors import ArgumentError, SyncError, as_error
from application.operations.status import Alert, Level, MaxAges, Status, read_status
from application.views.problems import About
from application.views.runs import RunView
from application.wording import counted, span, utc
from domain.journal.run import SCHEDULED_JOBS, Job, RunStatus

_MOST_SHOWN = 10  # problems with the same cause
_SCHEDULED = {str(job): job for job in SCHEDULED_JOBS}

NAGIOS_UNKNOWN = 3
_NUMBERS = {Level.OK: 0, Level.WARNING: 1, Level.CRITICAL: 2}  # Nagios's exit codes
_NAGIOS_WORDS = {n: level.upper() for level, n in _NUMBERS.items()} | {NAGIOS_UNKNOWN: "UNKNOWN"}


class StatusFormat(StrEnum):
    """These are the values of --format."""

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
    as_json: options.AsJson = False,
    journal: options.Journal = None,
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
            reads_back = None if journal else services.process.reads_back()
            with services.journal.read_masked() as reader:
                found = read_status(reader, now, stops, max_ages, reads_back)
    except Exception as error:
        if format_ is not StatusFormat.NAGIOS:
            raise
        show(nagios_line(NAGIOS_UNKNOWN, str(as_error(error))))
        raise typer.Exit(NAGIOS_UNKNOWN) from error

    config = f" --config {shell_quoted(session.config)}" if session.config and not journal else ""
    if format_ is StatusFormat.NAGIOS:
        exit_code, line = _as_nagios(found)
        show(line)
        raise typer.Exit(exit_code)
    if format_ is StatusFormat.PROMETHEUS:
        show(*_as_prometheus(found))
    elif as_json or format_ is StatusFormat.JSON:
        show(_as_json(found, config))
    else:
        show(*_verdict(found), "", *_problems(found, config), *_runs(found))


def _max_ages(texts: list[str]) -> MaxAges:
    ages: dict[Job | None, timedelta | None] = {}
    for text in texts:
        name, _, age = text.strip().lower().rpartition("=")
        if name and name not in _SCHEDULED:
            raise ArgumentError(f'--max-age knows the jobs {", ".join(_SCHEDULED)}, not "{name}".')
        ages[_SCHEDULED.get(name)] = (
            None if age == "off" else timedelta(seconds=options.seconds_in("--max-age", age))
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


def check(ctx: typer.Context) -> None:
    """Test the settings, the journal, OnBase and Imaging. Changes nothing."""
    session: Session = ctx.obj
    failed = []
    with session.services() as services:
        for finding in services.operations.check()(services.retention.today()):
            session.terminal.info(f"{finding.grade:<5}{finding.name + ':':<21}{finding.detail}")
            if not finding.is_ok:
                failed.append(finding.name)
    if failed:
        raise SyncError(f"{counted(len(failed), 'check')} failed: {', '.join(failed)}.")


# The status for monitors: JSON, a Nagios plug-in's line, and Prometheus's text format


def _as_json(status: Status, config: str) -> str:
    since = status.waiting.since
    of_runs = {a.problem.job: a for a in status.alerts if a.problem.about is About.RUN}
    document = {
        "healthy": status.is_healthy,
        "level": status.level,
        "reasons": status.reasons,
        "jobs": {
            job: {
                "running": view.is_running,
                "problem": _alert_as_json(of_runs[job], status, config) if job in of_runs else None,
                "last_run": view.last_run and _run_as_json(view.last_run, status),
                "last_success": view.last_success and _run_as_json(view.last_success, status),
            }
            for job, view in status.jobs.items()
        },
        "waiting": {
            "count": status.waiting.records,
            "since": since,
            "age_s": since and status.age_s(since),
        },
        "stuck": [_alert_as_json(alert, status, config) for alert in _stuck(status)],
    }
    return json.dumps(document, default=datetime.isoformat)


def _stuck(status: Status) -> list[Alert]:
    """Leaves out a job's own failure, which is shown with that job."""
    return [alert for alert in status.alerts if alert.problem.about is not About.RUN]


def _run_as_json(run: RunView, status: Status) -> dict[str, Any]:
    end = run.end
    return {
        "run": run.name,
        "state": run.status,
        "started": run.started,
        "finished": end and end.timestamp,
        "age_s": status.age_s(run.started),
        "exit_code": end and end.exit_code,
        "error": end and end.error,
        "code": end and end.code,
        "counts": end.counts if end else {},
    }


def _alert_as_json(alert: Alert, status: Status, config: str) -> dict[str, Any]:
    problem = alert.problem
    return {
        "kind": problem.about,
        "id": problem.name,
        "level": alert.level,
        "code": problem.cause,
        "status": problem.status,
        "keyword": problem.keyword,
        "key": problem.key and str(problem.key),
        "cause": problem.in_full,
        "since": problem.since,
        "age_s": status.age_s(problem.since),
        "advice": alert.advice.text,
        "commands": [command + config for command in alert.advice.commands],
        "needs_attention": alert.level is Level.CRITICAL,
    }


def _as_nagios(status: Status) -> tuple[int, str]:
    figures = {
        "waiting": status.waiting.records,
        "oldest_waiting": f"{status.age_s(status.waiting.since or status.now)}s",
        "stuck": sum(alert.level is Level.CRITICAL for alert in _stuck(status)),
    }
    for job, view in status.jobs.items():
        if success := view.last_success:
            figures[f"{job}_success_age"] = f"{status.age_s(success.started)}s"
    code = _NUMBERS[status.level]
    text = " ".join(status.reasons) or f"{counted(status.waiting.records, 'record')} waiting"
    return code, f"{nagios_line(code, text)} | {' '.join(f'{k}={v}' for k, v in figures.items())}"


def nagios_line(code: int, text: str) -> str:
    """A "|" in the text is replaced, since Nagios reads what follows one as figures."""
    return f"ONBASE-SYNC {_NAGIOS_WORDS[code]} - {text.replace('|', '/')}"


def _as_prometheus(status: Status) -> list[str]:
    """A job's label is called `task`, since Prometheus sets `job` itself."""
    from prometheus_client import CollectorRegistry, Gauge, generate_latest  # slow to import

    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="onbase_sync", registry=registry)

    gauge("healthy", "1 if there is no problem, not even a warning.").set(status.is_healthy)
    gauge("level", "0 is ok, 1 is a warning, and 2 is critical.").set(_NUMBERS[status.level])
    gauge("waiting_records", "Records that are listed, and have not had their turn.").set(
        status.waiting.records
    )
    oldest = gauge("oldest_waiting_age_seconds", "How long the oldest of those has waited.")
    oldest.set(status.age_s(status.waiting.since or status.now))
    stuck = gauge("stuck", "Things that need a person.", "kind")
    kinds = Counter(a.problem.about for a in _stuck(status) if a.level is Level.CRITICAL)
    for kind in [kind for kind in About if kind is not About.RUN]:
        stuck.labels(kind).set(kinds[kind])

    running = gauge("running", "1 while a run is alive.", "task")
    failed = gauge("last_run_failed", "1 if the last run to end failed or was interrupted.", "task")
    success = gauge(
        "last_success_timestamp_seconds", "When the last success began; 0 if never.", "task"
    )
    for job, state in status.jobs.items():
        running.labels(job).set(state.is_running)
        failed.labels(job).set(bool(state.last_ended and state.last_ended.status.went_wrong))
        success.labels(job).set(state.last_success.started.timestamp() if state.last_success else 0)
    return generate_latest(registry).decode().splitlines()
