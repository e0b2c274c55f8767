"""Real processes, killed, stopped and run side by side, on both stores."""

import signal
import sys
import threading
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.doctor import sql
from tests.site import backlog, is_mark, is_post, listed

PATIENCE_S = 60  # only ever used up by a test that is failing
ADVISORY_LOCKS = (
    "FROM pg_locks JOIN pg_database d ON d.oid = database "
    "WHERE locktype = 'advisory' AND d.datname = current_database()"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@contextmanager
def paused(site, system, when, arguments, *, nth=1, effect_first=False):
    """Runs the product until the server has its nth such request, and withholds the reply."""
    reached, released, seen = threading.Event(), threading.Event(), []

    def pause(request, app):
        seen.append(request)
        if len(seen) != nth:
            return app(request)
        reply = app(request) if effect_first else None
        reached.set()
        released.wait(PATIENCE_S)
        return reply

    site.intercept(system, pause, when)
    with site.spawn(*arguments) as process:
        try:
            assert reached.wait(PATIENCE_S)
            yield process
        finally:
            released.set()
            process.output = process.communicate(timeout=PATIENCE_S)
    site.restore()


def kill(site, system, when, job, **moment):
    with paused(site, system, when, [job], **moment) as process:
        process.kill()
        process.wait()


def await_free_lock(site):
    """PostgreSQL notices a killed client a moment later."""
    held = f"SELECT 1 {ADVISORY_LOCKS}"
    for _ in range(PATIENCE_S * 100):
        if not isinstance(site.journal, str) or not sql(site.journal, held):
            return
        threading.Event().wait(0.01)


def is_clear(request):
    return "Invalid" in request.path


@pytest.mark.parametrize("effect_first", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(
    ("system", "when", "nth", "asynchronous"),
    [
        ("Imaging", is_clear, 1, False),
        ("OnBase", is_post, 2, False),
        ("Imaging", is_mark, 2, False),
        ("OnBase", is_post, 2, True),
        ("Imaging", is_mark, 2, True),
    ],
)
def test_a_killed_keyword_run_loses_nothing(
    start_site, journal, system, when, nth, asynchronous, effect_first
):
    contents = backlog()
    contents.records = [listed(n, ClaimNumber=f"C{n % 3}", NewValue=f"V{n}") for n in range(1, 7)]
    site = start_site(contents, journal)
    site.settings["keywords"]["asynchronous"] = asynchronous

    kill(site, system, when, "keywords", nth=nth, effect_first=effect_first)
    await_free_lock(site)
    assert "unsealed" in site.run("verify").ok().stdout
    site.run("keywords").ok()

    final = {
        keywords["CLAIM NUMBER"]: keywords["ADJUSTER"] for keywords in site.documents().values()
    }
    assert final == {"C1": "V4", "C2": "V5", "C0": "V6"}
    history = site.history()
    assert [row["record"] for row in history if row["event"] == "Processed"] == [1, 2, 3, 4, 5, 6]
    assert site.imaging.records == {}
    calls = Counter(call.one("INS_DataValue") for call in site.onbase.updates)
    repeated = {value for value, times in calls.items() if times > 1}
    assert repeated <= {
        row["new_value"] for row in history if row["stored"].get("possible_duplicate")
    }
    assert asynchronous or calls.total() <= 7
    site.run("replay").ok()


@pytest.mark.parametrize("effect_first", [False, True], ids=["before", "after"])
@pytest.mark.parametrize(("system", "when"), [("OnBase", is_post), ("Imaging", is_mark)])
def test_a_killed_retention_run_archives_no_claim_twice(
    start_site, journal, system, when, effect_first
):
    site = start_site(backlog(claims=3), journal, batch_size=1)

    kill(site, system, when, "retention", nth=2, effect_first=effect_first)
    await_free_lock(site)
    if system == "OnBase":
        site.run("retention").failed("onbase-sync resolve")
        assert site.retained == [1, 3]
        stuck = site.run("status", "--json").objects[0]["stuck"]
        [batch] = [problem for problem in stuck if problem["kind"] == "batch"]
        found = site.retention_document_of("05000002B")
        finding = ("--archived", found) if found else ("--not-archived",)
        site.run("resolve", batch["id"], *finding, "--reason", "Looked in OnBase").ok()
    site.run("retention").ok()

    assert sorted(site.archived) == [["05000001B"], ["05000002B"], ["05000003B"]]
    assert set(site.retained) == {1, 2, 3}
    site.run("verify").ok()


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_signal_lets_the_call_in_flight_finish(start_site, stop):
    site = start_site(backlog(records=4))
    site.settings["keywords"]["sleep_ms"] = 200

    with paused(site, "OnBase", is_post, ["keywords"], nth=2, effect_first=True) as process:
        process.send_signal(stop)

    stdout, stderr = process.output
    assert (process.returncode, site.imaging.marks) == (5, [1, 2])
    assert "asked to stop" in stderr
    assert stdout.splitlines()[-1].startswith("Seal: ")


@posix_only
def test_a_service_outlives_failures_and_stops_cleanly(start_site):
    site = start_site(backlog(records=1))
    site.drop_reply_on.add("7000001A")

    arguments = ["keywords", "--every", "0.05s"]
    with paused(site, "Imaging", is_clear, arguments, nth=3, effect_first=True) as process:
        process.terminate()

    stdout, stderr = process.output
    assert (process.returncode, site.imaging.marks) == (0, [1])
    assert (stdout.count("Seal: "), stderr.count("Error: ")) == (3, 1)


def test_beside_a_running_job(start_site, journal):
    site = start_site(backlog(records=2, claims=1), journal)

    with paused(site, "OnBase", is_post, ["keywords"], effect_first=True) as process:
        requests = len(site.requests)
        site.run("keywords").failed("another keywords run", exit_code=3)
        assert len(site.requests) == requests

        site.run("retention").ok()
        for reading in (["status"], ["history"], ["replay"], ["verify"], ["keywords", "--dry-run"]):
            site.run(*reading).ok()

    assert (process.returncode, site.imaging.marks, site.retained) == (0, [1, 2], [1])
    assert "2 seals" in site.run("verify").ok().stdout


def test_a_run_that_loses_its_advisory_lock_stops(start_site, postgres_url):
    site = start_site(backlog(claims=2), postgres_url, batch_size=1)

    with paused(site, "Imaging", is_mark, ["retention"], effect_first=True) as process:
        sql(postgres_url, f"SELECT pg_terminate_backend(pid, 10000) {ADVISORY_LOCKS}")

    assert process.returncode == 5
    assert "lost its lock" in process.output[1]
    assert site.archived == [["05000001B"]]
    site.run("retention").ok()
    assert site.archived == [["05000001B"], ["05000002B"]]


def test_a_standby_takes_over_from_the_journal_alone(start_site, postgres_url, tmp_path):
    site = start_site(backlog(claims=1), postgres_url)
    kill(site, "Imaging", is_mark, "retention")
    await_free_lock(site)
    site.settings_file = tmp_path / "standby" / "settings.toml"
    site.settings_file.parent.mkdir()

    site.run("retention").ok()

    assert (site.archived, site.retained) == ([["05000001B"]], [1])
