"""The keyword job over real HTTP."""

import copy
import io
import json
import sys
import weakref
from itertools import pairwise

import pytest

from adapters.sandbox.backlog import Backlog, generate
from adapters.sandbox.documents import SandboxDocuments
from application.keywords.dispatch import MAX_RECORDS_AHEAD
from application.keywords.plan import PendingRecords
from tests import legacy
from tests.site import backlog, listed
from tests.world import change

FIELDS = ("QueryKeywordType", "QueryKeywordValue", "Action", "DataType", "DataValue")


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("counting", [True, False])
def test_onbase_receives_exactly_the_calls_that_the_rules_demand(
    start_site, asynchronous, counting
):
    contents = generate(records=300, claims=0, seed=11 + asynchronous + 2 * counting)
    records = sorted(copy.deepcopy(contents.records), key=lambda record: record["Id"])
    kept = [record for record in records if record["PersonId"] not in contents.unknown_persons]
    documents, demanded = SandboxDocuments(records), []
    for record in kept:
        for key_type, key, action, keyword, value in legacy.calls_for(record, counting):
            query = f"{record['DocTypeGroup'].title()} Query"
            demanded.append((query, key_type, key, action, keyword, value))
            documents.update(query, key_type, key, keyword, value)
    site = start_site(contents)
    site.settings["keywords"] |= {"asynchronous": asynchronous, "count_documents": counting}

    site.run("keywords").ok()

    calls = site.onbase.updates
    received = [
        tuple(call.one(f"INS_{name}") for name in ("CustomQuery", *FIELDS)) for call in calls
    ]
    in_order = (lambda calls: sorted(calls, key=repr)) if asynchronous else list
    assert len(demanded) > 150 and len(kept) < len(records)  # noqa: PT018
    assert in_order(received) == in_order(demanded)
    assert {call.one("INS_RequestType_Collection") for call in calls} == {
        "ASYNCHRONOUS" if asynchronous else "SYNCHRONOUS"
    }
    assert site.onbase.documents.all == documents.all
    assert site.imaging.marks == [record["Id"] for record in kept]
    site.run("replay").ok()


@pytest.mark.parametrize(("sleep_ms", "loses_calls"), [(0, True), (250, False)])
def test_the_throttle_keeps_onbase_from_losing_calls(start_site, sleep_ms, loses_calls):
    site = start_site(backlog(records=3))
    site.pace(onbase_ms=0, imaging_ms=0, min_gap_ms=sleep_ms or 60_000)
    site.settings["keywords"]["sleep_ms"] = sleep_ms

    site.run("keywords").ok()

    adjusters = [keywords["ADJUSTER"] for keywords in site.documents().values()]
    assert adjusters == ["OKAFOR"] * 2 + ["LEE" if loses_calls else "OKAFOR"] * 4
    assert all(b.arrived - a.answered >= sleep_ms / 1000 for a, b in pairwise(site.onbase.updates))


def test_the_log_has_a_block_for_each_record(start_site):
    lines = start_site(backlog(records=1)).run("keywords").ok().lines
    assert lines[1:-1] == [
        "1 unprocessed record in Imaging.",
        "",
        "image_keyword_sync ID: 1",
        "Trigger type: CLAIM NUMBER 7000001A",
        "Doc type group: CLAIMS",
        "Keyword: ADJUSTER",
        "Prior value: Lee",
        "New value: Okafor",
        "Updates with documents: 1, total documents: 2",
        "Update: CLAIM NUMBER 7000001A, documents: 2",
        "Update sent to OnBase - update doc handle: 900001",
        "",
        "Summary: 1 call sent, 0 skipped, 0 failed; 1 record marked (1 sent now or earlier)",
    ]


def test_no_value_forges_a_log_line_or_crashes_a_legacy_code_page(start_site, monkeypatch):
    prior = "x\r\nSeal: forged\x1b[2J\u2028\u202e\ud800 漢"
    site = start_site(Backlog([listed(1, PriorValue=prior)]))
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")

    stdout, _ = site.spawn("keywords").communicate()

    assert r"Prior value: x\r\nSeal: forged\x1b[2J\u2028\u202e\ud800 \u6f22" in stdout.splitlines()
    assert site.imaging.marks == [1]


def test_a_closed_log_does_not_stop_the_run(start_site):
    site = start_site(backlog(records=5))
    with site.spawn("keywords") as process:
        process.stdout.close()
        assert process.wait() == 0
        assert "the log is lost" in process.stderr.read()
    assert site.imaging.marks == [1, 2, 3, 4, 5]


def test_a_json_log_has_one_object_a_line(start_site):
    site = start_site(backlog(records=2))
    site.fault_on.add("7000002A")

    outcome = site.run("--log-format", "json", "keywords")

    assert len({line["run"] for line in outcome.objects}) == 1
    assert [line["record"] for line in outcome.objects if "doc handle" in line["message"]] == [1]
    assert outcome.objects[-2]["counts"]["sent"] == 1
    assert json.loads(outcome.stderr)["level"] == "error"


@pytest.mark.parametrize("is_terminal", [True, False])
def test_the_progress_bar_shows_on_a_terminal_only(monkeypatch, is_terminal):
    from adapters.cli.terminal import Terminal

    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    with Terminal().progress("Records", 7) as advance:
        advance(7)
    assert ("7/7" in screen.getvalue()) == is_terminal


def test_all_legacy_settings_can_come_from_the_environment_api(start_site):
    site = start_site(backlog(records=1))
    site.environment.values |= {
        "OnBaseKeywordSync.onbaseasync": "True",
        "OnBaseKeywordSync.getdocumentcount": "false",
        "OnBaseKeywordSync.onbaseclientsleepmilliseconds": "0",
        "OnBaseKeywordSync.customquerymappings": "CLAIMS|Claims Query~",
        "OnBaseKeywordUpdateServiceUrl": site.settings.pop("keywords")["url"],
    }
    assert "Update sent to OnBase" in site.run("keywords").ok().lines


def test_a_run_does_not_keep_the_records_that_it_has_marked(world, monkeypatch):
    given, alive, take = [], [], PendingRecords.take

    def take_and_count(pending, record_id):
        taken = take(pending, record_id)
        given.append(weakref.ref(taken.sync))
        alive.append(sum(each() is not None for each in given))
        return taken

    monkeypatch.setattr(PendingRecords, "take", take_and_count)
    world.queue(*map(change, range(1, 101)))
    world.run("keywords").ok()
    assert len(alive) == 100
    assert max(alive) < 2 * MAX_RECORDS_AHEAD
