"""Whatever fails, in whatever order: once it stops, all ends as after one clean run."""

import time
from collections import Counter
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests.nights import Night, troubles, troubles_at
from tests.world import change

# Each document has a claim and a policy, so the two kinds of query overlap.
DOCUMENTS = [("C1", "P1"), ("C2", "P1"), ("C3", "P2")]
KEYS = [Keys(claim=claim) for claim, _ in DOCUMENTS] + [Keys(policy="P1"), Keys(policy="P2")]

changes = st.tuples(
    st.sampled_from(["ADJUSTER", "EXAMINER"]),
    st.lists(st.sampled_from(KEYS), min_size=1, max_size=2, unique=True),
)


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


TestKeywordNight = KeywordNight.TestCase
TestKeywordNight.settings = settings(max_examples=50, stateful_step_count=5)
