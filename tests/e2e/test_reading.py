"""What an auditor does with a copy of the journal."""

import csv
import json
import os
import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest

from adapters.evidence import export as export_files
from domain.journal.run import Identity, Job, Run
from domain.keywords.sync import KeywordSync
from tests import fakes
from tests.doctor import sql
from tests.program import invoke
from tests.world import change, due

HOSTILE = [
    "=1+1",
    " +1",
    "@SUM(A1)",
    "-2",
    "<script>alert(1)</script>",
    "a\"b,c'",
    "<r><t>x</t></r>",
    "García",
]


def readings(tmp_path):
    return [
        ["status"],
        ["history"],
        ["replay"],
        ["verify"],
        ["export", "--output", tmp_path / "e.csv"],
        ["report", "--output", tmp_path / "r.xlsx"],
    ]


@pytest.fixture
def filled(world):
    world.queue(*(replace(change(n), prior_value=text) for n, text in enumerate(HOSTILE, start=1)))
    world.queue(
        change(20, to="a\nb\u202e", claim="0042"), replace(change(21), prior_value="\x1b[2J")
    )
    world.imaging.claims = due("0042")
    for job in ("keywords", "retention"):
        world.run(job).ok()
    return world


@pytest.mark.parametrize("is_writable", [True, False])
@pytest.mark.parametrize("copy", ["closed", "backup", "live", "live without -shm"])
def test_reading_a_copy_sees_everything_and_changes_nothing(
    filled, tmp_path, monkeypatch, copy, is_writable
):
    folder = tmp_path / "copy #1 100%"
    folder.mkdir()
    with filled.store.write() as journal:  # while it is open, the newest event is in the -wal file
        sync = KeywordSync(99)
        run, identity = Run("crashed"), Identity("me", "here", "1")
        run.start(Job.KEYWORDS, identity, {})
        sync.note_listed(run.name, change(99), flags={})
        journal.append([run.new_events(), sync.new_events()])
        for suffix in {"live": ("", "-wal", "-shm"), "live without -shm": ("", "-wal")}.get(
            copy, ()
        ):
            shutil.copy(f"{filled.journal}{suffix}", folder)
    if copy == "closed":
        shutil.copy(filled.journal, folder)
    elif copy == "backup":
        sql(filled.journal, f"VACUUM INTO '{folder / 'journal.db'}'")
    if not is_writable:
        for path in (*folder.iterdir(), folder):
            path.chmod(0o500)
        access = os.access  # which tells root that it may write anywhere
        monkeypatch.setattr(
            os,
            "access",
            lambda p, mode: access(p, mode) and not (mode == os.W_OK and str(folder) in str(p)),
        )

    def contents():
        return {f.name: f.read_bytes() for f in folder.iterdir() if not f.name.endswith("-shm")}

    before = contents()
    for reading in readings(tmp_path):
        invoke(*reading, "--journal", folder / "journal.db").ok()
    assert "Listed" in invoke("history", "--record", 99, "--journal", folder / "journal.db").stdout
    assert contents() == before
    folder.chmod(0o700)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("missing", "there is no journal"),
        ("empty", "there is no journal"),
        ("folder", "not a file"),
        ("text", "not an onbase-sync journal"),
        ("foreign", "another program's database"),
        ("truncated", "damaged"),
    ],
)
def test_a_file_that_is_no_journal_gets_a_clear_error(filled, tmp_path, kind, cause):
    path = tmp_path / "other.db"
    whole = filled.journal.read_bytes()
    match kind:
        case "folder":
            path.mkdir()
        case "foreign":
            sql(path, "CREATE TABLE customers (name)")
        case "empty" | "text" | "truncated":
            path.write_bytes(
                {"empty": b"", "text": b"Dear auditor," * 99, "truncated": whole[:9000]}[kind]
            )
    before = path.is_file() and path.read_bytes()

    for reading in (*readings(tmp_path), ["console"]):
        invoke(*reading, "--journal", path).failed(cause)
    if kind in ("text", "foreign", "truncated"):
        filled.settings["journal"]["url"] = str(path)
        filled.run("keywords").failed(cause)
    assert (path.is_file() and path.read_bytes()) == before


