"""The console in a real browser, and its guards over plain HTTP."""

import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

import bootstrap
from tests import fakes
from tests.program import invoke
from tests.world import World, change, due

HOSTILE = "<script>document.title='hacked'</script>\"><img src=x> {{7*7}} \x1b[2J"


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    world = World(tmp_path_factory.mktemp("console"))
    world.queue(*map(change, range(2, 40)), replace(change(1), prior_value=HOSTILE))
    world.queue(change(40, dtg=HOSTILE))
    world.imaging.claims = due("7000001A")
    world.faults.add("after call", fakes.lose_reply, "7000001A", skip=1)
    world.run("keywords")
    world.run("retention")
    before = world.journal.read_bytes()
    command = [sys.executable, bootstrap.__file__, "console", "--journal", world.journal]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        world.url = process.stdout.readline().split()[1]
        yield world
        process.terminate()
    assert world.journal.read_bytes() == before


@pytest.fixture
def page(browser, console):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda r: r.url.startswith(console.url) or trouble.append(r.url))
    page.goto(console.url)
    yield page
    page.close()
    assert trouble == []


def test_the_overview_charts_outcomes_and_says_what_is_stuck(page):
    expect(page.locator("rect title")).to_contain_text(["39 sent", "1 failed", "1 failed"])
    expect(page.get_by_role("code").filter(has_text="onbase-sync dismiss 40")).to_be_visible()
    page.get_by_role("link", name=re.compile("^batch ")).click()
    expect(page.get_by_text("Now: in doubt")).to_be_visible()


def test_from_a_claim_to_its_rule_and_back_by_keyboard(page):
    for _ in range(8):  # the skip link and six sections come first
        page.keyboard.press("Tab")
    page.keyboard.type("7000001a\n")
    expect(page.locator("td .badge")).to_have_text(
        ["Listed", "Decided", "Attempted", "Sent", "Processed", "Planned", "Attempted", "Failed"]
    )

    page.get_by_role("link", name="BR-OBKS-008").press("Enter")
    expect(page.get_by_role("heading", name="An unmapped group ends the run")).to_be_visible()
    expect(page.get_by_text("40 events in this journal")).to_be_visible()
    page.get_by_role("link", name="record 7", exact=True).press("Enter")
    expect(page.get_by_text("Now: processed")).to_be_visible()


@pytest.mark.parametrize(
    "path", ["", "record/1", "record/40", f"search?{httpx.QueryParams(key=HOSTILE)}"]
)
def test_values_stay_text(page, console, path):
    page.goto(console.url + path)
    assert HOSTILE.replace("\x1b", r"\x1b") in page.inner_text("main")
    assert page.locator("script, img").count() == 0


def test_paging_reaches_every_event_once(page, console):
    run = console.status()["jobs"]["keywords"]["last_run"]["run"]
    page.goto(f"{console.url}run/{run}")
    pages = [page.locator("td .badge").all_text_contents()]
    while (later := page.get_by_role("link", name="Later")).count():
        with page.expect_navigation():
            later.first.click()
        pages.append(page.locator("td .badge").all_text_contents())

    assert [event for shown in pages for event in shown] == console.events("--run", run)
    page.get_by_role("link", name="Earlier").first.click()
    expect(page.locator("td .badge")).to_have_text(pages[-2])


def test_a_timeline_is_exported(page, console):
    page.goto(f"{console.url}record/2")
    page.get_by_role("link", name="Export this timeline").click()
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "1 record seen = 1 processed" in Path(download.value.path()).read_text("utf-8-sig")


def test_a_printed_page_drops_the_controls(page, console):
    page.goto(f"{console.url}search")
    page.emulate_media(media="print")
    expect(page.get_by_role("banner")).to_be_hidden()
    expect(page.get_by_role("table")).to_be_visible()


def test_the_static_rule_pages_link_up(browser, tmp_path):
    invoke("rules", "--html", tmp_path).ok()
    page = browser.new_page()
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("link", name="BR-OB3P-002").click()
    expect(page.locator(".badge")).to_have_text("reconstructed")
    expect(page.get_by_role("cell", name='"1_000"')).to_be_visible()


def test_the_guards(console):
    root = console.url.rstrip("/").rpartition("/")[0]
    with httpx.Client(trust_env=False) as client:
        assert client.get(console.url).status_code == 200
        assert client.get(f"{root}/").status_code == 403
        assert client.get(f"{root}/wrong/search").status_code == 403
        foreign = client.get(console.url, headers={"Host": "rebound.example"})
        assert (foreign.status_code, "7000001A" in foreign.text) == (403, False)
        assert client.post(console.url).status_code == 405
        assert client.get(f"{console.url}record/999").status_code == 404
        assert "not a date" in client.get(f"{console.url}search?since=soon").text
    assert root.startswith("http://127.0.0.1:")


def test_rules_in_the_terminal():
    assert (
        "DEP-001      The reply to an asynchronous call is read (departure)"
        in invoke("rules").ok().lines
    )
    assert "    | counting | documents |" in invoke("rules", "op-004").ok().stdout
