"""Exports and reports vouch only for the bytes that they verified."""

import json
from dataclasses import replace
from datetime import timedelta

import openpyxl
import pytest

from adapters.evidence import report
from adapters.store.reader import SqlInspector
from domain.journal.history import NewEvents
from domain.keywords.events import Processed
from domain.keywords.sync import KeywordSync
from tests import fakes
from tests.doctor import sql
from tests.fake_documents import read_back_settings
from tests.steps.periods import table_of
from tests.world import World, change, due

EVIDENCE = [
    ("export", "e.csv"),
    ("export", "e.xlsx", "--key", "7000002A"),
    ("export", "e.jsonl", "--record", 1),
    ("export", "e.jsonl", "--sample", 2),
    ("export", "e.csv", "--until", "2001-01-01"),
    ("report", "e.xlsx"),
    ("report", "e.xlsx", "--until", "2001-01-01"),
]
OF_A_CALL = (
    "WHERE {position} = (SELECT MIN({position}) FROM stored_events WHERE topic LIKE '%.Sent')"
)


def make(world, command, name, *options):
    return world.read(command, "--output", world.folder / name, *options)


def edit(old, new, topic):
    return (
        f"UPDATE stored_events SET state = replace(state, '{old}', '{new}') WHERE topic = '{topic}'"
    )


def exported(world, *options):
    make(world, "export", "e.jsonl", *options).ok()
    *rows, summary = map(json.loads, (world.folder / "e.jsonl").read_text().splitlines())
    return rows, summary


@pytest.fixture
def filled(world):
    world.queue(change(1), change(2), change(3, dtg="LEGAL"))
    world.imaging.claims = due("7000002A", "7000009B")
    for job in ("keywords", "retention"):
        world.run(job)
    return world


@pytest.mark.parametrize(
    "doctoring",
    [
        edit("OKAFOR", "PATEL", "KeywordSync.Sent"),
        edit("night_operator", "jane", "Run.Started"),
        f"UPDATE stored_events SET state = 'x' {OF_A_CALL}",
        f"DELETE FROM stored_events {OF_A_CALL}",
        "DELETE FROM stored_events WHERE rowid = 1",
        "DELETE FROM stored_events WHERE rowid = (SELECT MAX(rowid) FROM stored_events)",
        "DELETE FROM event_tags WHERE tag = 'key:7000002A'",
    ],
)
def test_a_doctored_journal_yields_nothing_whatever_is_asked_of_it(filled, doctoring):
    sql(filled.journal, doctoring)
    for command, name, *options in EVIDENCE:
        (filled.folder / name).write_text("last year's")
        outcome = make(filled, command, name, *options)
        assert (outcome.exit_code, outcome.stdout) == (4, ""), (options, outcome.stderr)
        assert "no evidence was made" in outcome.stderr
        assert (filled.folder / name).read_text() == "last year's"
    assert list(filled.folder.glob(".export*")) == []


@pytest.mark.parametrize(
    ("old", "new", "topic"),
    [("OKAFOR", "PATEL", "KeywordSync.Sent"), ("night_operator", "jane", "Run.Started")],
)
def test_an_edit_just_after_the_check_never_reaches_the_file(filled, monkeypatch, old, new, topic):
    inspect = SqlInspector.inspect

    def inspect_then_an_edit(reader, *arguments):
        for each in inspect(reader, *arguments):
            sql(filled.journal, edit(old, new, topic))
            yield each

    monkeypatch.setattr(SqlInspector, "inspect", inspect_then_an_edit)
    outcome = make(filled, "export", "e.jsonl")

    if topic == "Run.Started":  # each row's account is looked up, and is held to what was checked
        assert (outcome.exit_code, (filled.folder / "e.jsonl").exists()) == (4, False)
        assert "changed while it was being read" in outcome.stderr
    else:
        text = (filled.folder / "e.jsonl").read_text()
        assert (outcome.exit_code, old in text, new in text) == (0, True, False)


@pytest.mark.parametrize("command", ["export", "report"])
def test_a_sealed_history_that_is_not_whole_does_not_balance(filled, command):
    with filled.store.write() as journal:
        sync = journal.load(KeywordSync(1))
        again = Processed(sync.id, sync.version + 1, filled.clock.now(), "faulty", 1)
        journal.seal("faulty", [NewEvents([again], sync.standing)])

    outcome = make(filled, command, "e.xlsx").failed("records do not balance", exit_code=4)

    assert "0 brought forward + 3 new DOES NOT EQUAL 3 sent + 0 skipped" in outcome.stdout
    assert (
        "DOES NOT EQUAL"
        in dict(openpyxl.load_workbook(filled.folder / "e.xlsx").active.values)["Records"]
    )


def test_unsealed_events_are_exported_and_not_vouched_for(world):
    world.queue(change(1))
    world.faults.add("after call", fakes.crash, times=1)
    world.run("keywords")
    assert exported(world)[1]["verification"].startswith("nothing is sealed")

    world.run("keywords").ok()
    world.faults.add("before list", fakes.crash)
    world.run("keywords")
    summary = exported(world)[1]
    assert summary["unsealed_events"] == 3
    assert "3 events at the end still unsealed" in summary["verification"]


def test_the_summary_keeps_its_keys_on_both_stores(tmp_path, journal):
    world = World(tmp_path, journal)
    world.queue(change(1), change(2, documents=0), change(3, dtg="LEGAL"))
    world.run("keywords")

    summary = exported(world)[1]

    assert summary.keys().isdisjoint({"reconciliation", "dismissed", "batches"})
    assert summary["roll_forward"]["records"] == {
        "brought_forward": 0, "new": 3, "again": 0, "sent": 1, "skipped": 1, "dismissed": 0,
        "cleared": 0, "withdrawn": 0, "carried_forward": 1, "balances": True,
    }  # fmt: skip
    assert "3 new = 1 sent + 1 skipped" in make(world, "report", "r.xlsx").ok().stdout


