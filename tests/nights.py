"""What the jobs' state machines share: runs under troubles, and the audit at the end."""

import itertools
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine

from tests import fakes
from tests.world import World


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
