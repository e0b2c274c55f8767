"""Whatever fails, in whatever order: once it stops, all ends as after one clean run."""

import itertools
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests import fakes
from tests.world import World, change, due

# Each document has a claim and a policy, so the two kinds of query overlap.
DOCUMENTS = [("C1", "P1"), ("C2", "P1"), ("C3", "P2")]
KEYS = [Keys(claim=claim) for claim, _ in DOCUMENTS] + [Keys(policy="P1"), Keys(policy="P2")]

changes = st.tuples(
    st.sampled_from(["ADJUSTER", "EXAMINER"]),
    st.lists(st.sampled_from(KEYS), min_size=1, max_size=2, unique=True),
)


def troubles_at(*operations):
    before = [fakes.lose_reply, fakes.refuse("Someone"), fakes.unavailable(), fakes.crash]
    return [
        *((f"before {name}", action) for name in operations for action in before),
        *((f"after {name}", a) for name in operations for a in (fakes.lose_reply, fakes.crash)),
    ]


def troubles(*operations):
    """Each with how many occasions it lets pass, and how often it then strikes."""
    writes = itertools.product(("before write", "after write"), (fakes.crash, fakes.disk_full))
    possible = st.sampled_from([*troubles_at(*operations), *writes])
    return st.lists(st.tuples(possible, st.integers(0, 5), st.integers(1, 4)), max_size=2)


class Night(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = TemporaryDirectory()
        self.world = World(Path(self.folder.name))

    def run(self, troubles, *arguments):
        for (point, action), skip, times in troubles:
            self.world.faults.add(point, action, skip=skip, times=times)
        outcome = self.world.run(*arguments)
        self.world.faults.planned.clear()
        assert "unexpected" not in outcome.stderr
        return outcome

    def audit(self):
        self.world.read("replay").ok()
        self.world.read("verify").ok()
        assert self.world.status()["stuck"] == []


def documents_after(writes):
    return {
        (document, keyword): value
        for key, keyword, value in writes
        for document in DOCUMENTS
        if key in document
    }


class KeywordNight(Night):
    def __init__(self):
        super().__init__()
        self.records = []

    @initialize(asynchronous=st.booleans())
    def start(self, asynchronous):
        self.world.settings["keywords"]["asynchronous"] = asynchronous

    @rule(
        backlog=st.lists(changes, min_size=3, max_size=6),
        keep_going=st.booleans(),
        slow_key=st.sampled_from(KEYS),
        failing_call=st.tuples(st.sampled_from(troubles_at("call")), st.integers(0, 3)),
        others=troubles("clear", "list", "call", "mark"),
    )
    def queue_and_run(self, backlog, keep_going, slow_key, failing_call, others):
        for keyword, keys in backlog:
            record_id = len(self.records) + 1
            record = change(record_id, keyword, to=f"V{record_id}")
            self.records.append(replace(record, updates=tuple(KeywordUpdate(k, 1) for k in keys)))
            self.world.queue(self.records[-1])
        # A slow call takes effect, and is answered, after calls that started later.
        self.world.faults.add("before call", lambda: time.sleep(0.004), slow_key.query.value)
        self.world.faults.add("before call", lambda: time.sleep(0.001))
        self.world.faults.add("before call", self.no_record_is_marked_early)
        self.run([(*failing_call, 1), *others], "keywords", *["--keep-going"] * keep_going)

    @property
    def received(self):
        return [(sent.key.value, sent.keyword, sent.value) for sent in self.world.instructions]

    def writes(self, record):
        return [(u.keys.query.value, record.keyword, record.new_value) for u in record.updates]

    @invariant()
    def no_record_is_marked_early(self):
        marked, received = set(self.world.imaging.marks), set(self.received)
        assert all(set(self.writes(r)) <= received for r in self.records if r.id in marked)

    @invariant()
    def no_older_value_lands_on_a_newer_one(self):
        newest = Counter()
        for write in self.received:
            for place, value in documents_after([write]).items():
                assert int(value[1:]) >= newest[place]
                newest[place] = int(value[1:])

    def teardown(self):
        with self.folder:
            self.run([], "keywords").ok()
            clean = [write for record in self.records for write in self.writes(record)]
            assert documents_after(self.received) == documents_after(clean)
            assert sorted(self.world.imaging.marks) == [record.id for record in self.records]
            self.no_older_value_lands_on_a_newer_one()
            self.audit()


class RetentionNight(Night):
    documents = itertools.count(10**6)

    @initialize(numbers=st.lists(st.sampled_from("ABCDEFGH"), min_size=3, max_size=10))
    def start(self, numbers):
        self.world.imaging.claims = due(*numbers)

    @rule(troubles=troubles("list", "call", "mark"), size=st.integers(1, 3), day=st.integers(1, 2))
    def run_with(self, troubles, size, day):
        self.world.settings["retention"]["batch_size"] = size
        self.run(troubles, "retention", "--date", f"2026-03-0{day}")

    @rule()
    def an_operator_looks_in_onbase(self):
        status = self.world.read("status", "--json")
        for item in status.objects[0]["stuck"] if status.exit_code == 0 else []:
            if item["cause"].startswith("in doubt"):
                planned = self.world.read("history", "--json", "--batch", item["id"]).objects[0]
                is_there = planned["stored"]["claims"][0]["number"] in self.archived
                finding = ("--archived", next(self.documents)) if is_there else ("--not-archived",)
                self.run([], "resolve", item["id"], *finding, "--reason", "Looked").ok()

    @property
    def archived(self):
        return Counter(number for batch in self.world.onbase.archives for number in batch)

    @invariant()
    def no_claim_is_archived_twice_or_marked_unarchived(self):
        imaging = self.world.imaging
        assert set(self.archived.values()) <= {1}
        assert {c.number for c in imaging.claims if c.id in imaging.retained} <= set(self.archived)

    def teardown(self):
        with self.folder:
            self.an_operator_looks_in_onbase()
            for day in (1, 2):
                self.run([], "retention", "--date", f"2026-03-0{day}").ok()
            claims = self.world.imaging.claims
            assert self.archived == Counter({claim.number for claim in claims})
            assert set(self.world.imaging.retained) == {claim.id for claim in claims}
            self.audit()


TestKeywordNight, TestRetentionNight = KeywordNight.TestCase, RetentionNight.TestCase
TestKeywordNight.settings = settings(max_examples=50, stateful_step_count=5)
TestRetentionNight.settings = settings(max_examples=30, stateful_step_count=8)
