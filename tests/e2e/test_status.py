"""`status` tells the truth, in each monitor's format."""

import json
import shutil
import subprocess
from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families

from adapters.sandbox.server import Response
from tests import fakes
from tests.conftest import needs
from tests.e2e.test_processes import await_free_lock, kill, paused
from tests.fake_documents import read_back_settings
from tests.site import backlog, is_post
from tests.world import change, due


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

    assert nagios(world, "--no-such-option")[0] == 3

    world.queue(change(1, dtg="LEGAL"), change(2))
    world.run("keywords")
    code, line = nagios(world)
    assert (code, line.count("|")) == (2, 1)
    assert line.startswith(
        "ONBASE-SYNC CRITICAL - The record cannot be sent as it stands. (1 record)"
    )
    assert " | waiting=1 oldest_waiting=" in line


def test_each_job_has_its_own_greatest_age(world):
    for job in ("keywords", "retention"):
        world.run(job).ok()
    world.clock.skipped_s += 3600
    assert "keywords: It has not run for 60 minutes" in nagios(world, "--max-age", "15m")[1]

    world.run("keywords").ok()
    assert nagios(world, "--max-age", "15m", "--max-age", "retention=26h")[0] == 0
    assert nagios(world, "--max-age", "retention=30m")[0] == 2
    assert "confirm: It has never succeeded" in nagios(world, "--max-age", "confirm=1h")[1]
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
        ("level",): 2,
        ("waiting_records",): 2,
        ("stuck", "record"): 1,
        ("last_run_failed", "keywords"): 1,
    }
    assert {name: found[name] for name in wanted} == wanted
    promtool = shutil.which("promtool") or needs("promtool is not on the PATH")
    subprocess.run([promtool, "check", "metrics"], input=text.encode(), check=True)


def test_a_json_error_line_has_its_record_and_a_code(world):
    world.queue(change(1, dtg="LEGAL"), change(2), change(3, to="Patel", claim="7000001A"))
    world.faults.add("before call", fakes.refuse("OnBase"))

    stderr = world.run("keywords", "--keep-going", "--log-format", "json").stderr

    lines = [json.loads(line) for line in stderr.splitlines()]
    assert [(line["code"], line.get("record")) for line in lines] == [
        ("undecidable", 1), ("rejected", 2), ("held", None),
    ]  # fmt: skip


HOUR_S = 3600


def codes(world):
    return [problem["code"] for problem in world.status()["stuck"]]


def test_one_503_is_a_warning_that_gives_its_cause_and_advises_no_dismissal(world):
    world.queue(change(1), change(2))
    world.faults.add("before call", fakes.forwarded_503)
    world.run("keywords", "--keep-going")

    code, line = nagios(world)

    assert (code, "OnBase was unavailable" in line, "7000001A" in line) == (1, True, False)
    assert "dismiss" not in world.status_text()


def test_an_outage_that_keeps_a_securing_waiting_is_critical_after_15_minutes(world):
    world.queue(change(1), change(2, "CLAIM SECURED FLAG", "R"))
    world.faults.add("before call", fakes.unreachable)
    levels = []
    for _ in range(2):
        world.run("keywords")
        levels.append(world.status()["level"])
        world.clock.skipped_s += 16 * 60
    assert levels == ["warning", "critical"]


@pytest.mark.parametrize(("silence_s", "level"), [(60, "ok"), (2 * HOUR_S, "critical")])
def test_a_long_run_is_healthy_while_it_makes_progress(world, silence_s, level):
    world.run("keywords").ok()
    world.queue(change(1), change(2), change(3))
    seen = []

    def pass_time(seconds):
        world.clock.skipped_s += seconds

    world.faults.add("before call", lambda: pass_time(5 * HOUR_S), "7000001A")
    world.faults.add("before call", lambda: pass_time(silence_s), "7000002A")
    world.faults.add("after call", lambda: seen.append(world.status()["level"]), "7000002A")
    world.run("keywords").ok()
    assert seen == [level]