def test_history_by_key_spans_both_jobs(filled):
    assert filled.events("--key", " 0042 ") == [
        "Listed", "Decided", "Attempted", "Sent", "Processed",
        "Planned", "Attempted", "Archived", "Marked",
    ]  # fmt: skip
    assert filled.events("--key", "42") == ["Planned", "Attempted", "Archived", "Marked"]
    assert filled.events("--key", "4") == []


def test_history_by_run_and_by_date(filled):
    run = filled.status()["jobs"]["retention"]["last_run"]["run"]
    assert filled.events("--run", run)[:2] + filled.events("--run", run)[-2:] == [
        "Started", "Approved", "Finished", "Sealed",
    ]  # fmt: skip

    everything = filled.read("history", "--json").objects
    first, last = (datetime.fromisoformat(everything[n]["time"]) for n in (0, -1))
    for until in (f"{last:%Y-%m-%d}", f"{last:%Y-%m-%d %H:%M}", f"{last:%Y-%m-%d %H:%M:%S} UTC"):
        assert len(filled.events("--since", first.date(), "--until", until)) == len(everything)
    assert filled.events("--until", (first - timedelta(days=1)).date()) == []
    assert filled.events("--since", datetime.now(UTC).isoformat()) == []


def test_values_stay_text_on_the_screen(filled):
    history = filled.read("history").ok()
    assert r'from "\x1b[2J"' in history.stdout
    assert all(line.isprintable() and line[:2] == "20" for line in history.lines)


