"""A marked value goes through every command and page, and only OnBase and the journal get it.

The commands and the pages are found from the program itself, so a new one fails here until the
story below takes it in.
"""

import io
import re
import time
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from adapters.cli.app import _program
from adapters.sandbox.backlog import Backlog
from adapters.sandbox.onbase import FaultError
from application.errors import RejectedError
from domain.keywords.records import Defect
from domain.masking import MASK
from tests import fakes
from tests.doctor import sql
from tests.fake_documents import read_back_settings
from tests.pages import console_app
from tests.program import invoke
from tests.site import is_post, listed
from tests.steps.periods import set_clock
from tests.world import World, change, due

MARK = "qzqz"  # in every sensitive value, and in no other text
SSN, NAMED, FLAG = "CLAIMANT SSN", "CLAIMANT DIAGNOSIS", "HIV FLAG"
# These have a sandbox and made-up data of their own, and never see a site's.
WITHOUT_SITE_DATA = {"demo", "sandbox"}


def secret(record_id, keyword=SSN, to="new", **details):
    record = change(record_id, keyword, to=f"{MARK}-{to}-{record_id}", **details)
    return replace(record, prior_value=f"{MARK}-old-{record_id}")


def quoting(text):
    return fakes.raising(lambda: RejectedError(f"said no to {text}"))


def text_of(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(content)) as workbook:
        return "".join(workbook.read(name).decode(errors="replace") for name in workbook.namelist())


