"""The keyword job as a state machine: whatever Imaging, OnBase, the clock and an operator do."""

import re
import time
from collections import Counter
from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, precondition, rule

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests import fakes
from tests.nights import Night, troubles, troubles_at
from tests.world import change

TIMEOUT_S = 60
# Each document has a claim and a policy, so the two kinds of query overlap.
DOCUMENTS = [("C1", "P1"), ("C2", "P1"), ("C3", "P2")]
KEYS = [Keys(claim=claim) for claim, _ in DOCUMENTS] + [Keys(policy="P1"), Keys(policy="P2")]

changes = st.tuples(
    st.sampled_from(["ADJUSTER", "ADJUSTER", "EXAMINER"]),
    st.lists(st.sampled_from([*KEYS, *KEYS[:1] * 3]), min_size=1, max_size=2, unique=True),
    st.sampled_from([*["CLAIMS"] * 4, "UNMAPPED"]),
)
picks = st.integers(0, 99)
disturbances = st.tuples(
    st.sampled_from(
        [
            "correct",
            "correct",
            "dismiss",
            "hide",
            "show",
            "list_again",
            "back_fill",
            "resend",
            "step_clock",
        ]
    ),
    picks,
    changes,
)
late_calls = st.tuples(
    st.sampled_from([fakes.crash, fakes.lose_reply, fakes.forwarded_503]),
    st.sampled_from([3, TIMEOUT_S - 1]),
)


def writes(record):
    return [(u.keys.query.value, record.keyword, record.new_value) for u in record.updates]


def author(value):
    return int(value[1:].partition(".")[0])


def among(items, pick):
    """One of them, or none if there are none."""
    return [sorted(items)[pick % len(items)]] if items else []


