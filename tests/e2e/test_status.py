"""`status` tells the truth, in each monitor's format."""

import json
import shutil
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from adapters.sandbox.server import Response
from tests import fakes
from tests.conftest import needs
from tests.e2e.test_processes import await_free_lock, kill, paused
from tests.site import backlog, is_post
from tests.world import change


def status(site):
    return site.run("status", "--json").ok().objects[0]


def test_a_live_run_is_healthy_and_a_killed_one_is_not(start_site, journal):
    site = start_site(backlog(records=30), journal)

    with paused(site, "OnBase", is_post, ["keywords"]) as process:
        alive = status(site)
        process.kill()
        process.wait()
    await_free_lock(site)
    dead = status(site)

    assert (alive["healthy"], alive["jobs"]["keywords"]["running"], alive["stuck"]) == (
        True,
        True,
        [],
    )
    assert (dead["healthy"], dead["jobs"]["keywords"]["last_run"]["state"]) == (
        False,
        "interrupted",
    )
    assert alive["waiting"]["count"] == dead["waiting"]["count"] == 29


def test_a_batch_alerts_as_soon_as_its_run_is_dead(start_site, journal):
    site = start_site(backlog(claims=1), journal)
    kill(site, "OnBase", is_post, "retention")
    await_free_lock(site)
    assert [i["needs_attention"] for i in status(site)["stuck"] if i["kind"] == "batch"] == [True]


def test_a_run_that_has_only_started_hides_no_failure(world):
    world.faults.add("before list", fakes.shut_out, times=1)
    world.run("keywords").failed("401")
    seen = []
    world.faults.add("before list", lambda: seen.append(world.status()))
    world.run("keywords").ok()
    assert [(s["healthy"], s["jobs"]["keywords"]["running"]) for s in seen] == [(False, True)]
    assert world.status()["healthy"]


@pytest.mark.parametrize("job", ["keywords", "retention"])
@pytest.mark.parametrize("trouble", ["the Environment API", "a setting"])
def test_a_run_that_stops_before_its_work_is_on_the_record(start_site, job, trouble):
    site = start_site(backlog(claims=1))
    site.run(job).ok()
    site.imaging.claims.append({"Id": 2, "ClaimNumber": "2B"})
    if trouble == "a setting":
        site.settings[job]["timeout_s"] = "soon"
    else:
        del site.settings["keywords"]["sleep_ms"]
        site.answer("Environment API", Response(401))

    error = site.run(job).failed("").error

    found = status(site)
    assert (found["healthy"], f"Error: {found['jobs'][job]['last_run']['error']}") == (False, error)
    site.run("replay").ok()


def nagios(world, *options):
    outcome = world.run("status", "--format", "nagios", *options)
    [line] = outcome.lines
    assert outcome.stderr == ""
    return outcome.exit_code, line


def test_nagios_exits_as_a_plug_in_does(world):
    assert nagios(world)[0] == 3
    world.run("keywords").ok()
    assert nagios(world, "--max-age", "15m")[0] == 0
    assert nagios(world, "--max-age", "a|while") == (
        3, 'ONBASE-SYNC UNKNOWN - --max-age takes a time such as 60s, 5m or 1h, not "a/while".',
    )  # fmt: skip

    world.queue(change(1, dtg="LEGAL"), change(2))
    world.run("keywords")
    code, line = nagios(world)
    assert (code, line.count("|")) == (2, 1)
    assert line.startswith(
        "ONBASE-SYNC CRITICAL - the last keywords run failed with exit code 5; 1"
    )
    assert " | waiting=1 oldest_waiting=" in line


def test_each_job_has_its_own_greatest_age(world):
    for job in ("keywords", "retention"):
        world.run(job).ok()
    world.clock.skipped_s += 3600
    assert "keywords last succeeded 60 minutes ago" in nagios(world, "--max-age", "15m")[1]

    world.run("keywords").ok()
    assert nagios(world, "--max-age", "15m", "--max-age", "retention=26h")[0] == 0
    assert nagios(world, "--max-age", "retention=30m")[0] == 2
    assert "confirm has never succeeded" in nagios(world, "--max-age", "confirm=1h")[1]
    assert (
        world.run("status", "--json", "--max-age", "retention=30m").ok().objects[0]["healthy"]
        is False
    )


def test_prometheus_takes_the_metrics(world):
    world.queue(change(1, dtg="LEGAL"), change(2), change(3))
    world.run("keywords")

    text = world.run("status", "--format", "prometheus").ok().stdout

    samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
    found = {(s.name.removeprefix("onbase_sync_"), *s.labels.values()): s.value for s in samples}
    wanted = {
        ("healthy",): 0,
        ("waiting_records",): 2,
        ("stuck", "record"): 1,
        ("last_run_failed", "keywords"): 1,
    }
    assert {name: found[name] for name in wanted} == wanted
    promtool = shutil.which("promtool") or needs("promtool is not on the PATH")
    subprocess.run([promtool, "check", "metrics"], input=text.encode(), check=True)


def test_a_json_error_line_has_its_record_and_a_code(world):
    world.queue(change(1, dtg="LEGAL"), change(2), change(3, claim="7000001A"))
    world.faults.add("before call", fakes.refuse("OnBase"))

    stderr = world.run("keywords", "--keep-going", "--log-format", "json").stderr

    lines = [json.loads(line) for line in stderr.splitlines()]
    assert [(line["code"], line.get("record")) for line in lines] == [
        ("undecidable", 1), ("rejected", 2), ("held", None),
    ]  # fmt: skip
