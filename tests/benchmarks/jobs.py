"""The two jobs against the sandbox."""

import sys
from dataclasses import astuple
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

from tests.benchmarks.rig import PROGRAM, SERIAL_CLIENT, Cost, measure, report, sandbox


def keyword_run(client, records, *, asynchronous=False, sleep_ms=0, latency_ms=0):
    mode = str(asynchronous).lower()
    with sandbox(records, latency_ms=latency_ms) as site:
        if client == "serial":
            cost = measure(sys.executable, SERIAL_CLIENT, site.settings, sleep_ms, mode)
        else:
            pacing = {"keywords__asynchronous": mode, "keywords__sleep_ms": sleep_ms}
            cost = measure(PROGRAM, "keywords", config=site.settings, **pacing)
        state = site.state()
    assert len(state["updates"]) == records
    assert state["marks"] == list(range(1, records + 1))
    return cost, state


def throttle():
    records, latency_ms, sleep_ms = 500, 20, 10
    for asynchronous, floor_ms in ((False, latency_ms + sleep_ms), (True, latency_ms)):
        pacing = {"asynchronous": asynchronous, "sleep_ms": sleep_ms, "latency_ms": latency_ms}
        ours, serial = (keyword_run(c, records, **pacing)[1] for c in ("product", "serial"))
        span, floor = _span(ours), records * floor_ms / 1000
        mode = "asynchronous" if asynchronous else "synchronous"
        figure = (
            f"{span:.2f} s, {span / floor:.3f} x the floor, "
            f"{_span(serial) / span:.2f} x the serial client's speed"
        )
        report(f"500 records, {mode}", figure, "1.10 x the floor", span <= 1.1 * floor)

        calls = sorted(ours["updates"], key=lambda call: call["arrived"])
        start = "arrived" if asynchronous else "answered"
        gap = min(b["arrived"] - a[start] for a, b in pairwise(calls)) * 1000
        report(f"shortest pause at the server, {mode}", f"{gap:.2f} ms", "10 ms", gap >= sleep_ms)


def _span(state):
    """From the first call's arrival to the last mark's."""
    return state["last_mark_at"] - state["updates"][0]["arrived"]


def cpu():
    def per_record_ms(client):
        few, many = (keyword_run(client, n)[0].cpu_seconds for n in (100, 5100))
        return (many - few) / 5000 * 1000

    turns = [(per_record_ms("product"), per_record_ms("serial")) for _ in range(5)]
    ours, serial = map(median, zip(*turns, strict=True))
    figure = f"{ours:.2f} ms against {serial:.2f} ms, {ours / serial:.2f} x"
    report("CPU for each record, no latency", figure, "3 x the serial client's", ours <= 3 * serial)


def backlog():
    """The small runs do as much work in all, on both sides of the large: a host's speed drifts."""
    sizes = [10_000] * 5 + [100_000] + [10_000] * 5
    small = [keyword_run("product", size)[0] for size in sizes]
    large = small.pop(5)
    _report_growth("records", Cost(*map(mean, zip(*map(astuple, small), strict=True))), large, 500)


def retention(claims=100_000):
    def run(claims):
        with sandbox(claims=claims) as site:
            holds = Path(site.settings).with_name("holds.txt")
            holds.write_text("".join(f"{n:08}B\n" for n in range(10, claims + 1, 10)))
            add = ("legal-hold", "add", "--file", holds, "--reason", "Benchmark")
            placing = measure(PROGRAM, *add, config=site.settings)
            running = measure(PROGRAM, "retention", "--approve", claims, config=site.settings)
            archives = [
                call["fields"]["ClaimNumber_Collection"] for call in site.state()["archives"]
            ]
        unheld = [f"{n:08}B" for n in range(1, claims + 1) if n % 10]
        assert [number for batch in archives for number in batch] == unheld
        return placing, running

    (few_holds, few), (many_holds, many) = run(claims // 10), run(claims)
    _report_growth("claims, a tenth under legal holds,", few, many, 300, claims)
    _report_growth("legal holds placed from a file", few_holds, many_holds, 300, claims // 10)


def _report_growth(unit, small, large, most_megabytes, count=100_000):
    ratio = large.seconds / small.seconds
    report(
        f"{count:,} {unit} against {count // 10:,}",
        f"{large.seconds:.1f} s against {small.seconds:.1f} s, {ratio:.1f} x; "
        f"{large.megabytes:.0f} MB",
        f"11 x; {most_megabytes} MB",
        ratio <= 11 and large.megabytes < most_megabytes,
    )


def urgent(records=3000):
    with sandbox(records + 1, last_keyword="CLAIM SECURED FLAG") as site:
        chosen = {"keywords__urgent": "CLAIM SECURED FLAG", "keywords__sleep_ms": 0}
        measure(PROGRAM, "keywords", config=site.settings, **chosen)
        keywords = [call["fields"]["INS_DataType"] for call in site.state()["updates"]]
    place = keywords.index(["CLAIM SECURED FLAG"]) + 1
    figure = f"call {place:,} of {len(keywords):,}"
    report(f"an urgent record behind {records:,} others", figure, "the first", place == 1)
