"""The retention job over real HTTP."""

import json
from datetime import timedelta

import pytest

from adapters.sandbox.server import Response, json_response
from tests import fakes, journals
from tests.site import SIGN_IN_PAGE, backlog, is_listing, is_mark, is_post
from tests.world import due


def test_250_claims_in_batches_of_100(start_site):
    site = start_site(backlog(claims=250))
    numbers, ids = [f"05{n:06}B" for n in range(1, 251)], list(range(1, 251))

    lines = site.run("retention", "--month", 3, "--day", 1, "--year", 2026).ok().lines

    starts = (0, 100, 200)
    assert site.archived == [numbers[n : n + 100] for n in starts]
    assert site.imaging.retention_marks == [
        {"Ids": ids[n : n + 100], "User": "OB3P"} for n in starts
    ]
    assert [r.method for r in site.requests if not is_listing(r)] == ["POST", "PUT"] * 3
    assert site.requests[0].query == {"month": "3", "day": "1", "year": "2026"}
    assert [line for line in lines if not line.startswith(("Run: ", "Summary: ", "Seal: "))] == [
        "Processing Third Party retention document deletion.",
        *(f"SAIF Claim Num: {number} - Close Date: unknown" for number in numbers),
        "Processing 250 claims in 3 batch(es) of up to 100.",
        *(
            line
            for document, n in enumerate(starts, start=900001)
            for line in (
                f"Claims sent to OnBase for Retention Processing. OnBase Document ID: {document}",
                "THRDPARTY_RETENTION records marked as processed. ID List: "
                + ", ".join(map(str, ids[n : n + 100])),
            )
        ),
    ]


def second(is_wanted):
    """Picks every such request from the second on."""
    seen = []
    return lambda request: is_wanted(request) and (seen.append(request) or len(seen) > 1)


def before(request, app):
    return Response(429)


def after(request, app):
    app(request)


@pytest.mark.parametrize(
    ("system", "when", "trouble", "archived_then"),
    [
        pytest.param("Imaging", is_listing, before, 0, id="listing"),
        pytest.param("Environment API", is_listing, before, 0, id="size"),
        pytest.param("OnBase", second(is_post), before, 1, id="before the archive"),
        pytest.param("OnBase", second(is_post), after, 2, id="after the archive"),
        pytest.param("Imaging", second(is_mark), before, 2, id="before the mark"),
        pytest.param("Imaging", second(is_mark), after, 2, id="after the mark"),
    ],
)
def test_a_failure_at_each_step(start_site, system, when, trouble, archived_then):
    site = start_site(backlog(claims=3), batch_size=1)
    everything = [["05000001B"], ["05000002B"], ["05000003B"]]
    site.intercept(system, trouble, when)

    site.run("retention").failed("")
    assert site.archived == everything[:archived_then]

    site.restore()
    reruns = [site.run("retention") for _ in range(3)]
    if system == "OnBase" and trouble is after:
        assert [outcome.exit_code for outcome in reruns] == [5, 5, 5]
        assert site.retained == [1, 3]
        batch = reruns[0].error.split("onbase-sync resolve ")[1].split()[0]
        site.run("resolve", batch, "--archived", 900002, "--reason", "Found it").ok()
        site.run("retention").ok()
    assert site.archived == everything
    assert set(site.retained) == {1, 2, 3}


@pytest.mark.parametrize(
    ("reply", "size"),
    [
        (Response(body=b"5\r\n", content_type="text/plain"), 5),
        (json_response(5), 5),
        (json_response(" 5 "), 5),
        (json_response(5.0), 100),
        (Response(204), 100),
        (Response(body=b"lots", content_type="text/plain"), 100),
    ],
)
def test_the_environment_api_gives_the_batch_size(start_site, reply, size):
    site = start_site(backlog(claims=1))
    site.answer("Environment API", reply)
    assert (
        f"Processing 1 claims in 1 batch(es) of up to {size}." in site.run("retention").ok().lines
    )


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Response(404), "retention.batch_size"),
        (json_response(None), "retention.batch_size"),
        (SIGN_IN_PAGE, "a sign-in page"),
        (json_response({"Message": "error"}), "in place of a value"),
        (Response(302, headers={"Location": "/login"}), "a redirect"),
    ],
)
def test_no_batch_size_is_not_a_nonsensical_one(start_site, reply, cause):
    site = start_site(backlog(claims=1))
    site.answer("Environment API", reply)
    site.run("retention").failed(cause)
    assert site.archived == []


def test_with_nothing_due_only_imaging_is_asked(start_site):
    site = start_site(backlog())
    site.run("retention").ok()
    assert [request.path for request in site.requests] == ["/api/ThirdPartyRetention/toProcess"]


