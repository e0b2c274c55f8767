"""`confirm` and `reconcile` against the sandbox."""

import json
import subprocess
from pathlib import Path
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


def reconcile(few=1000, many=10_000):
    small, large = _reconciled(few), _reconciled(many)
    ratio = large.seconds / small.seconds
    figure = (
        f"{large.seconds:.1f} s against {small.seconds:.1f} s, {ratio:.1f} x; "
        f"{large.megabytes:.0f} MB"
    )
    is_met = ratio <= 11 and large.megabytes < 200
    report(f"`reconcile` of {many:,} rows against {few:,}", figure, "11 x; 200 MB", is_met)


def _reconciled(rows):
    """Every tenth row differs."""
    with sandbox(rows) as site:
        wanted, output = (Path(site.settings).with_name(name) for name in ("in.csv", "out.csv"))
        lines = [
            f"CLAIMS,ADJUSTER,{'Lee' if n % 10 else 'Okafor'},7{n:06}A" for n in range(1, rows + 1)
        ]
        wanted.write_text("\n".join(["Doc Type Group,Keyword,Value,Claim Number", *lines]))
        cost = measure(
            PROGRAM, "reconcile", wanted, "--output", output, exit_code=4, config=site.settings
        )
        results = [line.split(",")[1] for line in output.read_text().splitlines()[1:]]
        assert results == ["differs"] * (rows // 10)
    return cost


def idle_confirm(path):
    """The first `confirm` closes the week's calls, whose documents the sandbox is given."""
    keywords = ({"CLAIM NUMBER": f"7{n:06}A", "ADJUSTER": "OKAFOR"} for n in range(100_000))
    documents = ({"DocTypeGroup": "CLAIMS", "Keywords": each} for each in keywords)
    with sandbox(documents=documents) as site:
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
