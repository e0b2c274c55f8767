"""ASP.NET's many spellings give the clean result; a misleading reply changes nothing."""

import gzip
import json
from itertools import permutations

import pytest

from adapters.imaging.dialect import Dialect
from adapters.imaging.records import close_date, read_record
from adapters.sandbox.server import Response, json_response
from tests.fakes import FakeShutdown
from tests.site import SIGN_IN_PAGE, backlog, is_listing, is_mark, listed

UPDATE = {"ClaimNumber": "7000001A", "DocumentCount": 2}
CLEAN_JSON = json.dumps([listed(1)]).encode()
CLEAN = ("CLAIM NUMBER", "7000001A", "OKAFOR")


def without(item, name):
    return {key: value for key, value in item.items() if key != name}


def raw(old, new):
    return Response(body=CLEAN_JSON.replace(old.encode(), new.encode()))


def serving(start_site, listing, records=1):
    site = start_site(backlog(records=records))
    response = listing if isinstance(listing, Response) else json_response(listing)
    site.answer("Imaging", response, is_listing)
    return site


def sent(site):
    names = ("INS_QueryKeywordType", "INS_QueryKeywordValue", "INS_DataValue")
    return [tuple(map(call.one, names)) for call in site.onbase.updates]


@pytest.mark.parametrize(
    ("listing", "call"),
    [
        (Response(body=CLEAN_JSON.upper()), CLEAN),
        ([listed(1, Extra={"$id": [1]}, Created="/Date(1)/")], CLEAN),
        ([listed(1), listed(1)], CLEAN),
        ([listed(1, Id="1")], CLEAN),
        ([without(listed(1), "PriorValue")], CLEAN),
        (Response(body=b"\xef\xbb\xbf" + CLEAN_JSON), CLEAN),
        (Response(body=gzip.compress(CLEAN_JSON), headers={"Content-Encoding": "gzip"}), CLEAN),
        (raw('"Okafor"', "1.50"), (*CLEAN[:2], "1.50")),
        (raw('"Okafor"', "0"), (*CLEAN[:2], "0")),
        (raw('"Okafor"', "null"), (*CLEAN[:2], None)),
        (raw('"Okafor"', r'"<a> & \"b\"\r\n]]>"'), (*CLEAN[:2], '<A> & "B"\r\n]]>')),
        (raw('"7000001A"', "7001.0"), ("CLAIM NUMBER", "7001", "OKAFOR")),
        (raw('"7000001A"', '0, "PolicyNumber": 800123'), ("POLICY NUMBER", "800123", "OKAFOR")),
        (raw('"7000001A"', '"0"'), ("CLAIM NUMBER", "0", "OKAFOR")),
    ],
)  # fmt: skip
def test_a_dialect_gives_the_clean_result(start_site, listing, call):
    site = serving(start_site, listing)
    site.run("keywords").ok()
    assert (sent(site), site.imaging.marks) == ([call], [1])


@pytest.mark.parametrize("empty", [Response(204), json_response(None), json_response([])])
@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_an_empty_listing(start_site, job, empty):
    site = start_site(backlog(records=1, claims=1))
    site.answer("Imaging", empty)
    site.run(job).ok()
    assert site.onbase.updates == site.onbase.archives == []


MISLEADING = [
    (SIGN_IN_PAGE, "a sign-in page"),
    (Response(302, headers={"Location": "/login"}), "a redirect"),
    (Response(200, b'[{"Id": 1, "Claim'), "something else"),
    (Response(401), "imaging.auth"),
    (Response(500), "500"),
]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        *MISLEADING,
        (Response(200), "an empty body"),
        (Response(200, b"[" * 100_000), "something else"),
        (json_response({"Message": "An error has occurred."}), "a JSON list"),
        (json_response(False), "a JSON list"),
        (json_response([listed(1), {"Identifier": 2}]), "entry 2"),
        (json_response([listed(1), None]), "entry 2"),
        (json_response([listed(1, Id=True)]), "entry 1"),
        (Response(200, headers={"Content-Length": str(46 * 2**20)}), "limit of 45 MB"),
    ],
)
@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_a_misleading_listing_changes_nothing(start_site, job, reply, cause):
    site = serving(start_site, reply)
    site.run(job).failed(cause)
    assert site.onbase.updates == site.onbase.archives == site.imaging.marks == []


