"""The overview, its open problems and its outcomes by day, in a real browser."""

import re
import shutil
from dataclasses import replace
from datetime import datetime

import pytest
from playwright.sync_api import expect

from adapters.console.paging import PAGE_SIZE
from application.audit.outcomes import FAILED, Outcomes
from domain.journal.run import Job
from tests import fakes
from tests.pages import follow, rows_of, visit
from tests.steps.periods import set_clock
from tests.world import change, due


@pytest.fixture
def page(browser, month):
    with visit(browser, month) as page:
        page.goto("./")
        yield page


def verdict(page):
    return page.get_by_role("region", name="Verdict")


def titles(page, job, shape):
    card = page.get_by_role("region", name=job)
    expect(card).to_be_visible(timeout=30_000)
    return card.locator(f"{shape} title").all_text_contents()


# The verdict


def test_it_opens_with_the_gap_and_then_the_verdict(page):
    heading, gap, lead = [line for line in page.inner_text("main").splitlines() if line][:3]
    assert heading == "Overview"
    assert gap.startswith("The journal was restored or replaced")
    assert lead == f"{page.locator('.problems td.about').count()} open problems. 3 need a person."


def test_a_problem_has_its_claim_keyword_cause_and_links(page):
    group = verdict(page).locator("tbody", has=page.get_by_role("link", name="record 23"))
    expect(group).to_contain_text("OnBase refused the call.")
    expect(group).to_contain_text("CLAIM SECURED FLAG")
    expect(group).to_contain_text("The documents may be unsecured. OnBase said no")
    expect(group.get_by_role("link")).to_have_text(["record 23", "claim number 7000001A"])
    in_doubt = verdict(page).locator("tbody", has_text="Nobody knows whether OnBase archived")
    expect(in_doubt.get_by_role("link")).to_contain_text(["batch", "05000101B", "05000102B"])
    follow(page, "claim number 7000001A")
    expect(page.get_by_role("heading", level=1)).to_have_text("Claim number 7000001A")


def test_commands_are_shown_only_on_request(page):
    assert not re.search("onbase-sync |exit code|elease 1", page.inner_text("main"))
    verdict(page).locator("tbody", has_text="record 24").get_by_text("What to do").first.click()
    assert "onbase-sync dismiss 24" in page.inner_text("main")


def test_an_old_copy_is_no_emergency_but_the_live_journal_is_overdue(browser, world):
    set_clock(world, datetime.fromisoformat("2025-03-03 09:00"))
    world.run("keywords").ok()
    set_clock(world, datetime.fromisoformat("2025-03-24 10:00"))

    with visit(browser, world) as copy:
        copy.goto("./")
        expect(verdict(copy).locator(".lead")).to_have_text("No open problems.")
        expect(verdict(copy)).to_contain_text("last event, at 2025-03-03 09:00")
        expect(verdict(copy)).to_contain_text("If it is the live journal, a job is overdue")
        expect(copy.locator(".critical")).to_have_count(0)
    with visit(browser, world, is_live=True) as live:
        live.goto("./")
        expect(verdict(live).locator(".lead")).to_have_text("A job is overdue.")
        expect(verdict(live)).to_contain_text("It has not run for 21 days.")


@pytest.mark.parametrize(("is_live", "badge"), [(False, "Warning"), (True, "Needs a person")])
def test_age_makes_a_warning_critical_only_in_the_live_journal(browser, world, is_live, badge):
    set_clock(world, datetime.fromisoformat("2025-03-03 09:00"))
    world.queue(change(1))
    world.faults.add("before call", fakes.unreachable)
    world.run("keywords")
    set_clock(world, datetime.fromisoformat("2025-03-24 10:00"))
    with visit(browser, world, is_live=is_live) as page:
        page.goto("./")
        assert set(page.locator(".problems .badge").all_text_contents()) == {badge}


def test_a_journal_that_the_jobs_distrust_is_a_problem(browser, world):
    world.run("keywords").ok()
    backup = shutil.copy(world.journal, world.folder / "backup.db")
    world.run("keywords").ok()
    with visit(browser, world) as page:
        page.goto("./")
        expect(verdict(page)).to_contain_text("No open problems.")
        shutil.copy(backup, world.journal)
        page.reload()
        expect(verdict(page)).to_contain_text("The journal may be the wrong one")


def test_many_problems_of_one_cause_hide_no_other_and_can_be_read_in_full(browser, world):
    records = range(100, 100 + PAGE_SIZE + 20)
    world.queue(*(change(n, dtg="LEGAL") for n in records), change(300))
    world.faults.add("before call", fakes.refuse("OnBase"))
    world.run("keywords", "--keep-going")
    with visit(browser, world) as page:
        page.goto("./")
        expect(verdict(page)).to_contain_text("and 115 more")
        expect(verdict(page)).to_contain_text("record 300")
        follow(page, "All 122 open problems")
        shown = page.get_by_role("link", name="record").all_text_contents()
        follow(page, "Later")
        shown += page.get_by_role("link", name="record").all_text_contents()
    assert shown == [f"record {n}" for n in (*records, 300)]


