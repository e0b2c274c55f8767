"""What a route sends, and what is said when it or its reply does not fit."""

import json
from datetime import date

import pytest

from adapters.imaging import routes
from adapters.imaging.dialect import Dialect
from adapters.sandbox.server import Response, json_response
from tests.imaging_shapes import CLEAR, KEY, MARK, RECORDS
from tests.site import backlog, is_listing, is_mark, listed

VALUES = {
    "unprocessed": routes.for_listing(count_documents=False),
    "mark": routes.for_mark(7),
    "retention_list": routes.for_retention_listing(date(2026, 3, 1)),
    "retention_mark": routes.for_retention_mark([7, 8], 'CORP\\a&b "{id}"'),
}
USER = VALUES["retention_mark"]["user"]


@pytest.mark.parametrize(
    ("name", "setting", "path", "body"),
    [
        ("unprocessed", "Open", "Open", None),
        ("unprocessed", "Open?count={count_documents}", "Open?count=false", None),
        ("unprocessed", {"path": "O", "method": "POST", "body": {"Count": "{count_documents}"}},
         "O", {"Count": False}),
        ("mark", "M/{id:05}", "M/00007", None),
        ("mark", {"path": "M", "body": "{id}"}, "M", 7),
        ("mark", {"path": "M", "body": {"Ids": "{ids}", "Note": "{{n}} {id}", "Done": True}},
         "M", {"Ids": [7], "Note": "{n} 7", "Done": True}),
        ("mark", {"path": "M", "each": {"Id": "{id}"}}, "M", [{"Id": 7}]),
        ("retention_list", "Due/{date}", "Due/2026-03-01", None),
        ("retention_list", "Due?on={date:%m/%d/%Y}", "Due?on=03%2F01%2F2026", None),
        ("retention_list", "Due/{year}/{month:02}/{day}", "Due/2026/03/1", None),
        ("retention_mark", "M", "M", {"Ids": [7, 8], "User": USER}),
        ("retention_mark", {"path": "M", "each": "{id}"}, "M", [7, 8]),
        ("retention_mark", {"path": "M", "body": {"Batch": {"Rows": "{ids}"}, "By": ["{user}"]}},
         "M", {"Batch": {"Rows": [7, 8]}, "By": [USER]}),
        ("retention_mark", "M?ids={ids}&by={user}", "M?ids=7,8&by=CORP%5Ca%26b%20%22%7Bid%7D%22",
         None),
    ],
)  # fmt: skip
def test_what_a_route_sends(name, setting, path, body):
    route = Dialect({name: setting}).routes[name]
    assert route.path_for(VALUES[name]) == path
    assert route.body_for(VALUES[name]) == (body and json.dumps(body))


def test_the_usual_body_takes_the_sites_names():
    route = Dialect(fields={"Ids": "Rows", "User": "By"}).routes["retention_mark"]
    assert json.loads(route.body_for(VALUES["retention_mark"])) == {"Rows": [7, 8], "By": USER}


@pytest.mark.parametrize(
    ("name", "setting", "cause"),
    [
        ("mark", {"path": "Done", "body": {"Id": 1}}, "mark.path or .body must hold {id}"),
        ("mark", {"body": {"By": "{user}"}}, "mark cannot hold {user}"),
        ("mark", "Done/{id.real}", "mark cannot hold {id.real}"),
        ("mark", "Done#{id}", "with no #"),
        ("mark", "Done/{id:%Y}", "mark cannot be filled in"),
        ("mark", "http://127.0.0.1/{id}", "relative to imaging.url"),
        ("mark", {"method": "SEND"}, "mark.method must be one of GET, POST"),
        ("mark", {"items": "value"}, "mark.items is not a setting"),
        ("mark", {"success": "Result."}, "mark.success is neither a plain name nor JMESPath"),
        ("mark", {"success": "lenght(Errors)"}, "Unknown function"),
        ("mark", {"success": True}, "mark.success must be text"),
        ("mark", {"path": "Done/\u00a0{id}"}, "mark holds U+00A0"),
        ("mark", 7, "mark.path must be text"),
        ("unprocessed", {"item": "value"}, "unprocessed.item is not a setting"),
        ("unprocessed", {"items": False}, "Only clear takes false"),
        ("unprocessed", {"items": " "}, "must not be blank"),
        ("unprocessed", {"body": {"Open": True}}, "is GET, which has no body"),
        ("retention_list", "Due?month={month}&day={day}", "must hold {date}, or"),
        ("retention_mark", {"body": {"By": "{user}"}}, "must hold {ids}"),
        ("retention_mark", {"body": {"Id": "{id}"}}, "and {id} under each"),
        ("retention_mark", {"each": {"By": "{user}"}}, "each must hold {id}"),
        ("retention_mark", {"each": "{id}", "body": "{ids}"}, "cannot both be set"),
    ],
)
def test_a_wrong_route_is_named_before_any_call(start_site, name, setting, cause):
    site = start_site(backlog(records=1))
    site.settings["imaging"]["routes"] = {name: setting}
    assert f"imaging.routes.{name}" in site.run("keywords").failed(cause).error
    assert site.requests == []


