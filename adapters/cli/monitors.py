"""The status as monitors take it: JSON, a Nagios plug-in's line, and Prometheus's text format."""

import json
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from typing import Any

from application.operations.job_status import RunOutcome
from application.operations.status import Status
from application.wording import counted

NAGIOS_OK, NAGIOS_CRITICAL, NAGIOS_UNKNOWN = 0, 2, 3
_NAGIOS_WORDS = {NAGIOS_OK: "OK", NAGIOS_CRITICAL: "CRITICAL", NAGIOS_UNKNOWN: "UNKNOWN"}


def as_json(status: Status, config: str) -> str:
    def run(outcome: RunOutcome | None) -> dict[str, Any] | None:
        return asdict(outcome) | {"age_s": status.age_s(outcome.started)} if outcome else None

    since = status.waiting_since
    document = {
        "healthy": status.is_healthy,
        "reasons": status.reasons,
        "jobs": {
            job: {
                "running": state.is_running,
                "last_run": run(state.last_run),
                "last_success": run(state.last_success),
            }
            for job, state in status.jobs.items()
        },
        "waiting": {
            "count": status.waiting,
            "since": since,
            "age_s": since and status.age_s(since),
        },
        "stuck": [
            asdict(item)
            | {"age_s": status.age_s(item.since), "commands": [c + config for c in item.commands]}
            for item in status.stuck
        ],
    }
    return json.dumps(document, default=datetime.isoformat)


def as_nagios(status: Status) -> tuple[int, str]:
    figures = {
        "waiting": status.waiting,
        "oldest_waiting": f"{status.age_s(status.waiting_since or status.now)}s",
        "stuck": sum(item.needs_attention for item in status.stuck),
    }
    for job, state in status.jobs.items():
        if success := state.last_success:
            figures[f"{job}_success_age"] = f"{status.age_s(success.started)}s"
    code = NAGIOS_OK if status.is_healthy else NAGIOS_CRITICAL
    text = "; ".join(status.reasons) or f"{counted(status.waiting, 'record')} waiting"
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

    gauge("healthy", "1 unless something needs a person or is too old.").set(status.is_healthy)
    gauge("waiting_records", "Records that are listed, and have not had their turn.").set(
        status.waiting
    )
    oldest = gauge("oldest_waiting_age_seconds", "How long the oldest of those has waited.")
    oldest.set(status.age_s(status.waiting_since or status.now))
    stuck = gauge("stuck", "Things that need a person.", "kind")
    kinds = Counter(item.kind for item in status.stuck if item.needs_attention)
    for kind in ("record", "batch", "date", "journal"):
        stuck.labels(kind).set(kinds[kind])

    running = gauge("running", "1 while a run is alive.", "task")
    failed = gauge("last_run_failed", "1 if the last run to end failed or was interrupted.", "task")
    success = gauge(
        "last_success_timestamp_seconds", "When the last success began; 0 if never.", "task"
    )
    for job, state in status.jobs.items():
        running.labels(job).set(state.is_running)
        failed.labels(job).set(bool(state.last_ended and state.last_ended.went_wrong))
        success.labels(job).set(state.last_success.started.timestamp() if state.last_success else 0)
    return generate_latest(registry).decode().splitlines()
