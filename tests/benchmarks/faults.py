"""The keyword job's state machine, through far more faults than the suite has time for."""

import itertools
import sys

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.benchmarks.rig import report
from tests.keyword_night import KeywordNight

_SETTINGS = settings(
    max_examples=25,
    stateful_step_count=12,
    phases=[Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def faults():
    """A broken invariant raises, with the steps that led to it."""
    struck = KeywordNight.struck
    for number in itertools.takewhile(lambda _: struck.total() < 10_000, itertools.count()):
        run_state_machine_as_test(seed(number)(lambda: KeywordNight()), settings=_SETTINGS)
        print(f"seed {number}: {struck.total():,} faults so far", file=sys.stderr)
    figure = f"{struck.total():,} faults, and {KeywordNight.disturbed.total():,} other disturbances"
    report("the keyword state machine, every invariant held", figure, "10,000 faults", True)
