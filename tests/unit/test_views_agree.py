"""Whatever has happened, every view names the same open problems and the same statuses."""

import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import example, given, settings
from hypothesis import strategies as st

from application.audit.filters import Filters
from application.audit.key_standing import standing_of_key
from application.audit.outcomes import Outcomes
from application.audit.period import WorkKind
from application.audit.report.report import make_report
from domain.keywords.calls import CallStatus
from domain.keywords.sync import RecordStatus
from tests import fakes
from tests.fake_documents import read_back_settings
from tests.pages import pages
from tests.world import World, change, due

CLAIMS = ["7000001A", "7000002A", "7000003A"]
REASON = ("--reason", "For the test")
FAULTS = {
    "refused": ("before call", fakes.refuse("OnBase")),
    "unreachable": ("before call", fakes.unreachable),
    "no reply": ("after call", fakes.lose_reply),
    "killed in a call": ("after call", fakes.crash),
    "killed at a mark": ("before mark", fakes.crash),
    "mark refused": ("before mark", fakes.refuse("Imaging")),
    "Imaging down": ("before list", fakes.shut_out),
}

claims = st.sampled_from(CLAIMS)
faults = st.sampled_from([None, None, "stop", *FAULTS])
steps = st.one_of(
    st.tuples(st.just("queue"), claims, st.sampled_from(["plain", "secure", "unmapped", "empty"])),
    st.tuples(st.just("keywords"), faults, st.sampled_from(["", "--keep-going", "--limit 1"])),
    st.tuples(st.just("keywords"), faults, st.just("--keep-going")),
    st.tuples(st.just("retention"), faults),
    st.tuples(st.sampled_from(["dismiss", "resend", "waive", "withdraw"]), st.integers(1, 4)),
    st.tuples(st.sampled_from(["hold", "release", "lose"]), claims),
    st.tuples(st.just("confirm"), st.sampled_from(["", "--repair"])),
    st.tuples(st.just("resolve"), st.booleans()),
)


class Site:
    """Each method is one step of a history."""

    def __init__(self, folder):
        self.world = World(folder)
        self.world.settings["readback"] = read_back_settings(folder)
        self.world.settings["retention"]["batch_size"] = 2
        self.world.imaging.claims = due(*CLAIMS)
        self.world.run("keywords").ok()
        self.last_id = 0

    def queue(self, claim, kind):
        self.last_id += 1
        record = change(self.last_id, to=f"VALUE {self.last_id}", claim=claim)
        self.world.queue(
            {
                "plain": record,
                "secure": replace(record, keyword="CLAIM SECURED FLAG", new_value="R"),
                "unmapped": replace(record, doc_type_group="LEGAL"),
                "empty": change(self.last_id, documents=0, claim=claim),
            }[kind]
        )

    def keywords(self, fault, options):
        with self._meeting(fault):
            self.world.run("keywords", *options.split())

    def retention(self, fault):
        with self._meeting(fault):
            self.world.run("retention", "--approve", 9)

    def dismiss(self, record):
        self.world.run("dismiss", record, *REASON)

    def resend(self, record):
        with self._meeting("refused" if record % 2 else None):
            self.world.run("resend", "--record", record, *REASON)

    def waive(self, record):
        self.world.run("waive", record, *REASON)

    def withdraw(self, record):
        self.world.imaging.records.pop(record, None)

    def hold(self, claim):
        self.world.run("legal-hold", "add", claim, *REASON)

    def release(self, claim):
        self.world.run("legal-hold", "remove", claim, *REASON)

    def lose(self, claim):
        self.world.documents.lose(claim)

    def confirm(self, options):
        self.world.run("confirm", *options.split())

    def resolve(self, is_found):
        found = (
            ("--archived", 9000 + len(self.world.faults.trace)) if is_found else ["--not-archived"]
        )
        for problem in self.world.status()["stuck"]:
            if problem["kind"] == "batch":
                self.world.run("resolve", problem["id"], *found, *REASON)

    @contextmanager
    def _meeting(self, fault):
        if fault == "stop":
            self.world.faults.add(
                "after call", lambda: setattr(self.world.shutdown, "requested", 1)
            )
        elif fault:
            self.world.faults.add(*FAULTS[fault])
        yield
        self.world.faults.planned.clear()


def in_status(world):
    status = world.status()
    of_jobs = filter(None, (job["problem"] for job in status["jobs"].values()))
    found = [(p["kind"], p["id"], p["code"], p["status"]) for p in (*status["stuck"], *of_jobs)]
    return sorted(found, key=str)


