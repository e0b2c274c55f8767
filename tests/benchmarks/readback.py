"""`confirm` against the sandbox."""

import json
import subprocess
from statistics import median

from tests.benchmarks.rig import PROGRAM, measure, report, sandbox


def confirm(few=1000, many=10_000):
    small, large = _confirmed(few), _confirmed(many)
    ratio = large.seconds / small.seconds
    figure = (
        f"{large.seconds:.1f} s against {small.seconds:.1f} s, {ratio:.1f} x; "
        f"{large.megabytes:.0f} MB"
    )
    report(f"`confirm` of {many:,} calls against {few:,}", figure, "11 x", ratio <= 11)


def _confirmed(calls):
    with sandbox(calls) as site:
        measure(PROGRAM, "keywords", config=site.settings, keywords__sleep_ms=0)
        cost = measure(PROGRAM, "confirm", config=site.settings)
        assert _last_counts(site) == {"confirmed": calls}
    return cost


def idle_confirm(path):
    """The first `confirm` finds the week's calls unknown, since the sandbox has no documents."""
    with sandbox() as site:
        settings = {"config": site.settings, "journal__url": path}
        measure(PROGRAM, "adopt", "--reason", "Another sandbox", **settings)
        measure(PROGRAM, "confirm", **settings)
        calls = sum(_last_counts(site, "--journal", path).values())
        seconds = median(measure(PROGRAM, "confirm", **settings).seconds for _ in range(9))
    work = f"a `confirm` with nothing to do, after {calls:,} calls in seven days"
    report(work, f"{seconds:.2f} s", "1 s", seconds < 1)


def _last_counts(site, *options):
    command = [PROGRAM, "status", "--json", "--config", site.settings, *options]
    return json.loads(subprocess.check_output(command))["jobs"]["confirm"]["last_run"]["counts"]
