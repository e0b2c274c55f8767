"""Whatever fails, in whatever order, each claim is archived once."""

import itertools
from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, rule

from tests.nights import Night, troubles
from tests.world import due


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


TestRetentionNight = RetentionNight.TestCase
TestRetentionNight.settings = settings(max_examples=30, stateful_step_count=8)