class Story(World):
    """Everything that can happen to a sensitive change, and all that was said about it."""

    def __init__(self, folder):
        super().__init__(folder)
        self.said = {}
        self.commands = set()
        self.settings["readback"] = read_back_settings(folder)
        self.settings["keywords"] |= {"sensitive": [NAMED, FLAG], "flags": {FLAG: {"no": ["0"]}}}
        set_clock(self, datetime.now(UTC) - timedelta(days=500))
        self._changes_go_and_fail()
        self._calls_are_read_back()
        self._look()
        self.pages, self.pages_missed = self._browse()
        self._operators_act()
        self._look()
        set_clock(self, datetime.now(UTC))
        day = f"{datetime.now(UTC) - timedelta(days=400):%Y-%m-%d}"
        self.say("purge", "--before", day, "--reason", "Schedule", "--dry-run")
        self.say("purge", "--before", day, "--reason", "Schedule")
        self._look_at_a_doctored_journal()

    def say(self, *arguments, as_auditor=False):
        outcome = self.read(*arguments) if as_auditor else self.run(*arguments, "--verbose")
        assert outcome.exit_code != 1, outcome.stderr
        assert "unexpected" not in outcome.stderr, outcome.stderr
        self.commands.add(arguments[0])
        said = outcome.stdout + outcome.stderr
        if "--output" in arguments and (file := Path(arguments[-1])).exists():
            said += text_of(file.read_bytes())
            file.unlink()
        title = " ".join(map(str, arguments))
        self.said[title] = self.said.get(title, "") + said

    def _changes_go_and_fail(self):
        received = f'{{"Keyword": "{SSN}", "NewValue": "{MARK}-raw"}}'
        self.queue(
            *map(secret, (1, 2, 3, 4, 5, 6, 7)),
            secret(8, dtg="LEGAL"),
            secret(9, policy="800123"),  # held behind it
            secret(10, NAMED),
            secret(11, FLAG),
            replace(secret(12, None), defect=Defect("its keyword is not text", received)),
            secret(13, NAMED, documents=0),
            secret(14, NAMED, person="49999"),
            secret(15, NAMED),
            change(16),
        )
        self.imaging.unknown_persons.add("49999")
        self.faults.add("before call", quoting(f"{MARK}-OLD-2 and {MARK}new2"), "7000002A")
        self.faults.add("before mark", quoting(f"{MARK}-new-3"), 3)
        self.faults.add("after call", fakes.lose_reply, "7000015A", times=1)
        self.documents.lose("7000004A", calls=9)
        self.documents.lose("7000007A")
        self.say("check")
        self.say("keywords", "--dry-run", "--keep-going")
        self.say("keywords", "--keep-going")
        self.queue(secret(15, NAMED, to="corrected", claim="7000099A"))
        self.say("keywords", "--keep-going", "--log-format", "json")
        self.imaging.claims = due("7000001A", "05000002B")
        self.say("legal-hold", "add", "7000001A", "--reason", "Doe v. Acme")
        self.say("retention")

    def _calls_are_read_back(self):
        self.documents.set_by_hand("7000005A", SSN, f"{MARK}-by-hand")
        for document in self.documents.of("7000006A"):
            document[SSN].append(f"{MARK}-beside")
        self.say("confirm")
        self.say("confirm", "--repair", "--log-format", "json")
        self.say("confirm")
        wanted = self.folder / "wanted.csv"
        wanted.write_text(
            f"List of {SSN} {MARK}-title\n"
            "Doc Type Group,Keyword,Value,Claim Number\n"
            f"CLAIMS,{SSN},{MARK}-wanted,7000005A\n"
            f"LEGAL,{NAMED},{MARK}-unmapped,7000010A\n"
            f"CLAIMS,{FLAG},={MARK},7000011A\n"
            f'CLAIMS,ADJUSTER,",7000016A\nCLAIMS,{SSN},{MARK}-swallowed,7000001A\n'
            'CLAIMS,ADJUSTER,",7000016A\n'
        )
        self.say("reconcile", wanted, "--output", self.folder / "differences.csv")

    def _operators_act(self):
        self.say("dismiss", 2, "--reason", f"Set {MARK}-new-2 by hand")
        self.say("dismiss", 8, 12, 15, "--reason", "Seen to")
        self.say("waive", 4, "--reason", f"Set {MARK}-new-4 by hand")
        self.say("resend", "--record", 10, "--reason", f"Was it {MARK}-new-10?", "--dry-run")
        self.say("resend", "--record", 10, "--reason", f"Was it {MARK}-new-10?")
        self.say("resend", "--record", 11, "--reason", "The query was wrong")
        self.say("keywords", "--keep-going")
        self.say("resolve", "20190101-0000000000", "--not-archived", "--reason", "None there")
        self.say("backup", self.folder / "backup.db")
        self.say("adopt", "--reason", "Nothing is wrong")
        self.say("reindex")
        self.say("rules")

    def _look(self):
        """As an auditor, who has only the journal to say which keywords the site has named."""
        keys = [("--key", f"7{n:06}A") for n in (1, 2, 4, 5, 6, 10, 11, 15)]
        for arguments in (
            *(("status", "--format", f) for f in ("text", "json", "nagios", "prometheus")),
            *(("history", *key) for key in keys),
            *(("history", "--json", *key) for key in keys),
            ("history", "--until", "2100-01-01"),
            ("history", "--json"),
            ("replay", "--set", "keywords.custom_queries=CLAIMS|Other~LEGAL|Legal"),
            ("replay", "--set", f"keywords.flags.{SSN}.yes=R", "--json"),
            ("verify",),
            *(("export", "--output", self.folder / f"e.{e}") for e in ("csv", "jsonl", "xlsx")),
            ("export", "--key", "7000005A", "--output", self.folder / "e.xlsx"),
            ("export", "--sample", 9, "--output", self.folder / "e.jsonl"),
            ("report", "--output", self.folder / "r.xlsx"),
        ):
            self.say(*arguments, as_auditor=True)

    def _look_at_a_doctored_journal(self):
        """`replay` and `verify` say more when they find something."""
        sql(
            self.journal,
            "UPDATE stored_events SET state = CAST(replace(CAST(state AS TEXT), '-NEW-', '-X-') "
            "AS BLOB) WHERE topic = 'KeywordSync.Attempted'",
        )
        self.say("replay", as_auditor=True)
        self.say("verify", as_auditor=True)

    def _browse(self):
        """Follows every link and form. Returns the pages, and the routes that it missed."""
        app = console_app(self)
        self.commands.add("console")
        client, routes = app.test_client(), app.url_map.bind("")
        missed = {rule.endpoint for rule in app.url_map.iter_rules()}
        pages, waiting = {}, ["/search?key=7000005A", f"/search?keyword={SSN}"]
        waiting += [rule.rule for rule in app.url_map.iter_rules() if not rule.arguments]
        while waiting:
            if (address := waiting.pop()) in pages:
                continue
            rule, _ = routes.match(urlsplit(address).path, return_rule=True)
            form = {"method": "POST", "data": {"since": ""}} if "POST" in rule.methods else {}
            reply = client.open(address, buffered=True, **form)
            while re.search(rb'http-equiv="refresh" content="\d+"', reply.data):  # still at work
                time.sleep(0.05)
                reply = client.get(address, buffered=True)
            pages[address] = text = unescape(text_of(reply.data))
            if reply.status_code < 400:
                missed.discard(rule.endpoint)
            if reply.mimetype == "text/html":  # a redirect has a link too
                waiting += re.findall(r'(?:href|action)="(/[^"#]*)', text)
        return pages, missed


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return Story(tmp_path_factory.mktemp("story"))