def test_one_id_with_two_claim_numbers_fails_the_listing(start_site):
    contents = backlog(claims=2)
    contents.claims[1]["Id"] = 1
    site = start_site(contents)
    site.run("retention").failed("retention id 1 twice")
    assert site.archived == []


def test_a_new_row_for_a_claim_in_doubt_waits_too(start_site):
    site = start_site(backlog(claims=1))
    site.drop_reply_on.add("05000001B")
    site.run("retention").failed("in doubt")
    site.imaging.claims.append({"Id": 2, "ClaimNumber": "05000001b"})

    assert (
        "Leaving out 2 claims of batches in doubt." in site.run("retention").failed("resolve").lines
    )
    assert site.archived == [["05000001B"]]


def test_a_refused_batch_stays_in_view_while_other_dates_succeed(start_site):
    site = start_site(backlog(claims=1))
    site.fault_on.add("05000001B")
    site.run("retention", "--date", "2026-03-01").failed("retention --date 2026-03-01")
    site.imaging.lists_exact_date, site.imaging.claims[0]["DueDate"] = True, "2026-03-01"

    site.run("retention", "--date", "2026-03-02").ok()
    assert "onbase-sync retention --date 2026-03-01" in site.run("status").stdout


def test_an_archive_in_flight_does_not_alert_a_monitor_but_a_lost_reply_does(world):
    seen = []
    world.imaging.claims = due("05000001B")
    world.faults.add("after call", lambda: seen.append(world.status()["healthy"]))
    world.faults.add("after call", fakes.lose_reply)
    world.run("retention").failed("in doubt")
    assert [*seen, world.status()["healthy"]] == [True, False]


def test_a_gateway_that_passes_only_soap_calls_does_not_stop_retention(start_site):
    site = start_site(backlog(claims=1))
    site.answer("OnBase", Response(403), lambda request: is_listing(request) and not request.query)
    site.run("retention").ok()
    assert site.archived == [["05000001B"]]


def test_check_shows_the_brake(start_site):
    site = start_site(backlog(claims=2))
    site.approves_first_runs = False
    assert "without onbase-sync retention --approve 2" in site.run("check").ok().stdout

    site.run("retention").failed("brake")
    assert "--approve 2" in site.run("check").failed("retention run").stdout

    site.run("retention", "--approve", 2).ok()
    site.imaging.claims = backlog(claims=502).claims
    assert "500 claims to archive; the brake allows 500" in site.run("check").ok().stdout
    site.imaging.claims = backlog(claims=503).claims
    assert "--approve 501" in site.run("check").failed("retention run").stdout


def test_each_error_has_its_code_and_its_batch(world):
    world.imaging.claims = due("05*", "05000002B", "05000003B", "05000004B")
    world.settings["retention"]["batch_size"] = 1
    world.faults.add("before call", fakes.refuse("OnBase"), "05000002B")
    world.faults.add("before mark", fakes.refuse("Imaging"), 3)
    world.faults.add("after call", fakes.lose_reply, "05000004B")

    outcome = world.run("retention", "--keep-going", "--log-format", "json")

    errors = [json.loads(line) for line in outcome.stderr.splitlines()]
    assert [error["code"] for error in errors] == [
        "unsafe-claim-number", "rejected", "rejected", "batch-in-doubt",
    ]  # fmt: skip
    stuck = {item["id"] for item in world.status()["stuck"] if item["kind"] == "batch"}
    assert {error["batch"] for error in errors} == stuck


def test_an_unsafe_claim_or_a_legal_hold_is_journaled_once_however_many_runs_meet_it(world):
    world.imaging.claims = due("05*", "05000002B")
    world.run("legal-hold", "add", "05000002B", "--reason", "Audit").ok()
    for _ in range(3):
        world.run("retention", "--keep-going").failed("wildcard")
    assert world.events("--key", "05*") == ["Planned", "Failed"]
    assert world.events("--key", "05000002B") == ["Placed", "Excluded"]


def test_a_hold_placed_in_what_may_be_the_wrong_journal_says_so(world):
    add = ("legal-hold", "add", "05000001B", "--reason", "Audit")
    world.run("retention").ok()
    assert "place them again" not in world.run(*add).ok().stdout
    journals.delete(world.journal)
    assert "place them again" in world.run(*add).ok().stdout


def test_dates_count_as_missed_from_a_first_run_that_the_brake_stopped(world):
    world.approves_first_runs, world.imaging.lists_exact_date = False, True
    world.imaging.claims = due("05000001B", "05000002B")
    first = world.clock.now().astimezone().date()
    world.imaging.due_on = {1: first, 2: first + timedelta(days=1)}
    world.run("retention").failed("brake")
    world.clock.skipped_s += timedelta(days=3).total_seconds()

    world.run("retention", "--catch-up", "--approve", 2).ok()

    assert world.onbase.archives == [["05000001B"], ["05000002B"]]