def test_a_run_is_rolled_forward_from_its_start_to_its_end(world):
    world.queue(change(1), change(2))
    world.faults.add("before call", fakes.refuse("OnBase"), "7000002A", times=1)
    runs = []
    for _ in range(2):
        world.run("keywords")
        runs.append(world.status()["jobs"]["keywords"]["last_run"]["run"])

    first, second = (exported(world, "--run", run)[1]["roll_forward"]["records"] for run in runs)

    names = ("brought_forward", "new", "sent", "carried_forward")
    assert [[of_run[name] for name in names] for of_run in (first, second)] == [
        [0, 2, 1, 1],
        [1, 0, 1, 0],
    ]


def test_a_sample_can_draw_what_was_stuck_throughout_and_has_what_came_after(filled):
    since = (filled.clock.now() + timedelta(days=1)).isoformat()
    filled.clock.skipped_s += 3 * 86_400
    filled.run("dismiss", 3, "--reason", "Why").ok()

    rows, summary = exported(filled, "--since", since, "--until", since[:10], "--sample", 5)

    assert [row["event"] for row in rows] == ["Listed", "Failed", "Dismissed"]
    assert (summary["sample"]["size"], summary["sample"]["population"]) == (1, 1)
    assert summary["sample"]["roll_forward"]["records"]["carried_forward"] == 1


def test_a_record_is_timed_from_when_it_was_queued_unless_that_is_in_the_future(world):
    now = world.clock.now()
    world.queue(
        replace(change(1), queued=now - timedelta(hours=5)),
        replace(change(2, keyword="Examiner "), queued=now + timedelta(hours=5)),
    )
    world.run("keywords").ok()
    world.clock.skipped_s += 7200
    world.run("resend", "--record", 2, "--reason", "Why").ok()

    make(world, "report", "r.xlsx").ok()

    rows = table_of(openpyxl.load_workbook(world.folder / "r.xlsx"), "From queued to sent")
    assert [
        [r[c] for c in ("Keyword", "Records", "Timed from queued", "Longest")] for r in rows
    ] == [
        ["ADJUSTER", "1", "1", "5 hours"],
        ["EXAMINER", "1", "0", "under a minute"],
    ]


def test_calls_that_are_under_way_together_are_no_exception(world):
    world.settings["keywords"]["asynchronous"] = True
    updates = tuple(update for n in range(1, 9) for update in change(n).updates)
    world.queue(replace(change(1), updates=updates))
    world.run("keywords").ok()
    assert "  Exceptions: 0 open at the end, 0 closed" in make(world, "report", "r.xlsx").ok().lines


def test_the_report_keeps_text_as_text_and_goes_on_to_further_sheets(world, monkeypatch):
    monkeypatch.setattr(report, "ROWS_PER_SHEET", 8)
    world.queue(*(change(n, keyword="=1+1", dtg="LEGAL") for n in range(1, 10)))
    world.run("keywords", "--keep-going")

    make(world, "report", "r.xlsx").ok()

    book = openpyxl.load_workbook(world.folder / "r.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if "=1+1" in str(cell.value)} == {"s"}
    listed = [row[0] for name in ("Exceptions", "Exceptions 2") for row in book[name].values]
    assert listed[3:12] == [f"record {n}" for n in range(1, 10)]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("r.csv", (), "must end in .xlsx"),
        ("r.xlsx", ("--since", "March"), "is not a date"),
        ("r.xlsx", ("--since", "2026-04-01", "--until", "2026-03-01"), "is later than"),
    ],
)
def test_a_report_that_cannot_be_meant_is_refused(filled, name, options, cause):
    make(filled, "report", name, *options).failed(cause, exit_code=1)
    assert not (filled.folder / name).exists()


@pytest.mark.parametrize("dates", [("0001-01-01", "9999-12-31"), ("9999-12-30", "9999-12-31")])
def test_any_dates_make_a_report(filled, dates):
    outcome = make(filled, "report", "r.xlsx", "--since", dates[0], "--until", dates[1]).ok()
    assert "which is not over yet" in outcome.stdout


@pytest.mark.parametrize("outcome", ["lost", "any-failure"])
@pytest.mark.parametrize("is_sent_earlier", [False, True])
def test_a_sample_by_outcome_has_the_records_whose_calls_were_lost(world, outcome, is_sent_earlier):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1), change(2))
    world.documents.lose("7000002A")
    world.run("keywords").ok()
    since = ("--since", world.clock.now().isoformat()) if is_sent_earlier else ()
    world.run("confirm")

    file = world.folder / "sample.jsonl"
    world.read("export", "--output", file, "--outcome", outcome, "--sample", 5, *since).ok()

    *rows, _ = map(json.loads, file.read_text().splitlines())
    assert {row["record"] for row in rows} == {2}
    assert {"Sent", "Lost"} <= {row["event"] for row in rows}


@pytest.mark.parametrize("filters", [("--record", 99), ("--keyword", "secured"), ("--batch", "b")])
def test_an_export_that_matches_nothing_says_so(filled, filters):
    outcome = make(filled, "export", "e.csv", *filters).ok()
    assert outcome.lines[1].startswith("  Note: No events match.")
    assert "No events match." in (filled.folder / "e.csv").read_text("utf-8-sig")