@pytest.mark.parametrize(
    ("reply", "cause"), [*MISLEADING, (json_response(False), "said no"), (Response(404), "404")]
)
@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_a_misleading_mark_is_a_failure(start_site, job, reply, cause):
    site = start_site(backlog(records=1, claims=1))
    site.answer("Imaging", reply, is_mark)

    site.run(job).failed(cause)

    assert {"Processed", "Marked"}.isdisjoint(row["event"] for row in site.history())


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ([without(listed(2), "NewValue")], "imaging.omits_nulls = true"),
        ([without(listed(2, NewValue=None), "PriorValue")], "PriorValue is missing"),
        ([without(listed(2), "KeywordUpdates")], "KeywordUpdates is missing"),
        ([listed(2, KeywordUpdates=[{"ClaimNumber": "7"}])], "DocumentCount is missing"),
        ([listed(2, KeywordUpdates=[UPDATE | {"DocumentCount": None}])], "Count is missing"),
        ([listed(2, KeywordUpdates=[UPDATE | {"DocumentCount": -1}])], "is not a count"),
        ([listed(2, KeywordUpdates=[UPDATE, None])], "is not a list of updates"),
        ([listed(2, KeywordUpdates=[UPDATE | {"ClaimNumber": [], "PolicyNumber": 8}])], "neither"),
        ([listed(2, KeywordUpdates=[{"ClaimNum": "7", "PolicyNumber": 8}])], "would outrank"),
        ([listed(2, NewValue=False)], "NewValue is neither text nor a number"),
        ([listed(2, newvalue=None)], "given twice"),
        ([listed(2), listed(2, NewValue="Patel")], "more than once, with different content"),
        ([listed(2, OnBaseKeyword=None)], "OnBaseKeyword is null"),
        ([listed(2, DocTypeGroup="LEGAL")], '"LEGAL" is not in keywords.custom_queries'),
        ([listed(2, ClaimNumber=" ")], "key is blank"),
        ([listed(2, ClaimNumber="7*")], "wildcard"),
        ([listed(2, NewValue="a\x00\nError: forged")], "U+0000"),
        ([listed(2, NewValue="\ud83d")], "U+D83D"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_bad_record_fails_at_its_own_turn(start_site, second, cause, asynchronous):
    site = serving(start_site, [listed(3), *second, listed(1)], records=3)
    site.settings["keywords"]["asynchronous"] = asynchronous

    assert site.run("keywords").failed(cause).error.startswith("Error: record 2: ")

    assert (sent(site), site.imaging.marks) == ([CLEAN], [1])
    assert [row["event"] for row in site.history("--record", 3)] == ["Listed"]
    site.run("replay").ok()


KEYS = ["ClaimNumber", "PolicyNumber", "AgencyNumber", "GroupAcronym"]


@pytest.mark.parametrize("omits_nulls", [False, True])
@pytest.mark.parametrize(("missing", "used"), list(permutations(KEYS, 2)))
def test_only_a_missing_key_that_outranks_the_used_one_fails(missing, used, omits_nulls):
    update = without(dict.fromkeys(KEYS), missing) | {used: "K1", "DocumentCount": 0}
    item = listed(1, KeywordUpdates=[UPDATE, update])

    record = read_record(1, [item], Dialect(omits_nulls=omits_nulls), count_documents=True)

    if KEYS.index(missing) < KEYS.index(used) and not omits_nulls:
        assert f"an update's {missing} is missing" in record.defect.problem
    else:
        assert (record.defect, record.updates[1].keys.query.value) == (None, "K1")


def test_a_server_that_omits_nulls(start_site):
    site = serving(
        start_site, [without(listed(1), "NewValue"), without(listed(2), "KeywordUpdates")], 2
    )
    site.settings["imaging"]["omits_nulls"] = True
    site.run("keywords").ok()
    assert (sent(site), site.imaging.marks) == ([(*CLEAN[:2], None)], [1, 2])


def test_a_site_can_rename_routes_and_fields(start_site):
    site = start_site(backlog(records=1))
    listing = json_response([without(listed(1, Now="Okafor"), "NewValue")])
    site.answer(
        "Imaging", listing, lambda r: (r.path, r.query) == ("/api/Open/true", {"tenant": "a b"})
    )
    site.settings["imaging"] |= {
        "url": site.urls["Imaging"] + "/api?tenant=a%20b",
        "routes": {"unprocessed": "Open/{count_documents}"},
        "fields": {"NewValue": "Now"},
    }
    site.run("keywords").ok()
    assert (sent(site), site.imaging.marks) == ([CLEAN], [1])


@pytest.mark.parametrize(
    "setting",
    [
        {"routes": {"mark": "MarkAll"}},
        {"routes": {"mark": "M/{id"}},
        {"routes": {"x": "y"}},
        {"fields": {"x": "y"}},
    ],
)
def test_a_wrong_route_or_field_is_named_before_any_call(start_site, setting):
    site = start_site(backlog(records=1))
    site.settings["imaging"] |= setting
    site.run("keywords").failed(f"imaging.{next(iter(setting))}.")
    assert site.requests == []


def test_retry_after_is_honoured(start_site):
    site, replies = start_site(backlog(records=1)), [Response(429, headers={"Retry-After": "7"})]
    site.intercept("Imaging", lambda r, app: replies.pop() if replies else app(r), is_listing)
    site.run("keywords", shutdown=(shutdown := FakeShutdown())).ok()
    assert shutdown.slept == [7]


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("2019-03-01T00:00:00", "2019-03-01"),
        ("2019-03-01T23:59:59.1234567", "2019-03-01"),
        ("2019-03-01T23:00:00.1234567-08:00", "2019-03-01"),
        ("2019-03-01T00:00:00Z", "2019-03-01"),
        ("/Date(1551398400000)/", "2019-03-01"),
        ("/Date(1551398400000-0800)/", "2019-02-28"),
        ("/Date(1551378600000+0530)/", "2019-03-01"),
        ("/Date(-62135596800000)/", "unknown"),
        ("0001-01-01T00:00:00", "unknown"),
        (None, "unknown"),
        ("1 March", "1 March"),
        ("/Date(99999999999999999999)/", "/Date(99999999999999999999)/"),
    ],
)
def test_no_spelling_of_a_close_date_stops_a_run(value, shown):
    assert close_date(value) == shown


@pytest.mark.parametrize("dates", [("2019-03-01", "2931-01-01"), ("2931-01-01", None)])
def test_a_retention_id_that_is_listed_twice_has_its_latest_close_date(start_site, dates):
    rows = [{"Id": 1, "ClaimNumber": "05000001B", "CloseDate": day} for day in dates]
    site = serving(start_site, json_response(rows))
    site.run("retention").failed("closes on 2931-01-01")
    assert site.onbase.archives == []