class KeywordNight(Night):
    struck, disturbed = Counter(), Counter()  # over all examples

    def __init__(self):
        super().__init__()
        self.records = {}  # each id's present change
        self.ever_asked = set()  # every write that Imaging ever queued
        self.hidden = set()
        self.given_up = set()
        self.serial = 0

    @initialize(asynchronous=st.booleans(), urgent=st.sampled_from([[], ["EXAMINER"]]))
    def start(self, asynchronous, urgent):
        chosen = {"asynchronous": asynchronous, "urgent": urgent, "timeout_s": TIMEOUT_S}
        self.world.settings["keywords"] |= chosen
        self.run([], "keywords").ok()

    @rule(
        backlog=st.lists(changes, max_size=3),
        disturbances=st.lists(disturbances, min_size=1, max_size=3),
        keep_going=st.sampled_from([True, True, False]),
        slow_key=st.sampled_from(KEYS),
        failing_call=st.none() | st.tuples(st.sampled_from(troubles_at("call")), st.integers(0, 2)),
        late_call=st.none() | late_calls,
        others=st.just([]) | troubles("clear", "list", "call", "mark"),
    )
    def run_once(
        self, backlog, disturbances, keep_going, slow_key, failing_call, late_call, others
    ):
        for name, pick, content in disturbances:
            self.disturbed[name] += len(getattr(self, name)(pick, content))
        for content in backlog:
            self.queue(max(self.records, default=0) + 2, content)  # leaves ids to back-fill
        arguments = ("keywords", *["--keep-going"] * keep_going)
        promised = re.findall(
            "Would ask OnBase to (.*)", self.run([], *arguments, "--dry-run").stdout
        )

        planned = [*others, *([(*failing_call, 1)] if failing_call else [])]
        if late_call:
            planned.append(
                (("before call", self.world.onbase.late(late_call[1], late_call[0])), 0, 1)
            )
        # A slow call takes effect, and is answered, after calls that started later.
        self.world.faults.add("before call", lambda: time.sleep(0.004), slow_key.query.value)
        self.world.faults.add("before call", self.no_record_is_marked_early)
        before, struck = {id(update) for update in self.world.onbase.updates}, []
        self.run([self.counted(trouble, struck) for trouble in planned], *arguments)

        made = [str(u.instruction) for u in self.world.onbase.updates if id(u) not in before]
        self.struck.update(struck)
        if struck:
            assert set(made) <= set(promised)
        else:
            in_order = sorted if self.world.settings["keywords"]["asynchronous"] else list
            assert in_order(made) == in_order(promised), (made, promised, self.world.outcome)

    @precondition(lambda self: self.world.settings["keywords"]["urgent"])
    @rule(
        backlog=st.lists(changes, min_size=2, max_size=3),
        arrivals=st.lists(disturbances, max_size=3),
    )
    def run_long_enough_to_list_again(self, backlog, arrivals):
        def meanwhile():
            for name, pick, content in arrivals:
                if name in ("hide", "show", "back_fill"):
                    getattr(self, name)(pick, content)
                else:
                    self.queue(max(self.records) + 2, content)

        for content in backlog:
            self.queue(max(self.records, default=0) + 2, content)
        self.world.faults.add("before list", meanwhile, skip=1, times=1)
        self.world.faults.add("after write", lambda: self.world.shutdown.sleep(16))
        self.run([], "keywords", "--keep-going")

    @staticmethod
    def counted(trouble, struck):
        (point, action), skip, times = trouble
        return (point, lambda: struck.append(point) or action()), skip, times

    def queue(self, record_id, content):
        keyword, keys, group = content
        self.serial += 1
        record = change(record_id, keyword, to=f"V{record_id}.{self.serial % 2}", dtg=group)
        self.records[record_id] = replace(record, updates=tuple(KeywordUpdate(k, 1) for k in keys))
        self.ever_asked.update(writes(self.records[record_id]))
        self.world.queue(self.records[record_id])
        return [record_id]

    # What happens between runs. Each returns what it disturbed.

    def correct(self, pick, content):
        """A change that is still to be sent; one that OnBase has in full is no longer Imaging's."""
        stuck = self.dismissable() & set(self.world.imaging.records)
        return [self.queue(i, (*content[:2], "CLAIMS")) for i in among(stuck, pick)]

    def dismiss(self, pick, _):
        chosen = among(self.dismissable(), pick)
        for record_id in chosen:
            self.run([], "dismiss", record_id, "--reason", "Given up").ok()
            self.given_up.add(record_id)
        return chosen

    def hide(self, pick, _):
        chosen = among(self.world.imaging.records, pick)
        for record_id in chosen:
            del self.world.imaging.records[record_id]
            self.hidden.add(record_id)
        return chosen

    def show(self, pick, _):
        chosen = among(self.hidden, pick)
        self.hidden.difference_update(chosen)
        self.world.queue(*(self.records[i] for i in chosen))
        return chosen

    def list_again(self, pick, _):
        chosen = among(set(self.world.imaging.marks) - set(self.world.imaging.records), pick)
        self.world.queue(*(self.records[i] for i in chosen))
        return chosen

    def back_fill(self, pick, content):
        unused = set(range(1, max(self.records, default=0))) - set(self.records)
        return [self.queue(i, content) for i in among(unused, pick)]

    def resend(self, pick, _):
        chosen = among(self.world.imaging.marks, pick)
        for record_id in chosen:
            self.run([], "resend", "--record", record_id, "--reason", "Again")
        return chosen

    def step_clock(self, pick, _):
        self.world.clock.error_s += (-120, 120, 3600)[pick % 3]
        return [pick]

    def dismissable(self):
        stuck = self.world.status()["stuck"]
        return {item["id"] for item in stuck if any("dismiss" in c for c in item["commands"])}

    # What always holds

    @property
    def received(self):
        return [(sent.key.value, sent.keyword, sent.value) for sent in self.world.instructions]

    @invariant()
    def no_older_value_lands_on_a_newer_one(self):
        """So each document ends on the value of the highest record id sent for it."""
        newest = Counter()
        for key, keyword, value in self.received:
            for document in (document for document in DOCUMENTS if key in document):
                assert author(value) >= newest[document, keyword]
                newest[document, keyword] = author(value)

    def is_accounted_for(self, record):
        """Each write was sent, or replaced by a higher id's, or given up by an operator."""
        replaced = {(k, keyword) for k, keyword, v in self.ever_asked if author(v) > record.id}
        unsent = set(writes(record)) - set(self.received)
        return record.id in self.given_up or all(write[:2] in replaced for write in unsent)

    @invariant()
    def no_record_is_marked_early(self):
        imaging = self.world.imaging
        done = set(imaging.marks) - set(imaging.records) - self.hidden
        assert all(self.is_accounted_for(self.records[i]) for i in done)

    def teardown(self):
        """Once all troubles end and the operator has had each word, nothing is left or lost."""
        with self.folder:
            if not self.records:
                return
            for _ in range(len(self.records) + 3):
                outcome = self.run([], "keywords", "--keep-going")
                if outcome.exit_code == 0 and not self.world.status()["stuck"]:
                    break
                while self.dismiss(0, None):
                    pass
            assert self.world.imaging.records == {}
            self.no_older_value_lands_on_a_newer_one()
            self.no_change_was_dropped_unseen()
            self.audit()

    def no_change_was_dropped_unseen(self):
        history = self.world.read("history", "--json").ok().objects
        seen = {row["record"] for row in history}
        attempts = {
            (r["key"], r["keyword"], r["record"]) for r in history if r["event"] == "Attempted"
        }
        for record in self.records.values():
            if record.id in seen and record.id not in self.given_up:
                for key, keyword, _ in set(writes(record)) - set(self.received):
                    assert any((key, keyword) == a[:2] and a[2] > record.id for a in attempts)