def named(problems):
    return sorted(
        ((p.about.value, p.name, p.cause.value, str(p.status)) for p in problems), key=str
    )


def report_of(world, until=None):
    with world.store.read() as journal:
        return make_report(journal, Filters(until=until), world.clock, lambda _: None)


def lasting_tables(report):
    """Less the ages, which depend on just when the period ends."""
    return {
        table.title: [[c for c in row if not isinstance(c, timedelta)] for row in table.rows]
        for part in report.parts
        for table in part.tables
        if table.title != "Longest gaps"
    }


@settings(max_examples=40)
@given(st.lists(steps, min_size=4, max_size=12), st.integers(0, 11))
@example([("retention", "stop"), ("retention", "Imaging down"), ("retention", None)], 0)
@example([("retention", "killed in a call"), ("hold", CLAIMS[0]), ("resolve", False)], 1)
@example(
    [
        ("queue", CLAIMS[0], "secure"),
        ("lose", CLAIMS[0]),
        ("keywords", None, ""),
        ("confirm", ""),
        ("resend", 1),
    ],
    3,
)
def test_every_view_tells_the_same_story(history, earlier):
    with TemporaryDirectory() as folder:
        site = Site(Path(folder))
        world, then = site.world, None
        for number, (action, *arguments) in enumerate(history):
            getattr(site, action)(*arguments)
            if number == earlier:
                then = world.clock.now().isoformat(timespec="microseconds")
                problems_then, tables_then = in_status(world), lasting_tables(report_of(world))

        problems, report = in_status(world), report_of(world)
        with world.store.read() as journal:
            standings = {c: standing_of_key(journal, Filters(key=c)) for c in CLAIMS}
            records, batches = Outcomes().read_on(journal, lambda _: None)
        standings = {claim: standing for claim, standing in standings.items() if standing}

        assert named(report.problems) == problems
        if then:  # a report tells of its period's end, whatever has happened since
            earlier_report = report_of(world, until=then)
            assert named(earlier_report.problems) == problems_then
            assert lasting_tables(earlier_report) == tables_then
        of_keys = {each for standing in standings.values() for each in named(standing.problems)}
        assert of_keys == {each for each in problems if each[0] not in ("run", "date")}
        assert_the_overview_names(problems, world)

        assert records.balance == report.roll_forward.balance(WorkKind.RECORDS)
        assert batches.balance == report.roll_forward.balance(WorkKind.BATCHES)
        assert_records_and_calls_agree(standings, problems, report, world)
        assert_batches_agree(standings, report, world)


def assert_the_overview_names(problems, world):
    overview, everything = pages(world, "/", "/problems")
    text = " ".join(re.sub("<[^>]+>", " ", overview + everything).split()).lower()
    assert [name for kind, name, *_ in problems if f"{kind} {name}".lower() not in text] == []
    assert ("no open problems" in text) == (not problems)


def assert_records_and_calls_agree(standings, problems, report, world):
    lines = {
        line.record: (claim, line)
        for claim, standing in standings.items()
        for chapter in standing.chapters
        for line in chapter.changes
    }
    still_open = [
        id_ for id_, (_, line) in lines.items() if line.record_status != RecordStatus.DONE
    ]
    assert len(still_open) == report.roll_forward.balance(WorkKind.RECORDS).carried_forward
    for kind, name, _, status in problems:
        if kind == "record" and status in list(RecordStatus):
            assert lines[name][1].record_status == status
        elif kind == "record":  # a read-back's, whose call may since have been tried again
            assert lines[name][1].status is not CallStatus.CONFIRMED

    received = {(call.key.value, f'"{call.value}"') for call in world.instructions}
    for claim, line in lines.values():
        if line.status in (CallStatus.ACCEPTED, CallStatus.CONFIRMED, CallStatus.NOT_CONFIRMED):
            assert (claim, line.value) in received
        elif line.status is CallStatus.SKIPPED and line.keyword == "ADJUSTER":
            assert (claim, line.value) not in received


def assert_batches_agree(standings, report, world):
    [table] = next(part for part in report.parts if part.title == "Deletions").tables
    in_report = {
        (str(row[0]), row[table.columns.index("Status")] == "in doubt") for row in table.rows
    }
    in_standings = {
        (claim, line.startswith("in doubt"))
        for claim, standing in standings.items()
        for line in standing.retention
        if line.startswith(("in doubt", "sent for deletion"))
    }
    assert in_report == in_standings
