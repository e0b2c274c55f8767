"""Purging the older half of a journal of a million events."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.big_journal import SECONDS_PER_EVENT, build
from tests.benchmarks.rig import PROGRAM, measure, report
from tests.doctor import sql

RECORDS_PER_RUN = {"busy runs": 1000, "idle runs": 0}  # idle runs leave the most seals to keep


def purge(events=1_000_000):
    cut = datetime.now(UTC).replace(hour=0, minute=0, second=0) - timedelta(days=730)
    start = cut - timedelta(seconds=SECONDS_PER_EVENT * events / 2)
    command = ("purge", "--before", cut.date(), "--reason", "Benchmark")
    for name, records in RECORDS_PER_RUN.items():
        with TemporaryDirectory() as folder:
            path = Path(folder, "journal.db")
            build(path, start, events // (5 * records + 5), records)
            before = events_in(path)
            cost = measure(PROGRAM, *command, journal__url=path)
            removed = before - events_in(path)
            measure(PROGRAM, "verify", "--journal", path)
        assert 0.44 < removed / before < 0.51
        figure = f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU; {cost.megabytes:.0f} MB"
        is_met = cost.seconds < 120 and cost.megabytes < 200
        work = f"`purge` of {removed:,} of {before:,} events, from {name}"
        report(work, figure, "120 s; 200 MB", is_met)


def events_in(path):
    return sql(path, "SELECT COUNT(*) FROM stored_events")[0][0]