def leaks(texts):
    """The text around the first marked value in each."""
    places = {name: text.lower().find(MARK) for name, text in texts.items()}
    return {name: texts[name][max(at - 80, 0) : at + 30] for name, at in places.items() if at >= 0}


def test_the_story_takes_in_every_command_and_page(story):
    assert set(_program().commands) - WITHOUT_SITE_DATA - story.commands == set()
    assert story.pages_missed == set()


def test_no_command_shows_a_sensitive_value(story):
    assert leaks(story.said) == {}


def test_no_page_shows_a_sensitive_value(story):
    assert leaks(story.pages) == {}


def test_the_values_were_there_to_be_shown(story):
    """Otherwise the two tests above would pass on empty output."""
    masking = {title.split()[0] for title, said in story.said.items() if MASK in said}
    assert masking >= {
        *("keywords", "confirm", "reconcile", "dismiss", "waive", "resend"),
        *("status", "history", "replay", "export", "report"),
    }
    pages = {address.split("/")[1] for address, text in story.pages.items() if MASK in text}
    assert pages >= {"problems", "record", "export", "report"}
    assert "Okafor" in story.said["history --json"]  # a keyword that is not sensitive


def test_a_sensitive_flags_y_or_n_is_masked_too(story):
    lines = [line for said in story.said.values() for line in said.splitlines() if FLAG in line]

    assert any(MASK in line for line in lines)
    assert [line for line in lines if re.search(rf'{FLAG}(: | = "| to "| .* be ")Y', line)] == []


def test_only_onbase_and_the_journal_get_the_real_value(start_site, journal):
    """Over real HTTP, on both stores. A replay of the real values finds nothing wrong."""
    values = {"OnBaseKeyword": SSN, "PriorValue": f"{MARK}-old", "NewValue": f"{MARK}-new"}
    site = start_site(Backlog([listed(1, **values)], []), journal)
    site.intercept("OnBase", lambda r, _: FaultError(r.body.decode()[-900:]).response(), is_post)
    outcomes = [site.run("keywords", "--verbose"), site.run("status")]
    site.restore()

    outcomes += [
        site.run(*command.split()).ok()
        for command in ("keywords", "resend --record 1 --reason Again", "replay", "verify")
    ]
    outcomes.append(invoke("history", "--json", "--journal", journal).ok())

    assert leaks({n: o.stdout + o.stderr for n, o in enumerate(outcomes)}) == {}
    assert MASK in outcomes[0].stderr
    assert [call.one("INS_DataValue") for call in site.onbase.updates] == ["QZQZ-NEW"] * 2
    states = sql(journal, "SELECT state FROM stored_events WHERE topic = 'KeywordSync.Sent'")
    assert [b"QZQZ-NEW" in bytes(state) for (state,) in states] == [True, True]


