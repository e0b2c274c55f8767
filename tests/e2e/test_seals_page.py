"""The console's Seals page, in a real browser."""

import threading
from queue import Queue

import pytest
from playwright.sync_api import expect

from adapters.console import evidence, forms
from tests import journals
from tests.doctor import sql
from tests.pages import TroubledMonth, console_app, visit
from tests.world import change

WRONG = "0" * 64


@pytest.fixture
def page(browser, world):
    world.queue(change(1))
    world.seals = [world.run("keywords").ok().seal for _ in range(2)]
    with visit(browser, world) as page:
        page.goto("seals")
        yield page


@pytest.fixture
def held_up(monkeypatch):
    """Verifications wait until `release` is set. `endings` has how each one ended."""
    release, endings, verify = threading.Event(), Queue(), evidence.verify_journal

    def slow(journal, anchors, advance):
        try:
            while not release.wait(0.02):
                advance(0)
            return verify(journal, anchors, advance)
        finally:
            endings.put("finished" if release.is_set() else "abandoned")

    monkeypatch.setattr(evidence, "verify_journal", slow)
    yield release, endings
    release.set()


def submit(page, text=""):
    page.get_by_label("Seals from the jobs' logs").fill(text)
    page.get_by_role("button", name="Verify now").click(no_wait_after=True)


def expect_verdict(page, verdict):
    badges = page.get_by_role("status").locator(".badge:visible")
    expect(badges).to_have_text([verdict], timeout=30_000)


def test_a_wrong_seal_submitted_during_a_check_is_checked(page, held_up):
    release, endings = held_up
    submit(page)
    expect_verdict(page, "Verifying")
    submit(page, WRONG)
    expect_verdict(page, "Verifying")
    assert endings.get(timeout=30) == "abandoned"
    release.set()

    expect_verdict(page, "Altered")
    expect(page.get_by_text(f"no intact seal {WRONG}")).to_be_visible()


@pytest.mark.parametrize("fate", ["edited", "replaced"])
def test_intact_is_never_shown_again_without_a_new_check(page, world, fate):
    submit(page, world.seals[1])
    expect_verdict(page, "Intact")
    if fate == "edited":
        sql(world.journal, "UPDATE stored_events SET state = replace(state, 'OKAFOR', 'NGUYEN')")
    else:
        journals.delete(world.journal)
        world.run("adopt", "--reason", "Nothing to see").ok()

    page.get_by_role("link", name="Seals", exact=True).click()
    expect_verdict(page, "Not verified yet")
    submit(page, world.seals[1])
    expect_verdict(page, "Altered")


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM stored_events WHERE rowid = 1",
        "UPDATE stored_events SET state = 'x' WHERE topic = 'Journal.Sealed'",
        "DROP TABLE event_tags",
    ],
)
def test_a_damaged_journal_can_be_verified(page, world, damage):
    sql(world.journal, damage)
    assert page.reload().status == 200
    submit(page)
    expect_verdict(page, "Altered")


def test_a_journal_that_is_gone_is_not_called_intact(page, world):
    journals.delete(world.journal)
    submit(page)
    expect_verdict(page, "Could not verify")


@pytest.mark.parametrize(
    ("pasted", "verdict"),
    [
        ("Seal: {1}", "Intact"),
        ("Mar 01 02:00:07 batch01 onbase-sync[4411]: Seal: {1} ", "Intact"),
        ('{{"message": "Seal: {0}", "seal": "{0}"}}', "Intact"),
        ("Seal: {0}\nSeal: {1}", "Intact"),
        (f"Seal: {WRONG}\nSeal: {{1}}", "Altered"),
    ],
)
def test_seals_are_taken_as_they_are_pasted(page, world, pasted, verdict):
    submit(page, pasted.format(*world.seals))
    expect_verdict(page, verdict)


def test_a_mistyped_seal_stays_in_the_form_as_text(page):
    typed = '"><img src=x> 9d1b'
    submit(page, typed)
    expect_verdict(page, "Not verified")
    expect(page.get_by_label("Seals from the jobs' logs")).to_have_value(typed)
    assert page.locator("img").count() == 0


def test_every_seal_in_quotes_is_checked_and_counted(page, world):
    submit(page, ", ".join(f'"{seal}"' for seal in (*world.seals, WRONG)))
    expect_verdict(page, "Altered")
    expect(page.get_by_text("Read 3 seals from outside the journal.")).to_be_visible()


def test_without_a_seal_the_verdict_says_how_little_it_shows(page):
    submit(page)
    expect_verdict(page, "Intact")
    expect(page.get_by_text("checked only against itself")).to_be_visible()


def test_a_log_of_over_a_megabyte_is_read_to_its_end(page, world):
    noise = "Mar 01 02:00:07 batch01 onbase-sync[4411]: Sent an update to OnBase.\n" * 20_000
    log = f"{world.outcome.stdout}{noise}Seal: {WRONG}\n"
    # Playwright's own `fill` is too slow for so many lines.
    page.locator("textarea").evaluate("(area, log) => { area.value = log }", log)
    page.get_by_role("button", name="Verify now").click(no_wait_after=True, timeout=30_000)
    expect_verdict(page, "Altered")
    expect(page.get_by_text(f"no intact seal {WRONG}")).to_be_visible()


def test_more_than_a_form_takes_is_refused_with_the_limit(world):
    world.run("keywords").ok()
    too_long = {"seals": "x" * (forms.LARGEST_FORM + 1)}
    reply = console_app(world).test_client().post("/seals/verify", data=too_long)
    assert (reply.status_code, "up to 32 MB, so nothing was checked" in reply.text) == (413, True)


def test_seals_that_a_restore_lost_are_not_called_intact(browser, tmp_path):
    month = TroubledMonth(tmp_path)
    with visit(browser, month) as page:
        page.goto("seals")
        submit(page, month.log)
        expect_verdict(page, "Runs were lost in a restore")
        expect(page.get_by_text("Lost in a restore: 1 given seal")).to_be_visible()
