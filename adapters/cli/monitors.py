"""The status as monitors take it: JSON, a Nagios plug-in's line, and Prometheus's text format."""

import json
from collections import Counter
from datetime import datetime
from typing import Any

from application.operations.status import Alert, Level, Status
from application.views.problems import About
from application.views.runs import RunView
from application.wording import counted

NAGIOS_UNKNOWN = 3
_NUMBERS = {Level.OK: 0, Level.WARNING: 1, Level.CRITICAL: 2}  # Nagios's exit codes
_NAGIOS_WORDS = {n: level.upper() for level, n in _NUMBERS.items()} | {NAGIOS_UNKNOWN: "UNKNOWN"}


def as_json(status: Status, config: str) -> str:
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
    """A job's own failure is shown with that job."""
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


def as_nagios(status: Status) -> tuple[int, str]:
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
    """A bar would start the figures."""
    return f"ONBASE-SYNC {_NAGIOS_WORDS[code]} - {text.replace('|', '/')}"


def as_prometheus(status: Status) -> list[str]:
    """The label is `task`, since Prometheus sets `job` itself."""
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
