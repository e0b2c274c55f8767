"""The keyword job's state machine through many faults, and what a realistic mix asks of people."""

import itertools
import random
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.rig import report
from tests.insurer import Filed, Insurer, Operator, Wish
from tests.keyword_night import BOTH, CLAIMS, KeywordNight
from tests.world import World

# Of 100 changes, 1 is a key change.
_MIX = {
    "adjuster by claim": 45,
    "examiner by claim": 25,
    "flag by claim": 20,
    "adjuster by policy": 6,
    "flag by policy": 3,
    "renumber claim": 0.5,
    "merge claims": 0.1,
    "renumber policy": 0.2,
    "move claim": 0.2,
}
_CLAIMS, _POLICIES, _CHANGES_A_RUN, _RUNS = 500, 200, 20, 50


def faults(wanted=10_000):
    """A broken invariant raises. The last line on stderr then has the history's seed."""
    struck, disturbed = Counter(), Counter()
    for seed in itertools.count():
        print(f"seed {seed}, after {struck.total()} faults", file=sys.stderr)
        with TemporaryDirectory() as folder:
            night = KeywordNight(World(Path(folder)), seed)
            night.play(steps=4 + seed % 5)
        struck += night.struck
        disturbed += night.disturbed
        if struck.total() >= wanted:
            break
    figure = (
        f"{struck.total():,} faults and {disturbed.total():,} other disturbances, "
        f"in {seed + 1:,} histories"
    )
    report("the keyword state machine, every invariant held", figure, f"{wanted:,} faults", True)


def people(changes=10_000):
    """OnBase loses 1 call in 100. `confirm --repair` and then the operator follow each run."""
    called_for, lost, wrong = Counter(), 0, 0
    for seed in range(changes // (_CHANGES_A_RUN * _RUNS)):
        with TemporaryDirectory() as folder:
            insurer, operator = _realistic_history(World(Path(folder)), random.Random(seed))
        called_for += operator.called_for
        lost += insurer.documents.lost
        wrong += len(insurer.wrong())
    figure = f"{called_for.total()} problems needed a person; {wrong} keywords ended wrong"
    report(f"{changes:,} changes, with {lost} calls lost", figure, "none wrong", wrong == 0)
    for cause, count in called_for.most_common():
        report(f"of those: {cause}", count, "", True)


def _realistic_history(world, chance):
    filed = [
        Filed(f"C{1000 + n}", f"P{1000 + n % _POLICIES}", BOTH if n % 4 == 0 else CLAIMS)
        for n in range(_CLAIMS)
    ]
    insurer = Insurer(world, filed)
    insurer.documents.loses = lambda: chance.random() < 0.01
    operator = Operator(insurer, world.run)
    for _ in range(_RUNS):
        for kind in chance.choices(list(_MIX), list(_MIX.values()), k=_CHANGES_A_RUN):
            document = chance.randrange(_CLAIMS)
            # A merge is with a claim of the same policy.
            other = document + _POLICIES if kind == "merge claims" else chance.randrange(_CLAIMS)
            insurer.want(Wish(kind, document, other, groups=filed[document].groups))
        operator.finish()
    return insurer, operator
