"""The overview's outcomes, the report and the export, in a real browser."""

import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from adapters.console.pages import create_app
from adapters.console.server import ConsoleServer
from adapters.evidence.files import Files
from application.audit.outcomes import FAILED, Outcomes
from domain.journal.run import Job
from tests import fakes
from tests.doctor import sql
from tests.e2e.test_console import HOSTILE
from tests.steps.periods import set_clock
from tests.world import World, change, due


@pytest.fixture(scope="module")
def spring(tmp_path_factory):
    """One record of three calls in January; a failure of each job, and a dead day, in March."""
    world = World(tmp_path_factory.mktemp("spring"))
    set_clock(world, datetime.fromisoformat("2025-01-20 09:00"))
    updates = tuple(update for n in (1, 2, 3) for update in change(n).updates)
    world.queue(replace(change(1), updates=updates))
    world.run("keywords").ok()

    set_clock(world, datetime.fromisoformat("2025-03-03 09:00"))
    world.queue(change(4, dtg=HOSTILE), change(5))
    world.imaging.claims = due("7000009B")
    world.faults.add("before call", fakes.refuse("OnBase"), "7000005A")
    world.faults.add("after call", fakes.lose_reply, "7000009B")
    for command in (["keywords", "--keep-going"], ["keywords", "--keep-going"], ["retention"]):
        world.run(*command)

    set_clock(world, datetime.fromisoformat("2025-03-05 09:00"))
    world.faults.add("before clear", fakes.shut_out)
    for _ in range(2):
        world.run("keywords")
    return world.journal


@pytest.fixture
def site(spring, world):
    """The console on a copy of that journal. While `gate` is shut, whole readings wait."""
    shutil.copy(spring, world.journal)
    world.gate = threading.Event()
    world.gate.set()

    @contextmanager
    def open_journal():
        if threading.current_thread().name.endswith("(_run)"):
            world.gate.wait()
        with world.store.read() as journal:
            yield journal

    app = create_app(open_journal, list, [], Files(), world.clock)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    world.url = f"http://127.0.0.1:{server.port}/"
    yield world
    world.gate.set()
    server.shutdown()


@pytest.fixture
def page(browser, site):
    with browser.new_page(base_url=site.url) as page:
        yield page


def titles(page, job, shape):
    card = page.get_by_role("region", name=job)
    expect(card).to_be_visible(timeout=30_000)
    return card.locator(f"{shape} title").all_text_contents()


def ask_for_report(page, since, until):
    page.goto("report")
    page.get_by_label("Since").fill(since)
    page.get_by_label("Until").fill(until)
    page.get_by_role("button", name="Make the report").click()


def test_the_overview_keeps_old_days_and_counts_records_not_calls(page):
    page.goto("")
    assert titles(page, "Keyword job: records", "rect")[0] == "2025-01-20: 1 sent"


def test_the_overview_keeps_the_failures_of_the_two_jobs_apart(page):
    page.goto("")
    assert titles(page, "Keyword job: records", "rect")[1:] == ["2025-03-03: 2 failed"]
    assert titles(page, "Retention job: batches", "rect") == ["2025-03-03: 1 failed"]


def test_the_overview_takes_a_legal_hold_for_no_failure(world):
    world.imaging.claims = due("05000001B", "05000002B")
    hold = ("legal-hold", "add", "05000002B", "--reason", "Placed at the last moment")
    world.faults.add("before call", lambda: world.run(*hold), times=1)
    world.faults.add("before call", fakes.unavailable(), times=1)
    assert "1 stopped by a legal hold" in world.run("retention").ok().stdout

    with world.store.read() as journal:
        _, batches = Outcomes().read_on(journal, lambda _: None)
    assert [day[FAILED] for day in batches.days.values()] == [0]


def test_the_overview_shows_a_day_on_which_every_run_failed(page):
    page.goto("")
    assert titles(page, "Keyword job: records", ".runs-none")[-1] == "2025-03-05: 2 runs, 2 failed"
    page.get_by_text("Every day, as a table").first.click()
    day = page.get_by_role("row").filter(
        has=page.get_by_role("link", name="2025-03-05", exact=True)
    )
    expect(day.get_by_role("cell")).to_have_text(["2025-03-05", *"000000", "2", "0", "2", "2", "0"])


def test_the_overview_tells_a_run_at_work_from_one_that_was_killed_and_what_waits(page, site):
    site.queue(replace(change(6), queued=site.clock.now() - timedelta(hours=3)), change(7))
    site.faults.add("before call", fakes.crash)
    site.queue(change(3))
    site.run("keywords")
    card = page.locator("section", has=page.get_by_role("heading", name="Keyword job", exact=True))

    page.goto("")
    expect(card.locator(".badge")).to_have_text(["interrupted"])
    expect(card).to_contain_text("the oldest for 3 hours")
    expect(page.locator("#health")).to_contain_text("The last keywords run was interrupted")

    with site.store.lock(Job.KEYWORDS):
        page.goto("")
    expect(card.locator(".badge")).to_have_text(["running", "failed with exit code 5"])


