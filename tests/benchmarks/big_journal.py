"""Every reading, and an idle run, on a journal of a million events."""

import time
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx

from adapters.store.sqlite import SqliteStore
from domain.journal.history import Event
from domain.journal.run import Identity, Job, Run
from domain.keys import Keys
from domain.keywords.decision import DecisionSettings
from domain.keywords.records import KeywordUpdate, Record
from domain.keywords.sync import KeywordSync
from tests.benchmarks.readback import idle_confirm
from tests.benchmarks.rig import PROGRAM, measure, report, sandbox, serving, timed

RUNS, RECORDS_PER_RUN = 200, 1000  # five events a record, and five a run
SECONDS_PER_EVENT = 2
RECORD, KEY, RUN = 125_000, "7025000A", "run-125"
BROWSER = {"timeout": 60, "trust_env": False, "follow_redirects": True}
COUNTED = ("listed", "decided", "attempted", "sent", "processed", "records sent")


def one_call(record_id):
    keys = Keys(claim=f"7{record_id % 100_000:06}A")
    return Record(record_id, "CLAIMS", "ADJUSTER", "Lee", "Okafor", keys, (KeywordUpdate(keys, 2),))


def build(path, start=None, runs=RUNS, records_per_run=RECORDS_PER_RUN):
    """Through the real aggregates and store. By default it covers the last 25 days."""
    settings = DecisionSettings(True, {"CLAIMS": "Claims Query"})
    journaled = asdict(settings) | {"asynchronous": False}
    start = start or datetime.now(UTC) - timedelta(days=25)
    clock = (start + timedelta(seconds=SECONDS_PER_EVENT * tick) for tick in range(10**9))
    with (
        SqliteStore(path).write() as journal,
        patch.object(Event, "create_timestamp", clock.__next__),
    ):
        for number in range(runs):
            run = Run(f"run-{number}")
            run.start(Job.KEYWORDS, Identity("svc_sync", "host", "3.0.0"), {"keywords": journaled})
            run.ask_to_clear()
            run.confirm_cleared(0)
            events = [run.new_events()]
            ids = range(number * records_per_run, (number + 1) * records_per_run)
            listing = [(KeywordSync(record_id), one_call(record_id)) for record_id in ids]
            for sync, record in listing:
                sync.note_listed(run.name, record, settings.flags)
                events.append(sync.new_events())
            for sync, record in listing:
                [instruction] = sync.decide(run.name, record, settings).instructions
                sync.attempt(run.name, instruction)
                sync.confirm_sent(run.name, instruction, record.id + 1)
                sync.confirm_marked(run.name)
                events.append(sync.new_events())
            run.finish(dict.fromkeys(COUNTED, records_per_run), 0, None)
            journal.seal(run.name, [*events, run.new_events()])


def journal():
    with TemporaryDirectory() as folder:
        path = Path(folder, "journal.db")
        build(path)
        megabytes = path.stat().st_size / 2**20
        events = RUNS * (5 * RECORDS_PER_RUN + 5)
        print(f"| the journal of {events:,} events | {megabytes:.0f} MB on disk | | |")
        for part in (quick_readings, console_pages, whole_readings, idle_run, idle_confirm):
            part(path)


def idle_run(path):
    with sandbox() as site:
        pairs = [
            [
                measure(PROGRAM, "keywords", config=site.settings, journal__url=journal).seconds
                for journal in (path, path.with_name("empty.db"))
            ]
            for _ in range(9)
        ]
    full, empty = map(median, zip(*pairs, strict=True))
    figure = f"{full:.2f} s, {full / empty:.2f} x an empty journal's"
    report("a run with nothing to do", figure, "1 s; 1.2 x", full < 1 and full <= 1.2 * empty)


def quick_readings(path):
    for command in (("history", "--record", RECORD), ("history", "--key", KEY), ("status",)):
        seconds = median(measure(PROGRAM, *command, "--journal", path).seconds for _ in range(5))
        report(f"`{' '.join(command[:2])}`", f"{seconds:.2f} s", "1 s", seconds < 1)


def console_pages(path):
    day = (datetime.now(UTC) - timedelta(days=10)).date()
    pages = (
        "", "search", f"search?key={KEY}", f"search?since={day}",
        f"search?until={day}&after=500000", f"search?run={RUN}&since=2000-01-01",
        f"record/{RECORD}", f"run/{RUN}", "rules", "rules/BR-OBKS-004",
        "rules/BR-OBKS-010?before=1000", "seals", "export", "report", f"report?since={day}",
    )  # fmt: skip
    with (
        serving("Console", "console", "--journal", path) as printed,
        httpx.Client(base_url=printed["Console"], **BROWSER) as browser,
    ):
        # The first page starts the overview's count, so the others are timed beside it.
        times = {p: timed(lambda p=p: browser.get(p).raise_for_status()) for p in pages}
        while "Counting" in browser.get("").text:
            time.sleep(3)
        times["?counted"] = timed(lambda: browser.get("").raise_for_status())
    slowest = max(times, key=times.get)
    figure = f"{times[slowest]:.2f} s (`/{slowest.partition('=')[0]}`)"
    report(f"the slowest of {len(pages)} console pages", figure, "1 s", times[slowest] < 1)


def whole_readings(path):
    export = ("export", "--format", "csv", "--output", path.with_name("evidence.csv"))
    workbook = ("report", "--output", path.with_name("report.xlsx"))
    for command, limit in ((("verify",), 60), (("replay",), 60), (export, 90), (workbook, 90)):
        cost = measure(PROGRAM, *command, "--journal", path)
        figure = f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU; {cost.megabytes:.0f} MB"
        is_met = cost.seconds < limit and cost.megabytes < 200
        name = " ".join(takewhile(lambda word: word != "--output", command))
        report(f"`{name}`", figure, f"{limit} s; 200 MB", is_met)
