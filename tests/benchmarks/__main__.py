"""python -m tests.benchmarks [NAME ...] prints the table in docs/performance.md."""

import argparse

from tests.benchmarks import big_journal, faults, hostile, jobs, purge, readback, stuck

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        jobs.throttle,
        jobs.cpu,
        jobs.backlog,
        jobs.urgent,
        stuck.stuck,
        jobs.retention,
        readback.confirm,
        readback.reconcile,
        hostile.replies,
        big_journal.journal,
        purge.purge,
        faults.faults,
        faults.people,
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}; all by default")
names = parser.parse_args().names or BENCHMARKS
if unknown := set(names) - set(BENCHMARKS):
    parser.error(f"no such benchmark: {', '.join(unknown)}")

print("| work | measured | target | |\n|---|---|---|---|")
for name in names:
    BENCHMARKS[name]()
