"""confirm against the sandbox, over real HTTP."""

import csv
import json
import signal
import threading
from dataclasses import replace

import pytest

from adapters.sandbox.backlog import Backlog, generate
from adapters.sandbox.documents import SandboxDocuments
from adapters.sandbox.server import Response
from tests.site import backlog, listed

API = "Document API"


def is_query(request):
    return request.path.endswith("documents/queries")


def rightful(site, contents):
    """The documents of an OnBase that had lost none of the calls."""
    documents = SandboxDocuments(contents.records)
    for call in site.onbase.updates:
        names = ("CustomQuery", "QueryKeywordType", "QueryKeywordValue", "DataType", "DataValue")
        documents.update(*(call.one(f"INS_{name}") for name in names))
    return {document.handle: document.keywords for document in documents.all}


@pytest.mark.parametrize("asynchronous", [False, True])
def test_one_call_in_ten_is_lost_and_all_are_repaired(start_site, journal, asynchronous):
    contents = generate(150, 0, seed=5)
    for record in contents.records:  # a repair never opens documents
        if record["OnBaseKeyword"].endswith("SECURED FLAG"):
            record["NewValue"] = "R"
    site = start_site(contents, journal)
    site.settings["keywords"]["asynchronous"] = asynchronous
    site.onbase.lose_every = 10
    site.run("keywords").ok()
    right, marks = rightful(site, contents), list(site.imaging.marks)
    assert site.documents() != right

    for _ in range(3):  # one repair in ten is lost too
        site.run("confirm", "--repair").ok()

    assert (site.documents(), site.imaging.marks) == (right, marks)
    assert "Calls to read back: 0" in site.run("confirm").ok().lines
    assert site.document_api.sessions == {}
    site.run("verify").ok()
    site.run("replay").ok()


def test_an_onbase_that_adds_beside_the_old_value_is_found_out(start_site):
    site = start_site(backlog(records=1))
    site.onbase.documents.adds_beside = True
    site.run("keywords").ok()

    outcome = site.run("confirm", "--repair").failed("1 call for a person", exit_code=4)

    assert 'The query shows "LEE" and "OKAFOR" on documents 1001, 1002.' in outcome.stdout
    assert len(site.onbase.updates) == 1
    assert "Remove the other value by hand" in site.run("status").stdout


def test_a_call_costs_three_requests_while_nothing_differs(start_site):
    contents = backlog(records=20)
    keywords = {"CLAIM NUMBER": "7000001A"}
    contents.documents = [{"DocTypeGroup": "CLAIMS", "Keywords": keywords, "Lacks": ["ADJUSTER"]}]
    contents.records[1]["NewValue"] = None
    site = start_site(contents)
    site.run("keywords").ok()
    site.requests.clear()

    assert "20 confirmed" in site.run("confirm").ok().stdout

    once = ("token", "custom-queries", "keyword-types", "document-types", "groups", "disconnect")
    assert len(site.requests) == 3 * 20 + len(once)


def test_a_late_call_is_lost_only_until_it_is_applied(start_site):
    site = start_site(backlog(records=1))
    site.onbase.documents.delay_s = 600
    site.run("keywords").ok()
    site.run("confirm").failed("1 call lost and not sent again", exit_code=4)

    site.onbase.documents.catch_up(ahead_s=600)

    assert "Record 1 (confirmed)" in site.run("confirm").ok().stdout


def test_dates_amounts_and_masks(start_site):
    changes = {"LOSS DATE": "3/14/2026", "PAID AMOUNT": "$1,250.5", "CLAIMANT SSN": "078051120"}
    records = [
        listed(n, OnBaseKeyword=keyword, PriorValue=None, NewValue=value)
        for n, (keyword, value) in enumerate(changes.items(), start=1)
    ]
    site = start_site(Backlog(records))
    site.run("keywords").ok()

    summary = "2 confirmed, 0 lost, 0 doubled, 0 changed, 0 unknown, 1 cannot be checked"
    assert summary in site.run("confirm").ok().stdout


def test_a_finding_is_in_the_history_and_the_export(start_site, journal, tmp_path):
    site = start_site(backlog(records=2), journal)
    site.lose_on.add("7000002A")
    site.run("keywords").ok()
    site.run("confirm", "--repair").ok()
    site.run("confirm").ok()

    story = ["Lost", "Reopened", "Attempted", "Sent", "Closed", "SentAgain", "Confirmed"]
    for question in (("--record", 2), ("--key", "7000002a")):
        assert [row["event"] for row in site.history(*question)][-7:] == story
    site.run("export", "--format", "csv", "--output", tmp_path / "out.csv").ok()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        [lost] = [row for row in csv.DictReader(file) if row["event"] == "Lost"]
    columns = [lost[name] for name in ("record", "key", "keyword", "new_value")]
    assert columns == ["2", "7000002A", "ADJUSTER", "OKAFOR"]


def test_with_nothing_to_read_it_does_not_sign_in(start_site):
    site = start_site(backlog(records=1))
    site.settings["readback"]["after_s"] = 300
    site.run("keywords").ok()

    assert "Calls to read back: 0; 1 too recent" in site.run("confirm").ok().lines
    assert site.document_api.identity.tokens == {}


