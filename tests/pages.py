"""The console for tests: its pages as text or in a browser, and a journal worth looking at."""

import threading
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from html import unescape
from unittest.mock import Mock, patch

from waitress.wasyncore import close_all

from adapters.console.server import ConsoleServer
from application.audit.filters import Filters
from application.audit.history import answers
from domain.keys import Keys
from domain.keywords.records import KeywordUpdate, Record
from tests import fakes, journals
from tests.fake_documents import read_back_settings
from tests.steps.periods import set_clock
from tests.world import World, change, due, renumbering

TIMEOUT_MS = 10_000  # long enough for a busy machine, and a third of Playwright's default
HOSTILE = "<script>document.title='hacked'</script>\"><img src=x> {{7*7}} \x1b[2J"


def console_app(world, *, is_live=False):
    """As `onbase-sync console` builds it: from the settings if live, and else from --journal."""
    with patch("adapters.console.server.ConsoleServer", return_value=Mock(url="")) as server:
        (world.run if is_live else world.read)("console").ok()
    return server.call_args.args[0]


def pages(world, *addresses):
    """Each page's HTML, with no server and no browser."""
    client = console_app(world).test_client()
    replies = [client.get(address, buffered=True) for address in addresses]
    assert [reply.status_code for reply in replies] == [200] * len(addresses)
    return [unescape(reply.text) for reply in replies]


@contextmanager
def visit(browser, world, *, is_live=False):
    """A browser's page on the real server. That runs in this process, so a test can hold it up."""
    server = ConsoleServer(console_app(world, is_live=is_live), port=0)
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        with browser.new_page(base_url=server.url) as page:
            page.set_default_timeout(TIMEOUT_MS)
            yield page
    finally:
        waitress = server._server
        waitress.trigger.pull_trigger(lambda: close_all(waitress._map))


def follow(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.click()


def rows_of(page, table):
    """The visible text of each row of a table's body, with its cells divided by " | "."""
    rows = page.get_by_role("table", name=table, exact=True).locator("tbody tr, tfoot tr")
    rows.first.wait_for()
    cells = rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.innerText))")
    return [" | ".join(" ".join(cell.split()) for cell in row) for row in cells]


class TroubledMonth(World):
    """March 2025 at a site where a little of everything went wrong. It has 32 records."""

    def __init__(self, folder):
        super().__init__(folder)
        self.log = ""
        self.settings["readback"] = read_back_settings(folder)
        self._a_clean_day()
        self._a_restore()
        self._a_bad_day()
        self._retention()
        self.faults.planned.clear()
        with self.store.read() as journal:
            rows = list(answers(journal, Filters()))
        self.runs = list(dict.fromkeys(row.run for row in rows))
        self.batches = list(dict.fromkeys(row.batch for row in rows if row.batch))

    def at(self, time, *command):
        set_clock(self, datetime.fromisoformat(f"2025-03-{time}"))
        self.log += self.run(*command).stdout

    def _a_clean_day(self):
        updates = tuple(KeywordUpdate(Keys(claim=f"700000{n}A"), 2) for n in (1, 2, 3))
        self.queue(
            Record(
                1, "CLAIMS", "CLAIMANT LAST NAME", "Lind", "Weiss", Keys(person="40017"), updates
            ),
            change(2, claim="7000001A"),
            change(3),
            change(4, documents=0),  # so it is skipped
            *map(change, range(5, 21)),
        )
        self.at("03 09:00", "keywords")
        self.at("03 09:05", "keywords")
        self.at("03 09:30", "confirm")

    def _a_restore(self):
        backup = journals.back_up(self.journal)
        self.at("04 09:00", "keywords")
        journals.restore(self.journal, backup)
        self.at("05 08:00", "adopt", "--reason", "The disk failed")

    def _a_bad_day(self):
        self.queue(
            change(21, to="Nguyen", claim="7000001A"),
            renumbering(22, "7000009A", "8000009C"),
            change(23, "CLAIM SECURED FLAG", to="R", claim="7000001A"),
            change(24, dtg="LEGAL"),
            replace(change(25, "CLAIM SECURED FLAG", to="R"), prior_value=None),
            *map(change, range(26, 33)),
        )
        self.documents.lose("7000025A")
        self.faults.add("before call", fakes.refuse("OnBase"), "7000001A", skip=1)
        self.faults.add("after call", fakes.crash, "7000028A", times=1)
        self.at("10 09:00", "keywords", "--keep-going")
        self.at("10 14:00", "keywords", "--keep-going")
        self.at("10 15:00", "confirm")

    def _retention(self):
        self.imaging.claims = due(*(f"05{n:06}B" for n in range(1, 104)))
        self.at("11 10:00", "legal-hold", "add", "05000103B", "--reason", "Ortiz v. Acme")
        self.faults.add("after call", fakes.lose_reply, "05000101B")
        self.at("12 02:00", "retention")
        self.at("13 10:00", "legal-hold", "add", "05000004B", "--reason", "Doe v. Acme")
