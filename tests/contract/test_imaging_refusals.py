"""An explicit no under a success status is a failure, however it is spelt."""

import pytest

from adapters.imaging.refusals import says_no
from adapters.sandbox.server import Response, json_response
from tests.site import backlog, is_mark


@pytest.mark.parametrize(
    "answer",
    [
        False,
        "False",
        "Failed",
        {"Success": False},
        {"success": "false", "message": "locked"},
        {"Success": 0},
        {"SUCCESS": "N"},
        {"IsSuccess": False},
        {"is_successful": False},
        {"WasSuccessful": False},
        {"Succeeded": False},
        {"ok": False},
        {"IsSuccessStatusCode": False},
        {"Id": 1, "IsProcessed": False},
        {"Result": False},
        {"Result": "Not Found"},
        {"value": False},
        {"d": False},
        {"MarkProcessedResult": False},
        {"Result": "Error: the row is locked"},
        {"IsFailure": True},
        {"ErrorCode": 17},
        {"Result": {"Ok": False}},
        {"Success": True, "Data": False},
        {"Status": "Error"},
        {"StatusCode": 500},
        {"HasErrors": True},
        {"Error": "No such record"},
        {"Errors": {"$id": "2", "$values": [{"Message": "locked"}]}},
        {"Message": "An error has occurred.", "ExceptionMessage": "Deadlock"},
        [True, False],
        {"Results": {"$values": [{"Id": 1, "Success": True}, {"Id": 2, "Success": False}]}},
    ],
    ids=str,
)
def test_a_no(answer):
    assert says_no(answer)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        True,
        0,
        404,
        "OK",
        {},
        {"ErrorCode": 0, "IsFailure": False, "Result": "Errors: none"},
        [1, 2],
        {"Success": True, "Errors": ["The record was already marked"]},
        {"Error": None, "Errors": [], "HasErrors": False, "ErrorMessage": "", "Failed": 0},
        {"Errors": {"$id": "2", "$values": []}, "Error": {"Code": 0, "Message": None}},
        {"Status": "Processed", "StatusCode": 200, "Result": 0},
        {"Id": 1, "NewValue": "false", "Value": "N", "IsDeleted": False, "Processed": "2026-01-01"},
    ],
    ids=str,
)
def test_no_no(answer):
    assert not says_no(answer)


@pytest.mark.parametrize(
    ("text", "error"),
    [("OK", ""), ("True\r\n", ""), ("False", "said no"), ("Hm", "something else")],
)
def test_a_mark_answered_in_plain_text(start_site, text, error):
    site = start_site(backlog(records=1))
    site.answer("Imaging", Response(body=text.encode(), content_type="text/plain"), is_mark)
    outcome = site.run("keywords")
    assert outcome.failed(error) if error else outcome.ok()


@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_a_mark_that_was_refused_is_all_that_the_next_run_repeats(start_site, job):
    site = start_site(backlog(records=1, claims=1))
    site.answer("Imaging", json_response({"Success": False}), is_mark)

    site.run(job).failed("said no")
    assert {"Processed", "Marked"}.isdisjoint(row["event"] for row in site.history())

    site.restore()
    site.run(job).ok()
    assert len(site.onbase.updates + site.onbase.archives) == 1
    assert site.imaging.marks + site.retained == [1]