def bad_request(answer):
    return Response(400, json.dumps(answer).encode())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (json_response({"value": []}), 'an object with "value" in place of a JSON list. Set '
         'imaging.routes.unprocessed.items = "value"'),
        (json_response({"Notes": [], "d": {"Rows": {"$values": [1]}}}), '.items = "d.Rows"'),
        (json_response(3), "a number in place of a JSON list. Check imaging.routes.unprocessed"),
        (json_response([{"SyncId": 1}]), 'an object with "SyncId", and has no whole number in Id'),
        (json_response({"Success": False, "Message": "Locked.", "Result": []}), ': "Locked"'),
        (Response(404), "Check imaging.url and imaging.routes.unprocessed"),
        (Response(405, headers={"Allow": "POST"}), ".method to one that it allows: POST"),
        (bad_request({"Message": "Invalid.", "ModelState": {"take": ["Too big."]}}),
         '400 Bad Request: "Invalid; take: Too big". Check imaging.routes.unprocessed'),
        (bad_request({"type": "about", "detail": "No tenant", "traceId": "0"}), '"No tenant"'),
        (bad_request({"title": "Bad", "errors": {"id": ["Required"]}}), '"Bad; id: Required"'),
        (bad_request({"error": {"code": "x", "message": "No $top"}}), '"No $top"'),
        (bad_request({"id": ["Required"]}), '"id: Required"'),
        (bad_request("No tenant\r\nError: forged"), '"No tenant Error: forged"'),
        (bad_request("x" * 5000), f'"{"x" * 300}..."'),
        (Response(400, b"No tenant", "text/plain"), '"No tenant"'),
        (Response(400, b"<p>No tenant", "text/html"), "400 Bad Request. Check"),
    ],
)  # fmt: skip
def test_an_error_names_the_request_what_came_and_the_setting(start_site, reply, cause):
    site = start_site(backlog(records=1))
    site.answer("Imaging", reply, is_listing)
    assert f"the listing (GET {RECORDS})" in site.run("keywords").failed(cause).error


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"Value": None, "Success": False}, "said no"),
        ({"Rows": [listed(1)]}, "finds nothing in place of a JSON list. Set"),
        ({"value": {"Id": 1}}, 'finds an object with "Id"'),
        ([listed(1)], "Leave that setting out"),
    ],
)
def test_items_that_find_no_list_are_no_empty_listing(start_site, answer, cause):
    site = start_site(backlog(records=1))
    site.settings["imaging"]["routes"] = {"unprocessed": {"items": "value"}}
    site.answer("Imaging", json_response(answer), is_listing)
    site.run("keywords").failed(cause)


@pytest.mark.parametrize("body", [b"2", b"false", b'{"Processed": 0}', b"[4, 5]", b"", b"2 gone"])
def test_a_clearing_that_lists_no_records(start_site, body):
    site = start_site(backlog(records=1))
    site.answer("Imaging", Response(body=body), lambda request: request.path == CLEAR)
    site.run("keywords").failed("set imaging.routes.clear.items = false")

    site.settings["imaging"]["routes"] = {"clear": {"items": False}}
    site.run("keywords").ok()
    assert site.imaging.marks == [1]


@pytest.mark.parametrize(
    ("success", "reply", "cause"),
    [
        ("Result.Ok", json_response({"Result": {"Ok": False}}), "said no"),
        ("Rows", json_response({"rows": 0}), "said no"),
        ("Code == 'A1'", json_response({"Code": "E7"}), "said no"),
        ("Code", json_response({"Code": "E7"}), "success finds text in place of true or false"),
        ("Result.Ok", json_response({"Ok": True}), 'an object with "Ok", where'),
        ("Result.Ok", Response(204), "success finds nothing"),
    ],
)
def test_with_success_set_only_a_yes_will_do(start_site, success, reply, cause):
    site = start_site(backlog(records=1))
    site.settings["imaging"]["routes"] = {"mark": {"success": success}}
    site.answer("Imaging", reply, is_mark)
    assert f"the mark (POST {MARK})" in site.run("keywords").failed(cause).error
    assert "Processed" not in [row["event"] for row in site.history()]


def test_an_explanation_that_quotes_a_secret_does_not_pass_it_on(start_site, monkeypatch):
    monkeypatch.setenv("IMAGING_KEY", KEY)
    site = start_site(backlog(records=1))
    site.settings["imaging"]["url"] += "?code=0ther%2Fs3cret"
    site.settings["imaging"]["auth"] = {"type": "bearer", "token_env": "IMAGING_KEY"}
    site.answer("Imaging", bad_request(f"Neither {KEY} nor 0ther/s3cret in /?code=0ther%2Fs3cret"))
    site.run("keywords").failed('"Neither *** nor *** in /?***"')
