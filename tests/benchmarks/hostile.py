"""How long each hostile reply holds a run, and in how much memory."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.rig import PROGRAM, measure, report
from tests.program import write_settings
from tests.site import Site, backlog, is_listing, is_post
from tests.wire import HOSTILE, answer_with_bytes

TIMEOUT_S = 3


def replies():
    for work, system, when in (("listing", "Imaging", is_listing), ("call", "OnBase", is_post)):
        costs = {name: _run(system, pieces, when) for name, (pieces, _) in HOSTILE.items()}
        slowest = max(costs, key=lambda name: costs[name].seconds)
        largest = max(costs, key=lambda name: costs[name].megabytes)
        seconds, megabytes = costs[slowest].seconds, costs[largest].megabytes
        report(
            f"a run with the worst of {len(costs)} hostile replies to its {work}",
            f"{seconds / TIMEOUT_S:.2f} x timeout_s ({slowest}); {megabytes:.0f} MB ({largest})",
            "2 x; 500 MB",
            seconds <= 2 * TIMEOUT_S and megabytes < 500,
        )


def _run(system, pieces, when):
    with TemporaryDirectory() as folder, Site(Path(folder), backlog(records=1)) as site:
        answer_with_bytes(site, system, pieces, when)
        settings = write_settings(Path(folder, "hostile.toml"), site.settings)
        timeouts = {"imaging__timeout_s": TIMEOUT_S, "keywords__timeout_s": TIMEOUT_S}
        cost = measure(PROGRAM, "keywords", exit_code=5, config=settings, **timeouts)
        assert site.imaging.marks == []
    return cost
