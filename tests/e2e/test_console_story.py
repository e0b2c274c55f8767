"""One claim's page, timelines, rules and the stuck list, in a real browser."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import bootstrap
from adapters.console.paging import PAGE_SIZE
from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests import fakes
from tests.world import World, change, due

STUCK = PAGE_SIZE + 20
CLAIMS = {"7000001A": 2, "7000002A": 1, "7000004A": 0}
UPDATES = tuple(KeywordUpdate(Keys(claim=claim), count) for claim, count in CLAIMS.items())
PERSON = Record(1, "CLAIMS", "LAST NAME", "Smith", "Weißmann", Keys(person="P40017"), UPDATES)


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    """A killed run; a long one, with failures in its midst; and a retention run."""
    world = World(tmp_path_factory.mktemp("story"))
    world.settings["keywords"]["sleep_ms"] = 1
    world.queue(PERSON, change(2, "CLAIM NUMBER", "8000009C", claim="7000009A"))
    world.faults.add("after call", fakes.crash, times=1)
    world.run("keywords")
    world.queue(*(change(n, dtg="LEGAL") for n in range(100, 100 + STUCK)))
    world.queue(*(change(n, "STATUS") for n in range(300, 330)))
    world.run("keywords", "--keep-going")
    world.imaging.claims = due(*CLAIMS)
    world.run("retention", "--approve", 3).ok()
    world.runs = list(dict.fromkeys(row["run"] for row in world.read("history", "--json").objects))
    command = [sys.executable, bootstrap.__file__, "console", "--journal", world.journal]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        world.url = process.stdout.readline().split()[1]
        yield world
        process.terminate()


@pytest.fixture
def page(browser, console):
    page = browser.new_page(base_url=console.url)
    yield page
    page.close()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def badges(page):
    return page.locator("td > .badge:only-child").all_text_contents()


def test_a_claim_opens_with_how_it_stands_and_shows_no_other(page):
    page.goto("search?key=7000004a")
    expect(page.get_by_role("heading", level=1)).to_have_text("Claim number 7000004A")
    standing = page.get_by_role("region", name="How it stands")
    expect(standing).to_contain_text('"WEIßMANN", not sent: it has no documents.')
    expect(standing).to_contain_text("Archived for deletion as document")

    assert not re.search("7000001A|7000002A|P40017", page.content())
    assert "Sent" not in badges(page)
    expect(page.locator("td .badge.processed")).to_have_count(0)
    named = {" ".join(text.split()) for text in page.locator("td.key").all_inner_texts()}
    assert named == {"7000004A LAST NAME", "7000004A"}


def test_a_new_claim_number_finds_the_change_that_gave_it(page):
    page.goto("search?key=8000009C")
    assert badges(page)[-2:] == ["Sent", "Processed"]
    assert "7000009A" not in page.content()


def test_no_match_says_that_the_search_is_exact(page):
    page.goto("search?key=7000004")
    expect(page.get_by_text('The search for "7000004" is exact')).to_be_visible()


def test_search_by_keyword_and_outcome(page):
    page.goto("search")
    page.get_by_label("Keyword").fill("last name")
    page.get_by_label("Outcome").select_option("sent")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("td.key a")).to_have_text(["7000001A", "7000002A"])
    follow(page, "Export these events")
    expect(page.get_by_label("Outcome")).to_have_value("sent")


def test_paging_by_keyword_reaches_each_event_once_either_way(page, console):
    page.goto("search?keyword=STATUS")
    first = badges(page)
    follow(page, "Later")
    assert first + badges(page) == console.events("--keyword", "STATUS")
    follow(page, "Earlier")
    assert badges(page) == first


@pytest.mark.parametrize(("field", "typo"), [("Since (UTC)", "2026-02-30"), ("Record id", "7x")])
def test_a_mistake_keeps_the_form(page, field, typo):
    page.goto("search")
    page.get_by_label("Key", exact=True).fill("7000001A")
    page.get_by_label(field).fill(typo)
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("alert")).to_contain_text(typo)
    expect(page.get_by_label(field)).to_have_value(typo)
    expect(page.get_by_label("Key", exact=True)).to_have_value("7000001A")


def test_a_long_timeline_opens_with_its_result(page, console):
    page.goto(f"run/{console.runs[1]}")
    result = page.get_by_role("region", name="Result")
    for text in ("finished with exit code 5", f"{STUCK} failed", 'doc type group "LEGAL"'):
        expect(result).to_contain_text(text)
    follow(page, "Last")
    assert badges(page)[-2:] == ["Finished", "Sealed"]
    expect(page.get_by_role("link", name="Later")).to_have_count(0)
    follow(page, "First")
    assert badges(page)[0] == "Started"
    follow(page, "Failures only")
    follow(page, "Last")
    assert badges(page) == ["Failed"] * (PAGE_SIZE - 1) + ["Finished"]


def test_a_killed_run_says_that_it_was_interrupted(page, console):
    page.goto("record/1")
    expect(page.get_by_text("nobody knows whether OnBase received it")).to_be_visible()
    attempt = page.get_by_role("row").filter(has_text="Attempted").first
    expect(attempt.get_by_text("interrupted", exact=True)).to_be_visible()
    follow(page, console.runs[0])
    expect(page.get_by_text("Now: interrupted: it never finished")).to_be_visible()


def test_the_stuck_list_can_be_read_in_full(page):
    page.goto("./")
    follow(page, f"All {STUCK} that are stuck")
    records = page.locator(".stuck a").all_text_contents()
    follow(page, "Later")
    records += page.locator(".stuck a").all_text_contents()
    assert records == [f"record {n}" for n in range(100, 100 + STUCK)]


def test_a_rule_leads_to_what_it_shaped_and_to_the_rules_that_it_names(page, console):
    page.goto("rules/BR-OBKS-005")
    follow(page, "INF-001")
    expect(page.locator("main .badge").first).to_have_text("specified")
    expect(page.get_by_text("This rule shaped no event in this journal.")).to_be_visible()
    follow(page, "OP-004")
    assert set(badges(page)) == {"Decided"}

    page.goto("rules/INF-008")
    assert set(page.locator("td:nth-child(2) a").all_text_contents()) == {"record 1"}
    page.goto("rules/BR-OBKS-011")
    expect(page.get_by_text("leads to the start of each run")).to_be_visible()
    expect(page.locator("td:last-child > a")).to_have_text(console.runs[:2])
    page.goto("rules/BR-WIN-003")
    expect(page.get_by_text("it governs nothing that is stored")).to_be_visible()


@pytest.mark.parametrize("address", ["search?key=7000001A", "record/1", "stuck", "rules/OP-005"])
def test_a_narrow_screen_needs_no_scrolling_sideways(page, address):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto(address)
    for element in (page.locator("html"), page.locator("#events")):
        assert element.evaluate("e => e.scrollWidth <= e.clientWidth")
