"""What goes over the wire, by Hyland's description for Foundation 26.1, and how sessions end."""

import json
from dataclasses import replace
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from adapters.sandbox.server import Response, json_response
from application.errors import CallError, UnavailableError
from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.reading import DataType, KeywordType, Seen
from tests.document_api import open_site
from tests.site import SIGN_IN_PAGE, backlog

API = "Document API"
CALL = Instruction("Claims Query", Key(KeyType.CLAIM, "7000001A"), "ADJUSTER", "OKAFOR")
LEE = (Seen(("LEE",), ("1001", "1002"), (CALL.key,)),)
# Each property that Hyland describes for an item of these replies, and its JSON type.
DESCRIBED = {
    "custom-queries": {
        **dict.fromkeys(("id", "name", "systemName", "instructions", "queryType"), str),
        "dateOptions": dict,
    },
    "keyword-types": {
        **dict.fromkeys(("id", "name", "systemName", "dataType", "currencyFormatId"), str),
        **dict.fromkeys(("usedForRetrieval", "invisible", "isSecurityMasked"), bool),
        **dict.fromkeys(("alphanumericSettings", "maskSettings"), dict),
    },
    "document-types": dict.fromkeys(("id", "name", "systemName"), str),
    "keyword-type-groups": {"id": str, "keywordTypes": list},
    "columns": {
        "index": int,
        **dict.fromkeys(("type", "heading", "keywordTypeId", "dataType"), str),
    },
    "results": {"id": str, "displayColumns": list},
}


@pytest.fixture
def site(start_site):
    return start_site(backlog(records=1))


def add_photo(site):
    """A third document of the claim, whose type has no adjuster."""
    keywords = {"CLAIM NUMBER": "7000001A"}
    photo = {"DocTypeGroup": "CLAIMS", "Keywords": keywords, "Lacks": ["ADJUSTER"]}
    site.onbase.documents.add(photo)


def ending(text):
    return lambda request: request.path.endswith(text)


def read(site, call=CALL):
    with open_site(site) as documents:
        return documents.read(call)


def edit_items(site, path, edit):
    def edited(request, app):
        reply = app(request)
        return replace(
            reply, body=json.dumps({"items": edit(json.loads(reply.body)["items"])}).encode()
        )

    site.intercept(API, edited, ending(path))


def test_the_requests(site):
    assert read(site).seen == LEE

    sign_in, *requests = site.requests
    identity = site.document_api.identity
    assert dict(parse_qsl(sign_in.body.decode())) == {
        "grant_type": "password",
        "scope": "evolution",
        "tenant": "sandbox",
        "client_id": "onbase-sync",
        "client_secret": identity.client_secret,
        "username": "svc_sync",
        "password": identity.password,
    }
    query = requests[3].path.split("/")[-2]
    assert [f"{r.method} {r.path.removeprefix('/ApiServer/onbase/core')}" for r in requests] == [
        "GET /custom-queries",
        "GET /keyword-types",
        "POST /documents/queries",
        f"GET /documents/queries/{query}/results",
        f"GET /documents/queries/{query}/columns",
        "POST /session/disconnect",
    ]
    assert json.loads(requests[2].body) == {
        "queryType": [{"type": "CustomQuery", "ids": ["101"]}],
        "queryKeywordCollection": [{"typeId": "201", "value": "7000001A", "operator": "Equal"}],
        "userDisplayColumns": [
            *(  # the adjuster, then the agency, claim, group and policy
                {"displayColumnType": "Keyword", "keywordTypeId": keyword_type}
                for keyword_type in ("208", "203", "201", "204", "202")
            ),
            {"displayColumnType": "DocumentTypeName"},
        ],
        "maxResults": 11,
    }


@pytest.mark.parametrize("path", DESCRIBED)
def test_the_sandbox_replies_with_described_fields_only(site, path):
    items = []
    add_photo(site)
    edit_items(site, path, lambda found: items.extend(found) or found)
    read(site)

    assert items
    for item in items:
        assert {name: type(value) for name, value in item.items()}.items() <= DESCRIBED[
            path
        ].items()
        for cell in item.get("displayColumns", ()):
            assert {name: type(value) for name, value in cell.items()} == {
                "index": str,
                "values": list,
            }


def test_a_column_is_found_by_its_type_wherever_it_is(site):
    def moved(cells, spell):
        return [cell | {"index": spell(9 - int(cell["index"]))} for cell in reversed(cells)]

    edit_items(site, "columns", lambda columns: moved(columns, int))
    edit_items(
        site,
        "results",
        lambda rows: [row | {"displayColumns": moved(row["displayColumns"], str)} for row in rows],
    )
    assert read(site).seen == LEE


@pytest.mark.parametrize(
    ("path", "edit"),
    [("columns", lambda items: items[1:]), ("results", lambda items: [{"id": "1001"}])],
)
def test_a_missing_column_is_not_an_empty_one(site, path, edit):
    edit_items(site, path, edit)
    assert read(site).refusal == "OnBase left that keyword out of the results"