def test_a_run_at_work_is_told_from_one_that_was_killed(browser, world):
    world.run("keywords").ok()
    world.queue(change(1), change(2))
    world.faults.add("before call", fakes.crash)
    world.run("keywords")
    with visit(browser, world) as page:
        card = page.get_by_role("region", name="Keyword job", exact=True)
        page.goto("./")
        expect(card.locator(".badge")).to_have_text(["interrupted"])
        expect(card).to_contain_text("1 record, the oldest since")
        endings = [row.split(" | ")[1:3] for row in rows_of(page, "The latest runs")]
        assert endings == [["keywords", "interrupted"], ["keywords", "succeeded"]]

        with world.store.lock(Job.KEYWORDS):
            page.reload()
        expect(card.locator(".badge")).to_have_text(["running", "succeeded"])
        expect(verdict(page)).to_contain_text("No open problems.")


# Outcomes by day


def counts_in(page, table, row):
    """That row's counts, by their headings."""
    headings = page.get_by_role("table", name=table).locator("thead th").all_text_contents()
    [cells] = [each.split(" | ") for each in rows_of(page, table) if each.startswith(row)]
    return dict(zip(reversed(headings), reversed(cells[1:]), strict=False))


def test_the_charts_say_what_they_count_and_keep_the_jobs_apart(page):
    assert titles(page, "Keyword job: records", "rect") == [
        "2025-03-03: 19 records sent",
        "2025-03-03: 1 record skipped",
        "2025-03-10: 10 records sent",
        "2025-03-10: 2 records failed",
    ]
    assert titles(page, "Retention job: batches", "rect") == [
        "2025-03-12: 1 batch marked",
        "2025-03-12: 1 batch failed",
    ]
    assert titles(page, "Keyword job: records", ".runs-none") == ["2025-03-10: 2 runs, 2 failed"]


@pytest.mark.parametrize(
    ("day", "records", "calls", "runs"),
    [("2025-03-03", 19, 21, ["succeeded"]), ("2025-03-10", 10, 10, ["interrupted", "failed"])],
)
def test_a_day_ties_to_its_runs_even_if_one_was_killed(page, day, records, calls, runs):
    page.get_by_text("Every day, as a table: records").click(timeout=30_000)
    of_day = counts_in(page, "Records by day", day)
    assert (of_day["Records sent"], of_day["Calls sent"]) == (str(records), str(calls))

    page.get_by_role("table", name="Records by day").get_by_role("link", name=day).click()

    total = counts_in(page, "Records by run", "The whole day")
    assert total.items() <= of_day.items()
    *of_runs, _ = [row.split(" | ") for row in rows_of(page, "Records by run")]
    assert [row[2] for row in of_runs] == runs
    columns = zip(*(reversed(row[3:]) for row in of_runs), strict=True)
    assert [str(sum(map(int, column))) for column in columns] == list(total.values())


def test_a_run_gives_both_its_records_and_its_calls(page):
    assert rows_of(page, "The latest runs")[-1].endswith(
        "Records: 20 listed, 19 sent, 1 skipped. Calls: 21 sent."
    )


def test_a_day_that_is_no_date_is_refused(page):
    assert page.goto("day/2025-02-30").status == 400
    expect(page.get_by_text('"2025-02-30" is not a date')).to_be_visible()


def test_a_legal_hold_is_no_failure(world):
    world.imaging.claims = due("05000001B", "05000002B")
    hold = ("legal-hold", "add", "05000002B", "--reason", "Placed at the last moment")
    world.faults.add("before call", lambda: world.run(*hold), times=1)
    world.faults.add("before call", fakes.unavailable(), times=1)
    assert "1 stopped by a legal hold" in world.run("retention").ok().stdout

    with world.store.read() as journal:
        _, batches = Outcomes().read_on(journal, lambda _: None)
    assert [day[FAILED] for day in batches.days.values()] == [0]


def test_the_chart_follows_the_journal_as_it_grows_and_when_it_is_replaced(browser, world):
    set_clock(world, datetime.fromisoformat("2025-01-20 09:00"))
    world.queue(replace(change(1), updates=(*change(1).updates, *change(2).updates)))
    world.run("keywords").ok()
    backup = shutil.copy(world.journal, world.folder / "backup.db")
    with visit(browser, world) as page:
        page.goto("./")
        assert titles(page, "Keyword job: records", "rect") == ["2025-01-20: 1 record sent"]

        set_clock(world, datetime.fromisoformat("2026-06-01 09:00"))
        world.queue(change(3))
        world.run("keywords").ok()
        page.reload()
        assert titles(page, "Keyword job: records", "rect")[0].startswith("2025-01-20 to ")
        expect(page.get_by_text("2 new = 2 sent")).to_be_visible()

        shutil.copy(backup, world.journal)
        page.reload()
        expect(page.get_by_text("1 new = 1 sent")).to_be_visible(timeout=30_000)
