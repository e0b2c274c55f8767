"""`status`, for a person and for a monitor."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import typer

from adapters.cli.options import AsJson, Journal
from adapters.cli.session import Session
from adapters.cli.terminal import quoted
from application.operations.status import RunOutcome, Status, read_status
from application.wording import age, utc

_MOST_SHOWN = 10  # of one cause


def status(ctx: typer.Context, journal: Journal = None, as_json: AsJson = False) -> None:
    """Show the last runs, and what is stuck with the command that frees it."""
    session: Session = ctx.obj
    with session.services(journal) as services:
        stops = services.journal.trust().standing_stops()
        with services.journal.store().read() as reader:
            found = read_status(reader, stops)
    config = f" --config {quoted(session.config)}" if session.config and not journal else ""
    if as_json:
        session.terminal.show(json.dumps(_for_monitor(found, config), default=datetime.isoformat))
    else:
        session.terminal.show(*_runs(found), "", *_stuck(found, config))


def _runs(found: Status) -> Iterator[str]:
    for job, state in found.jobs.items():
        yield f"{job}:"
        if last := state.last_run:
            yield f"  last run      {_when(last)}, {last.ending}"
            if last.error:
                yield f"                {last.error}"
            yield f"  last success  {_when(state.last_success) if state.last_success else 'never'}"
        else:
            yield "  never run"


def _when(run: RunOutcome) -> str:
    return f"{utc(run.started)} ({age(run.started)} ago), run {run.run}"


def _stuck(found: Status, config: str) -> Iterator[str]:
    if not found.stuck:
        yield "Nothing is stuck."
    for cause, items in found.by_cause().items():
        yield f"Stuck ({len(items):,}): {cause}"
        said: set[str] = set()
        for item in items[:_MOST_SHOWN]:
            yield f"  {item.kind} {item.id}, for {age(item.since)}"
            lines = [item.advice, *(command + config for command in item.commands)]
            yield from (f"    {line}" for line in lines if line not in said)
            said.update(lines)
        if len(items) > _MOST_SHOWN:
            yield f"  and {len(items) - _MOST_SHOWN:,} more; --json lists them all"


def _for_monitor(found: Status, config: str) -> dict[str, Any]:
    now = datetime.now(UTC)

    def seconds_since(time: datetime) -> int:
        return int((now - time).total_seconds())

    def run(outcome: RunOutcome | None) -> dict[str, Any] | None:
        return asdict(outcome) | {"age_s": seconds_since(outcome.started)} if outcome else None

    return {
        "healthy": found.is_healthy,
        "jobs": {
            job: {"last_run": run(state.last_run), "last_success": run(state.last_success)}
            for job, state in found.jobs.items()
        },
        "stuck": [
            asdict(item)
            | {"age_s": seconds_since(item.since), "commands": [c + config for c in item.commands]}
            for item in found.stuck
        ],
    }