def test_the_overview_spans_years_in_a_chart_of_the_same_size(page, site):
    site.run("keywords")
    page.goto("")
    assert titles(page, "Keyword job: records", "rect")[0].startswith("2025-01-20 to ")
    expect(page.get_by_role("heading", name="days to a bar").first).to_be_visible()


def test_the_overview_follows_the_journal_as_it_grows_and_when_it_is_replaced(page, site, spring):
    for change_it, totals in (
        (lambda: None, "3 new = 1 sent"),
        (lambda: (site.queue(change(6)), site.run("keywords")), "4 new = 2 sent"),
        (lambda: shutil.copy(spring, site.journal), "3 new = 1 sent"),
    ):
        change_it()
        page.goto("")
        expect(page.get_by_text(totals)).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(
    ("path", "meanwhile", "at_last"),
    [
        ("", "Counting", "3 new = 1 sent"),
        ("report?since=2025-03-01", "Verifying", "passed as it was read"),
        ("export/download?format=csv", "Verifying", "passed as it was read"),
    ],
)
def test_no_page_waits_for_a_long_reading(page, site, path, meanwhile, at_last):
    site.gate.clear()
    page.goto(path)
    expect(page.get_by_role("status")).to_contain_text(meanwhile)
    expect(page.get_by_text(at_last)).to_have_count(0)
    site.gate.set()
    expect(page.get_by_text(at_last)).to_be_visible(timeout=30_000)


def test_the_report_page_and_its_workbook_agree_and_values_stay_text(page):
    ask_for_report(page, "2025-03-04", "2025-03-31")
    exceptions = page.get_by_role("table", name="Exceptions")
    expect(exceptions.get_by_role("row")).to_have_count(4, timeout=30_000)
    expect(exceptions.get_by_role("row").nth(1)).to_contain_text("28 d 15 h")
    assert HOSTILE.replace("\x1b", r"\x1b") in exceptions.inner_text()
    assert page.locator("script, img").count() == 0

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the workbook").click()
    with Path(download.value.path()).open("rb") as file:
        summary = dict(openpyxl.load_workbook(file)["Summary"].values)
    assert summary["Records"].startswith("2 brought forward + 0 new")
    assert page.locator("dd").all_text_contents() == list(summary.values())[:-1]

    exceptions.get_by_role("link", name="record 5").click()
    expect(page.get_by_role("heading", name="Record 5")).to_be_visible()


def test_a_report_asked_for_during_another_gets_its_own_answer(page, site):
    site.gate.clear()
    ask_for_report(page, "2025-01-01", "2025-01-31")
    expect(page.get_by_role("status")).to_be_visible()
    january = page.url
    ask_for_report(page, "2025-03-01", "2025-03-31")
    site.gate.set()
    expect(page.get_by_text("0 brought forward + 2 new")).to_be_visible(timeout=30_000)
    page.goto(january)
    expect(page.get_by_text("0 brought forward + 1 new = 1 sent")).to_be_visible(timeout=30_000)


@pytest.mark.parametrize(
    ("path", "file"), [("report?since=2025-01-01", "workbook"), ("export/download", "file")]
)
def test_a_journal_edited_since_the_last_check_gives_no_figure_and_no_file(page, site, path, file):
    page.goto(path)
    expect(page.get_by_text("passed as it was read")).to_be_visible(timeout=30_000)
    sql(site.journal, "UPDATE stored_events SET state = replace(state, 'OKAFOR', 'PATEL')")

    page.goto(path)

    expect(page.get_by_role("alert")).to_contain_text("fails verification", timeout=30_000)
    expect(page.get_by_text("brought forward")).to_have_count(0)
    assert page.request.get(f"{page.url.partition('?')[0]}/{file}").status == 404


@pytest.mark.parametrize(
    ("path", "button"), [("report", "Make the report"), ("export", "Download")]
)
def test_a_mistyped_date_keeps_the_form(page, path, button):
    page.goto(path)
    page.get_by_label("Since").fill("2025-03-01")
    page.get_by_label("Until").fill("2025-02-30")
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("alert")).to_contain_text('"2025-02-30" is not a date')
    expect(page.get_by_label("Since")).to_have_value("2025-03-01")


@pytest.mark.parametrize("path", ["", "report?since=2025-01-01"])
def test_a_narrow_page_does_not_scroll_sideways(page, path):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(path)
    expect(page.get_by_text("3 new = 1 sent")).to_be_visible(timeout=30_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_overview_is_not_healthy_while_the_jobs_distrust_the_journal(world, monkeypatch):
    world.run("keywords").ok()
    backup = shutil.copy(world.journal, world.folder / "backup.db")
    world.run("keywords").ok()
    overviews = []
    monkeypatch.setattr(
        ConsoleServer, "__init__", lambda server, app, _: vars(server).update(app=app, url="")
    )
    monkeypatch.setattr(
        ConsoleServer, "serve", lambda s: overviews.append(s.app.test_client().get("/").text)
    )

    world.read("console").ok()
    shutil.copy(backup, world.journal)
    world.read("console").ok()

    assert [("Healthy" in text, "onbase-sync adopt" in text) for text in overviews] == [
        (True, False),
        (False, True),
    ]
