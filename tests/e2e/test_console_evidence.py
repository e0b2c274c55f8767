"""The report, the export and their workbooks, as a real browser gets them."""

import re
import shutil
import threading
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from adapters.console.background import Background
from application.audit.report.tables import text_of
from tests.doctor import sql
from tests.pages import follow, rows_of, visit
from tests.steps.periods import table_of

MARCH = "report?since=2025-03-01&until=2025-03-31"
FORMS = [("report", "Make the report"), ("export", "Download")]
FOR_OPERATORS = "onbase-sync [a-z]|exit code|elease 1"


@pytest.fixture
def page(browser, month):
    with visit(browser, month) as page:
        yield page


@pytest.fixture
def gate(monkeypatch):
    """Until it is set, every reading in the background waits."""
    gate, advance = threading.Event(), Background._advance
    monkeypatch.setattr(Background, "_advance", lambda *given: gate.wait() and advance(*given))
    yield gate
    gate.set()


def expect_made(page):
    expect(page.get_by_text("passed as it was read")).to_be_visible(timeout=30_000)


def workbook_from(download):
    with Path(download.value.path()).open("rb") as file:
        return openpyxl.load_workbook(file)


def workbook_of_report(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the workbook").click()
    return workbook_from(download)


# The report


def test_the_report_opens_with_the_gap_the_verdict_and_the_problems_and_is_short(page):
    page.goto(MARCH)
    expect_made(page)
    text = page.inner_text("main")
    title, _, gap, verdict, first_problem = [line for line in text.splitlines() if line][:5]
    assert title.startswith("Control report")
    assert gap.startswith("The journal was restored or replaced")
    assert "open at the period's end, of which 3 needed a person" in verdict
    assert first_problem.startswith("Needs a person")
    assert len(text.split()) < 600
    assert "31 accepted by OnBase: 30 confirmed, 1 lost" in text
    expect(page.get_by_role("table", name="Signatures")).to_contain_text("Reviewed by")

    lost = page.get_by_role("table", name="Open problems").locator("tr", has_text="record 25")
    expect(lost.first).to_contain_text("claim number 7000025A CLAIM SECURED FLAG")
    follow(page, "record 25")
    expect(page.get_by_role("heading", level=1)).to_have_text("Record 25")


def test_the_reports_tables_unfold_and_are_printed(page):
    page.goto(MARCH)
    expect_made(page)
    deletions = page.get_by_role("table", name="Claims sent for deletion")
    expect(deletions).to_be_hidden()
    page.get_by_text("Deletions (102 rows)").click()
    claims = [row.split(" | ")[0] for row in rows_of(page, "Claims sent for deletion")]
    assert claims == [f"05{n:06}B" for n in range(1, 103)]

    page.get_by_text("Exceptions (").click()
    assert page.locator("#exceptions").evaluate("card => card.scrollWidth <= card.clientWidth")

    page.emulate_media(media="print")
    printed = page.inner_text("main")
    assert "Ortiz v. Acme" in printed
    assert "21 days 15 hours" in printed
    assert re.findall(FOR_OPERATORS, printed) == []


def test_the_workbook_has_what_the_page_has(page):
    page.goto(MARCH)
    expect_made(page)
    book = workbook_of_report(page)

    summary = [line for line in book["Summary"].values if any(line)]
    labels, texts = zip(*summary, strict=True)
    assert labels[:4] == (page.inner_text("h1"), "Period", "Note", "Verdict")
    assert texts[3] == page.inner_text(".lead")
    problems = page.locator(".problems td.about").all_text_contents()
    assert sorted(labels[4 : 4 + len(problems)]) == sorted(problems)
    assert list(texts[4 + len(problems) : -2]) == page.locator("dd").all_text_contents()
    assert labels[-2:] == ("Prepared by", "Reviewed by")

    assert len(table_of(book, "Claims sent for deletion")) == 102
    holds = table_of(book, "Legal holds in force at the end")
    assert {hold["Reason"] for hold in holds} == {"Ortiz v. Acme", "Doe v. Acme"}
    settings = table_of(book, "Settings in force at the end")
    assert {row["Setting"]: row["Value"] for row in settings}["retention.batch_size"] == "100"
    ages = {row["About"]: row["Age"] for row in table_of(book, "Exceptions")}
    assert ages["record 24"] == "21 days 15 hours"
    assert re.findall(FOR_OPERATORS, str([list(sheet.values) for sheet in book])) == []


@pytest.mark.parametrize(
    ("time", "text"),
    [
        (timedelta(seconds=20), "under a minute"),
        (timedelta(minutes=59, seconds=45), "1 hour"),
        (timedelta(hours=4, minutes=30), "4 hours 30 minutes"),
        (timedelta(hours=23, minutes=59, seconds=45), "1 day"),
        (timedelta(days=40, hours=1, minutes=10), "40 days 1 hour"),
    ],
)
def test_a_length_of_time_is_told_in_its_two_largest_units(time, text):
    assert text_of(time) == text


def test_a_report_asked_for_during_another_gets_its_own_answer(page, gate):
    page.goto("report?until=2025-03-03")
    expect(page.get_by_role("status")).to_be_visible()
    first = page.url
    page.goto("report?since=2025-03-10")
    gate.set()
    expect(page.get_by_text("0 brought forward + 12 new")).to_be_visible(timeout=30_000)
    page.goto(first)
    expect(page.get_by_text("0 brought forward + 20 new")).to_be_visible(timeout=30_000)
    expect(page.locator(".lead")).to_contain_text("No problem was open")


# The export


def test_a_timeline_is_exported_with_the_titles_of_its_rules(page):
    page.goto("record/25")
    follow(page, "Export this timeline")
    with page.expect_download(timeout=30_000) as download:
        page.get_by_role("button", name="Download").click()
    book = workbook_from(download)
    assert dict(book["Summary"].values)["Filters"] == "record = 25"
    assert dict(book["Rules"].values)["BR-OBKS-009"] == "Flags reach OnBase as Y or N"


@pytest.mark.parametrize("question", ["record=999", "keyword=secured"])
def test_an_export_that_matches_nothing_says_so_and_starts_no_download(page, question):
    page.goto(f"export/download?{question}")
    expect_made(page)
    expect(page.get_by_role("alert")).to_contain_text("no events, so nothing was downloaded")
    expect(page.get_by_role("note").last).to_contain_text("No events match.")
    expect(page.locator("meta[http-equiv=refresh]")).to_have_count(0)


# Both


@pytest.mark.parametrize(("form", "button"), FORMS)
def test_the_form_takes_a_log_and_lists_the_seals_that_a_restore_lost(page, month, form, button):
    page.goto(form)
    page.get_by_label("Seals").fill(month.log)
    page.get_by_role("button", name=button).click()
    expect_made(page)
    expect(page.get_by_text("Lost in a restore: 1 given seal")).to_be_visible()
    expect(page.get_by_text(f"Read {month.log.count('Seal: ')} seals")).to_be_visible()


@pytest.mark.parametrize(("form", "button"), FORMS)
def test_a_seal_that_the_journal_lacks_gives_no_evidence(page, form, button):
    page.goto(form)
    page.get_by_label("Seals").fill("0" * 64)
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("alert")).to_contain_text("no intact seal 000", timeout=30_000)
    expect(page.get_by_text("brought forward")).to_have_count(0)


