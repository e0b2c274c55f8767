"""The search, and the pages of one claim, record, batch and run, in a real browser."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from adapters.console import history
from application.audit.filters import Filters
from application.audit.history import answers
from tests.pages import follow, rows_of, visit
from tests.world import change, renumbering


@pytest.fixture
def page(browser, month):
    with visit(browser, month) as page:
        yield page


def events(page):
    return page.locator(".events td > .badge:only-child").all_text_contents()


def result(page):
    return page.get_by_role("region", name="Result")


def changes(page):
    """Each line's date, keyword, value, first words of the result, and record."""
    return [re.sub(r" \d\d:\d\d|: [a-z].*\.(?= \|)", "", row) for row in rows_of(page, "Changes")]


# One claim


def test_a_claim_has_one_line_for_each_change_and_its_events_on_request(page):
    page.goto("search?key=7000001a")
    expect(page.get_by_role("heading", level=1)).to_have_text("Claim number 7000001A")
    assert changes(page) == [
        '2025-03-10 | CLAIM SECURED FLAG | "Y" | Not sent: OnBase refused the call. | record 23',
        '2025-03-10 | ADJUSTER | "NGUYEN" | Applied | record 21',
        '2025-03-03 | ADJUSTER | "OKAFOR" | Applied | record 2',
        '2025-03-03 | CLAIMANT LAST NAME | "WEISS" | Applied | record 1',
    ]
    expect(page.locator(".changes strong")).to_have_text(['"Y"', '"NGUYEN"', '"WEISS"'])

    expect(page.get_by_role("table", name="Events")).to_be_hidden()
    page.get_by_text("The events behind this").click()
    expect(page.get_by_role("table", name="Events")).to_be_visible()


def test_a_claim_opens_with_the_gap_and_then_its_problems(page):
    page.goto("search?key=05000004B")
    lines = [line for line in page.inner_text("main").splitlines() if line]
    assert lines[1].startswith("The journal was restored or replaced")
    assert lines[2] == "1 open problem"
    assert "legal hold" in lines[3]
    retention = page.get_by_role("region", name="Retention")
    expect(retention).to_contain_text("Sent for deletion as document")
    expect(retention).to_contain_text("Under a legal hold since 2025-03-13")


@pytest.mark.parametrize(
    ("key", "hidden"),
    [
        ("7000001A", "OnBase said no|7000002A|40017"),
        ("7000024A", "custom_queries"),
        ("05000004B", "Doe v. Acme|05000005B"),
        ("05000101B", "the reply was lost|05000102B"),
    ],
)
def test_a_claim_shows_no_free_text_and_no_other_key_even_when_folded(page, key, hidden):
    page.goto(f"search?key={key}")
    expect(page.get_by_role("table", name="Open problems")).to_be_visible()
    assert re.findall(hidden, page.content(), re.IGNORECASE) == []


def test_a_number_that_was_used_again_keeps_its_two_claims_apart(browser, world):
    world.queue(change(1, claim="7000001A"), renumbering(2, "7000001A", "8000001C"))
    world.run("keywords").ok()
    world.queue(change(3, to="Nguyen", claim="7000001A"))
    world.run("keywords").ok()
    with visit(browser, world) as page:
        page.goto("search?key=7000001A")
        assert [row.split(" | ")[-1] for row in rows_of(page, "Changes")] == [
            "Since 7000001A was renumbered to 8000001C (record 2):",
            "record 3",
            "Until 7000001A was renumbered to 8000001C (record 2):",
            "record 2",
            "record 1",
        ]
        page.get_by_role("region", name="Other numbers").get_by_role("link").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Claim number 8000001C")


def test_a_long_list_of_changes_is_cut_but_keeps_each_keywords_latest(browser, world, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 2)
    world.queue(change(1, "STATUS"), *(change(n, to=f"{n}", claim="7000001A") for n in range(2, 7)))
    world.run("keywords").ok()
    with visit(browser, world) as page:
        page.goto("search?key=7000001A")
        assert [row.split(" | ")[-1] for row in rows_of(page, "Changes")] == [
            "record 6",
            "record 5",
            "record 1",
            "and 3 earlier changes, which the events show",
        ]


def test_part_of_a_keywords_name_is_not_answered_with_no_change(page):
    page.goto("search?key=7000001A&keyword=secured")
    expect(page.get_by_role("region", name="Changes")).to_contain_text('None is named "secured"')


def test_a_sensitive_value_is_masked_on_every_page(browser, world):
    world.queue(replace(change(1, "CLAIMANT SSN", to="078-05-1120"), prior_value="219-09-9999"))
    world.run("keywords").ok()
    with visit(browser, world) as page:
        for address in ("search", "search?key=7000001A", "record/1", "rules/BR-OBKS-004"):
            page.goto(address)
            assert re.findall("078-05|219-09", page.content()) == []
            assert "[masked]" in page.content()


# The search


def test_no_match_says_that_the_search_is_exact(page):
    page.goto("search?key=7000004")
    expect(page.get_by_role("note")).to_contain_text("restored or replaced")
    expect(page.get_by_text('The search for "7000004" is exact')).to_be_visible()


