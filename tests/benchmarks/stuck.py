"""What stuck and very large records cost, in this process, with fakes at the remote ports."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from domain.keys import Keys
from domain.keywords.records import KeywordUpdate
from tests import fakes
from tests.benchmarks.rig import report
from tests.world import World, change


def stuck():
    for kind in ("undecidable", "refused", "bare 500"):
        cycles(kind)
    for documents in (0, 1):
        many_updates(documents)


def cpu_of(world, exit_code):
    start = time.process_time()
    assert world.run("keywords", "--keep-going").exit_code == exit_code
    return time.process_time() - start


def cycles(kind):
    """The 3rd and the 100th are each the median of five, so that both take in a snapshot's span."""
    with TemporaryDirectory() as folder:
        world = World(Path(folder))
        world.queue(
            *(change(n, dtg="LEGAL" if kind == "undecidable" else "CLAIMS") for n in range(200))
        )
        world.faults.add(
            "before call", fakes.bare_500 if kind == "bare 500" else fakes.refuse("OnBase")
        )
        costs, sizes = zip(
            *((cpu_of(world, 5), world.journal.stat().st_size) for _ in range(102)), strict=True
        )
    early, late = median(costs[:5]), median(costs[-5:])
    figure = (
        f"{late:.2f} s of CPU against {early:.2f} s, {late / early:.2f} x; "
        f"{(sizes[-1] - sizes[1]) / 100 / 1024:.0f} kB a cycle"
    )
    report(f"the 100th cycle with 200 stuck, {kind}", figure, "1.5 x the 3rd", late <= 1.5 * early)


def many_updates(documents):
    def cost(count):
        updates = [KeywordUpdate(Keys(claim=f"C{n}"), documents if n else 1) for n in range(count)]
        with TemporaryDirectory() as folder:
            world = World(Path(folder))
            world.queue(replace(change(1), updates=tuple(updates)))
            return cpu_of(world, 0)

    few, many = cost(2000), cost(20_000)
    work = f"a record of 20,000 updates {'with' if documents else 'without'} documents"
    report(work, f"{many:.1f} s of CPU, {many / few:.1f} x that of 2,000", "12 x", many <= 12 * few)