def test_values_stay_text_in_csv(filled, tmp_path):
    filled.read("export", "--format", "csv", "--output", tmp_path / "e.csv").ok()

    assert (tmp_path / "e.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "e.csv").open(encoding="utf-8-sig", newline="") as file:
        priors = [row["prior_value"] for row in csv.DictReader(file) if row["event"] == "Decided"]
    assert priors == [*("'" + text for text in HOSTILE[:4]), *HOSTILE[4:], "Lee", r"\x1b[2J"]


def test_json_lines_hold_every_value_exactly(filled, tmp_path):
    filled.read("export", "--output", tmp_path / "e.jsonl", "--record", 20).ok()

    *events, summary = map(json.loads, (tmp_path / "e.jsonl").read_text().splitlines())
    assert events == filled.read("history", "--json", "--record", 20).objects
    assert events[0]["new_value"] == "a\nb\u202e"
    assert (summary["filters"], summary["last_seal"]) == ({"record": 20}, filled.outcome.seal)
    assert (
        summary["roll_forward"]["records"]["new"] == summary["roll_forward"]["records"]["sent"] == 1
    )


def test_the_workbook_keeps_text_and_goes_on_to_further_sheets(filled, tmp_path, monkeypatch):
    monkeypatch.setattr(export_files, "ROWS_PER_SHEET", 21)
    filled.read("export", "--format", "xlsx", "--output", tmp_path / "e.xlsx").ok()

    book = openpyxl.load_workbook(tmp_path / "e.xlsx")
    assert book.sheetnames == ["Summary", "Events", "Events 2", "Events 3", "Events 4", "Rules"]
    assert dict(book["Summary"].values)["Last seal"] == filled.outcome.seal
    names = next(book["Events"].values)
    rows = [
        dict(zip(names, row, strict=True))
        for sheet in book.worksheets[1:-1]
        for row in sheet.iter_rows(min_row=2)
    ]
    assert [row["position"].value for row in rows] == list(range(1, len(filled.events()) + 1))
    decided = [row for row in rows if row["event"].value == "Decided"]
    assert [(row["prior_value"].value, row["prior_value"].data_type) for row in decided[:8]] == [
        (text, "s") for text in HOSTILE
    ]
    assert decided[8]["key"].value == "0042"
    assert isinstance(decided[0]["time (UTC)"].value, datetime)


def test_an_export_never_replaces_the_journal(filled, tmp_path):
    filled.read("export", "--format", "csv", "--output", filled.journal).failed("would replace", 1)
    backup = shutil.copy(filled.journal, tmp_path / "backup.db")
    filled.read("export", "--format", "csv", "--output", backup).failed("would replace", 1)


@pytest.mark.parametrize(
    "topic", ["KeywordSync.Sent", "KeywordSync.Decided", "RetentionBatch.Archived"]
)
def test_replay_finds_a_history_with_an_event_missing(filled, topic):
    sql(
        filled.journal,
        f"DELETE FROM stored_events WHERE rowid = "
        f"(SELECT MAX(rowid) FROM stored_events WHERE topic = '{topic}')",
    )
    assert "missing" in filled.read("replay").failed("differs", exit_code=4).stdout


def test_replay_does_not_guess_at_counts_that_were_never_fetched(world):
    world.settings["keywords"]["count_documents"] = False
    world.queue(change(1))
    world.run("keywords").ok()

    outcome = world.read("replay", "--set", "OnBaseKeywordSync.getdocumentcount=True")

    assert outcome.lines[2].endswith("were not counted, so the outcome cannot be known")


def test_replay_decides_a_failed_record_again_too(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    world.read("replay").ok()

    outcome = world.read("replay", "--set", "keywords.custom_queries=LEGAL|Legal Query")

    assert outcome.lines[1].startswith("  stored:   fail (BR-OBKS-008)")
    assert '(custom query "Legal Query")' in outcome.lines[2]


@pytest.mark.parametrize(
    ("old", "new", "objection"),
    [
        ('"document_handle":5001', '"document_handle":0', "0 is no document handle"),
        ('"reason":"no documents"', '"reason":"same value"', "to be skipped"),
        ('"reason":"no documents"', '"reason":"already sent"', "to be skipped"),
        ('"reason":"no documents"', '"reason":"newer value sent"', "to be skipped"),
        ('"reason":"no documents"', '"reason":"update without documents"', "to be skipped"),
        ('"size_limit":2', '"size_limit":1', "not one batch of up to 1"),
    ],
)
def test_replay_finds_what_a_faulty_release_could_have_written(world, old, new, objection):
    world.queue(change(1), change(2, documents=0))
    world.imaging.claims = due("1B", "2B")
    world.settings["retention"]["batch_size"] = 2
    for job in ("keywords", "retention"):
        world.run(job).ok()
    sql(world.journal, f"UPDATE stored_events SET state = replace(state, '{old}', '{new}')")
    assert objection in world.read("replay").failed("differs", exit_code=4).stdout


def test_replay_finds_a_claim_archived_twice(filled):
    sql(filled.journal, "DELETE FROM event_tags")  # so the job forgets the first archive
    filled.imaging.retention_marks.clear()
    filled.run("retention").ok()
    assert "an earlier batch has archived 0042" in filled.read("replay").stdout


def test_an_export_accounts_for_dismissals_and_batches(world, tmp_path):
    world.queue(change(1), change(2, dtg="LEGAL"))
    world.imaging.claims = due("1B", "2B")
    world.settings["retention"]["batch_size"] = 1
    world.faults.add("after call", fakes.lose_reply, "2B")
    for command in (["keywords"], ["dismiss", 2, "--reason", "Why"], ["keywords"], ["retention"]):
        world.run(*command)

    lines = world.read("export", "--output", tmp_path / "e.csv").ok().lines

    records, batches = lines[-2:]
    assert "2 new = 1 sent + 0 skipped + 1 dismissed" in records
    assert "2 new = 1 marked + 0 superseded + 0 withdrawn + 1 carried forward" in batches
    then = world.read("history", "--record", 2, "--until", "9999-12-31").ok().lines[-1]
    assert then == "  record 2: dismissed, and marked processed"