def test_records_that_a_limit_keeps_passing_over_become_critical(world):
    world.queue(*map(change, range(1, 5)))
    levels = []
    for _ in range(2):
        world.run("keywords", "--limit", 1).ok()
        levels.append(world.status()["level"])
        world.clock.skipped_s += 1.5 * HOUR_S
    assert levels == ["ok", "critical"]


def test_a_maximum_age_can_be_switched_off(world):
    world.run("retention").ok()
    world.clock.skipped_s += 27 * HOUR_S
    assert [nagios(world)[0], nagios(world, "--max-age", "retention=off")[0]] == [2, 0]


def test_a_stray_command_for_a_job_that_has_no_settings_leaves_no_problem(world):
    world.run("retention").ok()
    del world.settings["keywords"]
    assert world.run("keywords").exit_code == 5
    assert nagios(world)[0] == 0
    report = world.read("report", "--output", world.folder / "report.xlsx").ok()
    assert "No problem was open" in report.stdout


def test_a_job_whose_settings_are_wrong_needs_a_person_from_its_first_run(world):
    world.run("retention").ok()
    del world.settings["keywords"]["url"]
    world.run("keywords")
    assert nagios(world)[0] == 2


def test_a_batch_that_has_been_resolved_needs_nobody(world):
    world.imaging.claims = due("05000001B")
    world.faults.add("after call", fakes.lose_reply, times=1)
    world.run("retention")
    batch = world.status()["stuck"][0]["id"]
    world.run("resolve", batch, "--archived", 77, "--reason", "Found it").ok()
    assert world.status()["level"] == "warning"
    world.run("retention").ok()
    assert world.status()["level"] == "ok"


@pytest.mark.parametrize("trouble", ["a stop", "an outage"])
def test_a_date_that_still_has_claims_is_a_problem_after_a_later_date_has_run(world, trouble):
    today = world.clock.now().astimezone().date()
    yesterday = today - timedelta(days=1)
    world.imaging.lists_exact_date, world.settings["retention"]["batch_size"] = True, 1
    world.imaging.claims = due("05000001B", "05000002B")
    world.imaging.due_on = {1: yesterday, 2: yesterday}
    if trouble == "a stop":
        world.faults.add("after mark", lambda: setattr(world.shutdown, "requested", True), times=1)
    else:
        world.faults.add("before probe", fakes.unreachable)
    world.run("retention", "--date", yesterday)
    assert world.status()["healthy"] is (trouble == "a stop")
    world.faults.planned.clear()

    world.run("retention", "--date", today)

    assert [(p["kind"], p["id"]) for p in world.status()["stuck"]] == [("date", str(yesterday))]


def test_a_hold_that_came_too_late_needs_a_person(world):
    world.imaging.claims = due("05000001B")
    world.run("retention").ok()
    world.run("legal-hold", "add", "5000001B", "--reason", "Ortiz")
    world.run("retention").ok()
    assert (world.status()["level"], codes(world)) == ("critical", ["hold-too-late"])


@pytest.mark.parametrize("has_ever_run", [True, False])
def test_confirm_is_missed_if_it_does_not_run(world, has_ever_run):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.run("keywords").ok()
    if has_ever_run:
        world.run("confirm").ok()
    world.clock.skipped_s += (8 * 24 if has_ever_run else 3) * HOUR_S
    world.run("keywords").ok()
    code, line = nagios(world)
    assert (code, "confirm: " in line) == (2, True)

    del world.settings["readback"]
    assert nagios(world)[0] == 0


def test_a_clean_stop_is_no_failure_in_the_report_either(world):
    world.queue(change(1), change(2))
    world.faults.add("after call", lambda: setattr(world.shutdown, "requested", True))
    world.run("keywords")
    report = world.read("report", "--output", world.folder / "report.xlsx").ok().stdout
    assert ("keywords: 1 stopped" in report, "No problem was open" in report) == (True, True)