def test_a_missing_column_shows_even_if_no_document_is_found(site):
    edit_items(site, "columns", lambda items: items[1:])
    assert read(site, replace(CALL, key=Key(KeyType.CLAIM, "0"))).refusal


def test_a_document_in_two_rows_bears_both_values(site):
    rows = [{"id": "7", "displayColumns": [{"index": "0", "values": [v]}]} for v in ("A", "B", " ")]
    edit_items(site, "results", lambda _: rows)
    assert read(site).seen == (Seen(("A", "B"), ("7",)),)


def test_document_types_are_fetched_once_and_only_for_a_missing_value(site):
    add_photo(site)
    with open_site(site) as documents:
        documents.read(replace(CALL, value=None))
        assert not [request for request in site.requests if "document-types" in request.path]
        documents.read(CALL)
        before = len(site.requests)
        assert documents.read(CALL).seen[-1].lacks_keyword
        assert len(site.requests) - before == 3


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param(lambda types: [], id="not listed"),
        pytest.param(lambda types: [t | {"name": types[-1]["name"]} for t in types], id="namesake"),
    ],
)
def test_a_type_that_cannot_be_identified_is_taken_to_have_the_keyword(site, edit):
    add_photo(site)
    edit_items(site, "document-types", edit)
    assert [seen.lacks_keyword for seen in read(site).seen] == [False, False]


@pytest.mark.parametrize("status", [401, 403, 500, 503])
@pytest.mark.parametrize("path", ["keyword-types", "queries", "results"])
def test_an_error_keeps_the_servers_explanation(site, status, path):
    problem = json.dumps({"title": "Error", "detail": "No license is available"}).encode()
    site.answer(API, Response(status, problem), ending(path))
    with pytest.raises(CallError, match=f"with {status} .* OnBase says: No license is available"):
        read(site)


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"name": "Sachbearbeiter"}, KeywordType(max_length=250)),
        ({"systemName": "KW 17"}, KeywordType(max_length=250)),
        ({"dataType": "DateTime"}, KeywordType(DataType.DATE_TIME)),
        ({"dataType": "Numeric20"}, KeywordType(DataType.NUMBER)),
        ({"maskSettings": {"staticCharacters": "-"}}, KeywordType(max_length=250, punctuation="-")),
    ],
)
def test_the_keyword_type_is_read(site, fields, kind):
    edit_items(site, "keyword-types", lambda items: [*items[:-1], items[-1] | fields])
    assert read(site).keyword_type == kind


def test_an_unknown_keyword_is_a_refusal(site):
    assert read(site, replace(CALL, keyword="HAT")).refusal == 'OnBase has no keyword type "HAT"'


@pytest.mark.parametrize("path", ["custom-queries", "keyword-types", "columns", "results"])
@pytest.mark.parametrize("reply", [SIGN_IN_PAGE, json_response({}), Response(404), Response(500)])
def test_a_wrong_reply_is_an_error_and_frees_the_licence(site, path, reply):
    site.intercept(API, lambda r, app: replace(reply, headers=app(r).headers), ending(path))
    with pytest.raises(CallError):
        read(site)
    assert site.document_api.sessions == {}


def test_every_cookie_is_returned_whatever_its_flags(site):
    def behind_a_balancer(request, app):
        reply = app(request)
        headers = {"Set-Cookie": reply.headers["Set-Cookie"] + "; secure", "set-cookie": "LB=n2"}
        return replace(reply, headers=headers)

    site.intercept(API, behind_a_balancer, ending("custom-queries"))
    assert read(site).seen == LEE
    assert "LB=n2" in site.requests[-1].headers["Cookie"]
    assert site.document_api.sessions == {}


@pytest.mark.parametrize("expired", ["token", "session"])
@pytest.mark.parametrize("path", ["queries", "results", "disconnect"])
def test_an_expiry_at_any_request_is_outlived(site, expired, path):
    api, once = site.document_api, [True]

    def expire(request, app):
        if once and once.pop():
            (api.identity.tokens if expired == "token" else api.sessions).clear()
        return app(request)

    site.intercept(API, expire, ending(path))
    assert read(site).seen == LEE
    assert (once, api.sessions) == ([], {})


def test_a_token_is_renewed_before_it_expires(site):
    clock = SimpleNamespace(monotonic_s=lambda: 0)
    with open_site(site, clock=clock) as documents:
        documents.read(CALL)
        clock.monotonic_s = lambda: 3500
        assert documents.read(CALL).seen == LEE
        assert (len(site.document_api.identity.tokens), len(site.document_api.sessions)) == (2, 1)


def test_an_account_that_is_shut_out_is_not_signed_in_for_ever(site):
    site.answer(API, Response(401), lambda request: "/core/" in request.path)
    with pytest.raises(UnavailableError, match="has a licence"):
        read(site)
    assert len(site.document_api.identity.tokens) == 2


def test_a_failed_disconnect_is_only_a_warning(site):
    site.answer(API, Response(500), ending("disconnect"))
    warnings = []
    with open_site(site, log=SimpleNamespace(warning=warnings.append)) as documents:
        documents.read(CALL)
    assert "five idle minutes" in warnings[0]