def test_a_masked_row_of_reconciles_output_is_not_taken_for_a_value(world):
    world.settings["readback"] = read_back_settings(world.folder)
    wanted = world.folder / "wanted.csv"
    wanted.write_text(f"Doc Type Group,Keyword,Value,Claim Number\nCLAIMS,{SSN},{MASK},7000001A\n")

    assert "Put the real one back" in world.run("reconcile", wanted).failed("1 row").stdout


def test_a_key_cannot_be_named_as_sensitive(world):
    """It would be shown anyway, as the name of every record that has it."""
    world.settings["keywords"]["sensitive"] = ["CLAIM"]

    world.run("keywords").failed("keywords.sensitive must not cover CLAIM NUMBER")


def test_a_keyword_stays_masked_once_a_run_has_named_it(world):
    world.settings["keywords"]["sensitive"] = [NAMED]
    world.run("keywords").ok()
    del world.settings["keywords"]["sensitive"]
    world.queue(secret(1, NAMED))

    said = [world.run("keywords", *options).ok().stdout for options in (["--dry-run"], [])]
    said.append(world.read("history").ok().stdout)

    assert [(MASK in text, MARK in text.lower()) for text in said] == [(True, False)] * 3


def test_a_record_that_has_failed_often_is_masked_from_its_snapshot_too(world):
    world.queue(secret(1))
    world.faults.add("before call", quoting(f"{MARK}-new-1"))
    for _ in range(6):
        world.run("keywords").failed(f"said no to {MASK}")

    assert sql(world.journal, "SELECT COUNT(*) FROM snapshots") == [(1,)]
    assert f"said no to {MASK}" in world.status_text()
    assert MARK not in world.status_text().lower()
    world.read("export", "--output", world.folder / "evidence.csv").ok()


def histories(world):
    """What an auditor reads about records 1 to 3."""
    options = [(), ("--json",), *(("--key", f"700000{n}A") for n in (1, 2, 3))]
    return {each: world.read("history", *each).ok().stdout for each in options}


def test_a_record_that_names_no_keyword_is_masked(world):
    world.queue(secret(1, None))
    outcomes = [world.run("keywords", *options) for options in (["--dry-run"], [])]
    world.queue(secret(1))
    outcomes.append(world.run("keywords").ok())

    assert all(f"New value: {MASK}" in outcome.stdout for outcome in outcomes)
    assert leaks({n: o.stdout + o.stderr for n, o in enumerate(outcomes)} | histories(world)) == {}


@pytest.mark.parametrize(("step", "target"), [("before call", "7000001A"), ("before mark", 1)])
def test_the_log_masks_the_values_that_a_record_had_before_it_was_corrected(world, step, target):
    world.faults.add(step, quoting(f"{MARK}-new-1"), target)
    world.queue(secret(1))
    world.run("keywords").failed(f"said no to {MASK}")
    world.queue(secret(1, to="corrected"))

    outcome = world.run("keywords").failed(f"said no to {MASK}")

    assert MARK not in (outcome.stdout + outcome.stderr).lower()


@pytest.mark.parametrize("command", ["dismiss 1 2 3", "resend --record 1 --record 2 --record 3"])
def test_a_reason_loses_the_values_of_every_record_that_the_command_named(world, command):
    world.queue(secret(1), secret(2), change(3))
    if command.startswith("dismiss"):
        world.faults.add("before call", quoting("that"))
    world.run("keywords", "--keep-going")

    world.run(*command.split(), "--reason", f"Set {MARK}-new-1 and {MARK}-new-2").ok()

    said = histories(world)
    assert leaks(said) == {}
    assert said[()].count(f'"Set {MASK} and {MASK}"') >= 3
    assert change(3).new_value in said["--key", "7000003A"]
