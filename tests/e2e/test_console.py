"""What holds for every page of the console, and the pages of the rules, in a real browser."""

import shutil
import subprocess
import sys
from dataclasses import replace

import httpx
import pytest
from playwright.sync_api import expect

import bootstrap
from tests.doctor import sql
from tests.pages import HOSTILE, console_app, follow, visit
from tests.program import invoke
from tests.world import change


@pytest.fixture(scope="module")
def addresses(month):
    """One of every kind of page."""
    return [
        "./", "problems", "day/2025-03-10", "search", "search?key=7000001A&outcome=sent",
        "search?key=05000004B", "record/25", f"batch/{month.batches[0]}", f"run/{month.runs[-1]}",
        "rules", "rules/BR-OBKS-004", "rules/AUD-003", "seals", "seals/verify", "export",
        "export/download?record=999", "report", "report?since=2025-03-01",
    ]  # fmt: skip


@pytest.fixture
def page(browser, month):
    with visit(browser, month) as page:
        yield page


def wait_until_made(page):
    expect(page.locator("meta[http-equiv=refresh]")).to_have_count(0, timeout=30_000)


def test_every_page_fits_a_narrow_screen_and_loads_nothing_from_elsewhere(page, month, addresses):
    before, trouble = month.journal.read_bytes(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or trouble.append(r.url))
    page.set_viewport_size({"width": 360, "height": 700})

    for address in addresses:
        assert page.goto(address).status == 200
        wait_until_made(page)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        too_wide = page.locator("html, #events, #verdict").evaluate_all(
            "all => all.filter(each => each.scrollWidth > each.clientWidth).length"
        )
        assert (address, too_wide) == (address, 0)

    assert trouble == []
    assert month.journal.read_bytes() == before


def test_values_stay_text(browser, world):
    world.queue(replace(change(1), prior_value=HOSTILE), change(2, dtg=HOSTILE))
    world.run("keywords")
    searched = f"search?{httpx.QueryParams(key=HOSTILE)}"
    with visit(browser, world) as page:
        for address in ("./", "record/1", "record/2", searched, "report?since=2000-01-01"):
            page.goto(address)
            wait_until_made(page)
            assert HOSTILE[1:].replace("\x1b", r"\x1b") in page.inner_text("main")
            assert page.locator("script, img").count() == 0


def test_from_a_claim_to_its_rule_and_back_by_keyboard(page):
    page.goto("./")
    for _ in range(8):  # the skip link and six sections come first
        page.keyboard.press("Tab")
    page.keyboard.type("7000005a\n")
    page.get_by_text("The events behind this").press("Enter")
    page.get_by_role("link", name="BR-OBKS-008").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("BR-OBKS-008")
    page.get_by_role("link", name="record 5", exact=True).press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Record 5")


def test_a_printed_page_drops_the_controls(page):
    page.goto("search")
    page.emulate_media(media="print")
    expect(page.get_by_role("banner")).to_be_hidden()
    expect(page.get_by_role("table")).to_be_visible()


# Rules


def title_of(rule):
    return invoke("rules", rule).ok().lines[0].replace(":", "", 1)


def test_an_event_shows_the_title_of_each_rule_that_it_cites(page):
    page.goto("record/25")
    decided = page.get_by_role("row").filter(has_text="Decided")
    expect(decided.get_by_role("listitem").filter(has_text="BR-OBKS-009")).to_have_text(
        title_of("BR-OBKS-009")
    )


def test_a_rule_shows_the_titles_of_those_that_it_names(page):
    page.goto("rules/BR-OBKS-005")
    expect(page.get_by_role("list", name="Rules").first).to_contain_text(title_of("INF-001"))
    follow(page, "INF-001")
    expect(page.get_by_role("heading", level=1)).to_contain_text("INF-001")


def test_a_rule_leads_only_to_the_events_that_cite_it(page):
    page.goto("rules/BR-OBKS-009")
    records = page.get_by_role("table", name="Events").get_by_role("link", name="record")
    assert set(records.all_text_contents()) == {"record 23", "record 25"}
    page.goto("rules/BR-WIN-003")
    expect(page.get_by_text("No event in this journal cites this rule.")).to_be_visible()


def test_the_static_rule_pages_link_up(browser, tmp_path):
    invoke("rules", "--html", tmp_path).ok()
    with browser.new_page() as page:
        page.goto((tmp_path / "index.html").as_uri())
        follow(page, "BR-OBKS-005")
        follow(page, "INF-001")
        expect(page.get_by_role("heading", level=1)).to_contain_text("INF-001")
        expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Rules"])


# A damaged journal


def test_a_journal_without_its_first_event_still_shows_a_rule_and_says_it_is_damaged(
    browser, month, world
):
    shutil.copy(month.journal, world.journal)
    sql(world.journal, "DELETE FROM stored_events WHERE rowid = 1")
    with visit(browser, world) as page:
        assert page.goto("rules/BR-OBKS-004").status == 200
        expect(page.locator(".steps").first).to_be_visible()
        expect(page.get_by_role("alert")).to_contain_text("damaged")

        page.goto("./")
        expect(page.get_by_role("alert")).to_contain_text("damaged")
        follow(page, "Check the seals")
        page.get_by_role("button", name="Verify now").click()
        expect(page.get_by_role("status")).to_contain_text("Altered")


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM stored_events WHERE originator_version = 1",
        "DELETE FROM stored_events WHERE originator_version = 2",
        "DELETE FROM stored_events WHERE topic = 'Run.Started'",
        "DELETE FROM stored_events WHERE topic LIKE '%.Attempted'",
        "DELETE FROM stored_events WHERE rowid > 150",
        "UPDATE stored_events SET state = 'x' WHERE rowid % 7 = 0",
        "DELETE FROM event_index",
        "DROP TABLE event_tags",
    ],
)
def test_no_page_of_a_damaged_journal_is_a_server_error(month, addresses, world, damage):
    shutil.copy(month.journal, world.journal)
    client = console_app(world).test_client()
    sql(world.journal, damage)
    for address in addresses:
        reply = client.get(f"/{address.lstrip('./')}", follow_redirects=True, buffered=True)
        assert (address, reply.status_code < 500, "nexpected" in reply.text) == (
            address,
            True,
            False,
        )


# The server


def test_only_the_printed_address_is_served(month):
    command = [sys.executable, bootstrap.__file__, "console", "--journal", month.journal]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process,
        httpx.Client(trust_env=False) as client,
    ):
        try:
            url = process.stdout.readline().split()[1]
            root = url.rstrip("/").rpartition("/")[0]
            assert root.startswith("http://127.0.0.1:")
            assert client.get(url).status_code == 200
            assert client.get(f"{root}/").status_code == 403
            assert client.get(f"{root}/wrong/search").status_code == 403
            foreign = client.get(url, headers={"Host": "rebound.example"})
            assert (foreign.status_code, "7000001A" in foreign.text) == (403, False)
            assert client.post(url).status_code == 405
        finally:
            process.terminate()
