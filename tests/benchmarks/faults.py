"""The keyword job's state machine, through far more faults than the suite has time for."""

import itertools
import sys

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import rule, run_state_machine_as_test

from tests.benchmarks.rig import report
from tests.keyword_night import KEYS, KeywordNight, changes, disturbances, late_calls
from tests.nights import troubles, troubles_at

_SETTINGS = settings(
    max_examples=30,
    stateful_step_count=12,
    phases=[Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
_squalls = st.tuples(
    st.sampled_from(troubles_at("call", "mark")), st.integers(0, 2), st.integers(1, 3)
)


class StormyNight(KeywordNight):
    """Also has spells in which every run meets trouble."""

    @rule(
        backlog=st.lists(changes, min_size=2, max_size=4),
        disturbance=disturbances,
        slow_key=st.sampled_from(KEYS),
        late_call=late_calls,
        spell=st.lists(st.lists(_squalls, min_size=1, max_size=3), min_size=6, max_size=6),
        others=troubles("clear", "list", "call", "mark"),
    )
    def run_through_a_storm(self, backlog, disturbance, slow_key, late_call, spell, others):
        self.run_once(backlog, [disturbance], True, slow_key, None, late_call, others)
        for squalls in spell:
            struck = []
            self.world.faults.add("before call", self.no_record_is_marked_early)
            self.run([self.counted(each, struck) for each in squalls], "keywords", "--keep-going")
            self.struck.update(struck)
            self.no_older_value_lands_on_a_newer_one()


def faults(wanted=10_000):
    """A broken invariant raises, with the steps that led to it."""
    struck, disturbed = KeywordNight.struck, KeywordNight.disturbed
    for number in itertools.count():
        run_state_machine_as_test(seed(number)(lambda: StormyNight()), settings=_SETTINGS)
        print(f"seed {number}: {struck.total()} and {disturbed.total()}", file=sys.stderr)
        if struck.total() >= wanted:
            break
    figure = f"{struck.total():,} faults, and {disturbed.total():,} other disturbances"
    report("the keyword state machine, every invariant held", figure, f"{wanted:,} faults", True)