def test_a_signal_gives_the_licence_back(start_site):
    site, reading, signalled = start_site(backlog(records=3)), threading.Event(), threading.Event()
    site.run("keywords").ok()
    site.intercept(API, lambda r, app: reading.set() or (signalled.wait(30) and app(r)), is_query)

    with site.spawn("confirm") as process:
        assert reading.wait(30)
        assert len(site.document_api.sessions) == 1
        process.send_signal(signal.SIGTERM)
        signalled.set()
        _, errors = process.communicate(timeout=30)

    assert (process.returncode, site.document_api.sessions) == (5, {})
    assert "asked to stop" in errors
    assert "Calls to read back: 2" in site.run("confirm").ok().lines


@pytest.mark.parametrize("path", ["connect/token", "documents/queries"])
@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_server_that_repeats_our_secrets_gets_them_into_nothing(start_site, path, status):
    site = start_site(backlog(records=1))
    identity = site.document_api.identity
    site.run("keywords").ok()

    def echo(request, _):
        said = " ".join(
            [identity.password, *map(request.headers.get, ("Authorization", "Cookie"), "--")]
        )
        said += request.body.decode()
        problem = dict.fromkeys(("error", "error_description", "detail", "access_token"), said)
        return Response(status, json.dumps(problem).encode())

    site.intercept(API, echo, lambda request: request.path.endswith(path))
    outcome = site.run("confirm", "--verbose")

    assert "1 confirmed" not in outcome.stdout
    written = outcome.stdout + outcome.stderr + json.dumps(site.history())
    cookies = {
        r.headers["Cookie"].partition("=")[2] for r in site.requests if "Cookie" in r.headers
    }
    secrets = {identity.client_secret, identity.password, *identity.tokens, *cookies}
    assert [secret for secret in secrets if secret in written] == []


@pytest.mark.parametrize(
    ("auth", "cause"),
    [
        ({"username": "someone"}, "(invalid_grant). In [readback.auth], check tenant, username"),
        ({"client_id": "other"}, "check client_id and its secret"),
        ({"password": "hunter2"}, "use password_env or password_file"),
        ({"client_secret": "hunter2"}, "use client_secret_env or client_secret_file"),
        ({"password_env": "ONBASE_PASSWORD"}, "takes either password_env or password_file"),
        ({"tennant": "acme"}, "Did you mean tenant?"),
        ({"token_url": "http://onbase.example/token"}, "readback.auth.token_url is plain http"),
    ],
)
def test_a_wrong_sign_in_is_named(start_site, auth, cause):
    site = start_site(backlog(records=1))
    site.run("keywords").ok()
    site.settings["readback"]["auth"] |= auth

    assert "hunter2" not in site.run("confirm").failed(cause).error


def test_without_the_section_or_a_journal_it_says_so(start_site):
    site = start_site(backlog())
    site.run("confirm").failed("there is no journal")
    del site.settings["readback"]
    site.run("confirm").failed("no [readback] section")
    assert "readback" not in site.run("check").ok().stdout


def test_check_tries_the_sign_in_and_each_custom_query(start_site):
    site = start_site(backlog(records=1))
    assert "can run 1 custom query" in site.run("check").ok().stdout

    site.settings["keywords"]["custom_queries"] += "~LEGAL|Legal Query"

    assert 'cannot run "Legal Query"' in site.run("check").failed("readback").stdout
    assert site.document_api.sessions == {}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("masked", 'OnBase masks "POLICY SECURED FLAG", so a lost securing could never be found'),
        ("missing", 'the account sees no keyword type "LITIGATION FLAG"'),
        ("refused", 'a trial of "Claims Query" failed: OnBase refused the query'),
    ],
)
def test_check_fails_on_what_would_keep_calls_from_being_confirmed(start_site, fault, cause):
    site = start_site(backlog(records=1))

    def masking(request, app):
        reply = app(request)
        types = json.loads(reply.body)["items"]
        for each in types:
            each["isSecurityMasked"] = each["name"] == "Policy Secured Flag"
        return replace(reply, body=json.dumps({"items": types}).encode())

    if fault == "masked":
        site.intercept(API, masking, lambda request: request.path.endswith("keyword-types"))
    elif fault == "missing":
        site.settings["keywords"]["flags"] = {"LITIGATION FLAG": {"yes": ["L"]}}
    else:
        site.answer(API, Response(400), is_query)

    assert cause in site.run("check").failed("readback").stdout


def test_the_licence_type_is_sent_with_every_request(start_site):
    site = start_site(backlog(records=1))
    site.settings["readback"]["licence_type"] = "QueryMetering"
    site.run("check").ok()

    requests = [request for request in site.requests if "/onbase/core/" in request.path]
    assert {request.headers["Hyland-License-Type"] for request in requests} == {"QueryMetering"}
    site.settings["readback"]["licence_type"] = "Query\r\nMetering"
    site.run("confirm").failed("readback.licence_type must be one word")
