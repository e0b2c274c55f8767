"""The keyword job's state machine, through far more faults than the suite has time for."""

import itertools
import sys
from functools import cache
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from adapters.cli import app
from tests.benchmarks.rig import report
from tests.keyword_night import KeywordNight

_SETTINGS = settings(
    max_examples=60,
    stateful_step_count=12,
    phases=[Phase.generate],
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def faults(wanted=10_000, seeds=None):
    """A broken invariant raises, with the steps that led to it."""
    struck, disturbed = KeywordNight.struck, KeywordNight.disturbed
    with patch.object(app, "_program", cache(app._program)):  # half of each run's time
        for number in seeds or itertools.count():
            run_state_machine_as_test(seed(number)(lambda: KeywordNight()), settings=_SETTINGS)
            print(f"seed {number}: {struck.total()} and {disturbed.total()}", file=sys.stderr)
            if struck.total() >= wanted:
                break
    figure = f"{struck.total():,} faults, and {disturbed.total():,} other disturbances"
    report("the keyword state machine, every invariant held", figure, f"{wanted:,} faults", True)
