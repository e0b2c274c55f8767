"""Runs the installed product, and its sandbox, as separate processes."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

PROGRAM = str(Path(sys.executable).with_name("onbase-sync"))
SERIAL_CLIENT = str(Path(__file__).with_name("serial_client.py"))
# A child inherits its parent's peak memory, so a small interpreter stands between them.
_METER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(time.perf_counter() - start, use.ru_utime + use.ru_stime, use.ru_maxrss / 1024, code)"
)


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command, exit_code=0, **settings):
    variables = {f"ONBASE_SYNC_{name.upper()}": str(value) for name, value in settings.items()}
    meter = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    done = subprocess.run(meter, env=os.environ | variables, capture_output=True, text=True)
    *cost, code = done.stdout.split()
    assert int(code) == exit_code, done.stderr
    return Cost(*map(float, cost))


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@contextmanager
def serving(last_line, *arguments):
    """Yields the `Name: value` lines that a server command prints as it starts."""
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as p:
        try:
            printed = {}
            while last_line not in printed:
                name, value = p.stdout.readline().split(":", 1)
                printed[name] = value.strip()
            yield printed
        finally:
            p.terminate()


@dataclass
class Site:
    settings: str
    state_url: str

    def state(self):
        return httpx.get(self.state_url, timeout=120, trust_env=False).json()


@contextmanager
def sandbox(records=0, claims=0, latency_ms=0, last_keyword=None, documents=()):
    """Each record is one call, for a claim of its own."""
    backlog = {
        "records": [one_call_record(n) for n in range(1, records + 1)],
        "claims": [{"Id": n, "ClaimNumber": f"{n:08}B"} for n in range(1, claims + 1)],
        "documents": list(documents),
    }
    if last_keyword:
        backlog["records"][-1]["OnBaseKeyword"] = last_keyword
    with TemporaryDirectory() as folder:
        file = Path(folder, "backlog.json")
        file.write_text(json.dumps(backlog))
        latency = ("--onbase-ms", latency_ms, "--imaging-ms", latency_ms)
        with serving(
            "Settings", "sandbox", "--dir", folder, "--backlog", file, *latency
        ) as printed:
            yield Site(printed["Settings"], printed["State"])


def one_call_record(number):
    keys = dict.fromkeys(("PolicyNumber", "AgencyNumber", "GroupAcronym"))
    keys["ClaimNumber"] = f"7{number:06}A"
    change = {"OnBaseKeyword": "ADJUSTER", "PriorValue": "Lee", "NewValue": "Okafor"}
    updates = [{**keys, "DocumentCount": 2}]
    return {"Id": number, "DocTypeGroup": "CLAIMS", **change, **keys, "KeywordUpdates": updates}


def report(work, figure, target, is_met):
    print(f"| {work} | {figure} | {target} | {'met' if is_met else 'MISSED'} |", flush=True)