def test_search_by_keyword_and_outcome(page):
    page.goto("search")
    page.get_by_label("Keyword").fill("claimant last name")
    page.get_by_label("Outcome").select_option("sent")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("td.key a")).to_have_text(["7000001A", "7000002A", "7000003A"])
    follow(page, "Export these events")
    expect(page.get_by_label("Outcome")).to_have_value("sent")


def test_a_runs_ending_gives_its_cause_and_leaves_the_commands_to_its_own_page(page):
    page.goto("search?outcome=any-failure")
    ending = page.get_by_role("row").filter(has_text="Error: record 23: OnBase said no.")
    expect(ending).to_contain_text("The run failed.")
    assert re.findall("onbase-sync [a-z]|exit code", page.inner_text("main")) == []
    ending.get_by_role("link", name="20250310-").click()
    expect(result(page)).to_contain_text("onbase-sync dismiss 23")


def test_paging_reaches_each_event_once_either_way(page, month):
    page.goto("search?keyword=ADJUSTER")
    first = events(page)
    follow(page, "Later")
    with month.store.read() as journal:
        every_event = [row.event for row in answers(journal, Filters(keyword="ADJUSTER"))]
    assert first + events(page) == every_event
    follow(page, "Earlier")
    assert events(page) == first


@pytest.mark.parametrize(("field", "typo"), [("Since (UTC)", "2026-02-30"), ("Record id", "7x")])
def test_a_mistake_keeps_the_form(page, field, typo):
    page.goto("search")
    page.get_by_label("Key", exact=True).fill("7000001A")
    page.get_by_label(field).fill(typo)
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("alert")).to_contain_text(typo)
    expect(page.get_by_label(field)).to_have_value(typo)
    expect(page.get_by_label("Key", exact=True)).to_have_value("7000001A")


# Records, batches and runs


@pytest.mark.parametrize(
    ("record", "opening", "colour"),
    [
        (5, "Sent, and marked processed.", "sent"),
        (4, "Skipped (there are no documents to update), and marked processed.", "skipped"),
        (25, "1 call lost", "warning"),
        (24, "Failed (", "critical"),
    ],
)
def test_a_record_opens_with_what_became_of_it(page, record, opening, colour):
    page.goto(f"record/{record}")
    expect(result(page).locator(".lead")).to_contain_text(opening)
    expect(result(page)).to_have_class(f"card tone {colour}")


def test_a_record_gives_the_result_for_each_of_its_claims(page):
    page.goto("record/1")
    assert [row.partition(":")[0] for row in rows_of(page, "Updates")] == [
        f"claim number 700000{n}A | Applied" for n in (1, 2, 3)
    ]


def test_a_record_that_is_missing_may_have_been_lost_in_the_restore(page):
    assert page.goto("record/999").status == 404
    expect(page.get_by_role("main")).to_contain_text(re.compile("restored.*has no record 999"))


def test_a_batch_says_what_happened_before_it_lists_its_claims(page, month):
    page.goto(f"batch/{month.batches[0]}")
    expect(result(page).locator(".lead")).to_contain_text("Sent for deletion as document")
    assert events(page) == ["Planned", "Attempted", "Archived", "Marked"]
    text = page.inner_text("main")
    assert text.index("Imaging marked 100 claims") < text.index("05000001B")
    assert rows_of(page, "Claims") == [f"05{n:06}B | {n} | 2019-03-01 | yes" for n in range(1, 101)]


def test_a_batch_in_doubt_gives_the_reason(page, month):
    page.goto(f"batch/{month.batches[1]}")
    expect(result(page).locator(".lead")).to_have_text("In doubt (the reply was lost).")
    expect(result(page)).to_contain_text("Needs a person")


def test_a_batchs_claims_fill_no_cell_of_a_search_either(page):
    page.goto("search?since=2025-03-12&until=2025-03-12")
    expect(page.get_by_text("100 claims due on 2025-03-12.")).to_be_visible()
    assert "05000050B" not in page.content()


def test_a_long_run_opens_with_its_result_and_has_several_pages(page, month):
    page.goto(f"run/{month.runs[0]}")
    expect(result(page).locator(".lead")).to_have_text("The run succeeded.")
    expect(result(page)).to_contain_text("Calls: 21 sent.")
    follow(page, "Last")
    assert events(page)[-2:] == ["Finished", "Sealed"]
    expect(page.get_by_role("link", name="Later")).to_have_count(0)
    follow(page, "First")
    assert events(page)[0] == "Started"


def test_a_killed_run_says_that_it_was_interrupted(page):
    page.goto("record/28")
    expect(page.get_by_text("nobody knows whether OnBase received it")).to_be_visible()
    attempt = page.get_by_role("row").filter(has_text="Attempted").first
    expect(attempt.get_by_text("interrupted", exact=True)).to_be_visible()
    attempt.get_by_role("link", name="20250310-").click()
    expect(result(page)).to_contain_text("The run was interrupted: it never finished")
    follow(page, "Failures only")
    assert set(events(page)) == {"Failed"}