@pytest.mark.parametrize(("form", "button"), FORMS)
@pytest.mark.parametrize(
    ("field", "typo", "message"),
    [("Until", "2025-02-30", "is not a date"), ("Seals", f"{'0' * 64}\n{'a' * 63}", "not a whole")],
)
def test_a_mistake_keeps_the_form(page, form, button, field, typo, message):
    page.goto(form)
    page.get_by_label("Since").fill("2025-03-01")
    page.get_by_label(field).fill(typo)
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("alert")).to_contain_text(message)
    expect(page.get_by_label("Since")).to_have_value("2025-03-01")
    expect(page.get_by_label(field)).to_have_value(typo)


@pytest.mark.parametrize(("address", "file"), [(MARCH, "workbook"), ("export/download", "file")])
def test_a_journal_edited_since_the_last_check_gives_no_figure_and_no_file(
    browser, month, world, address, file
):
    shutil.copy(month.journal, world.journal)
    with visit(browser, world) as page:
        page.goto(address)
        expect_made(page)
        sql(world.journal, "UPDATE stored_events SET state = replace(state, 'OKAFOR', 'PATEL')")

        page.goto(address)

        expect(page.get_by_role("alert")).to_contain_text("fails verification", timeout=30_000)
        expect(page.get_by_text("brought forward")).to_have_count(0)
        assert page.request.get(f"{page.url.partition('?')[0]}/{file}").status == 404


@pytest.mark.parametrize(
    ("address", "meanwhile", "at_last"),
    [
        ("./", "Counting", "32 new = 29 sent"),
        ("day/2025-03-10", "Counting", "The whole day"),
        (MARCH, "Verifying", "passed as it was read"),
        ("export/download?format=csv", "Verifying", "passed as it was read"),
    ],
)
def test_no_page_waits_for_a_long_reading(page, gate, address, meanwhile, at_last):
    page.goto(address, wait_until="commit")
    expect(page.get_by_text(meanwhile, exact=True).last).to_be_visible(timeout=30_000)
    expect(page.get_by_text(at_last)).to_have_count(0)
    gate.set()
    expect(page.get_by_text(at_last)).to_be_visible(timeout=30_000)
