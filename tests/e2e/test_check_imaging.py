"""What `check` says of Imaging's fields and routes, and of OnBase's address."""

import pytest

from adapters.sandbox.backlog import generate
from adapters.sandbox.server import Response
from tests.site import backlog


def details(outcome, name):
    return [line[26:] for line in outcome.lines if line[5:].startswith(f"{name}:")]


def full():
    return generate(records=3, claims=1, seed=1)


def test_an_api_that_fits_has_no_note_on_its_fields(start_site):
    contents = full()
    contents.records[0] |= {"$id": "1", "@odata.etag": "W/1"}
    outcome = start_site(contents).run("check").ok()
    assert details(outcome, "keywords fields") == ["each one came, and no other"]
    assert details(outcome, "retention fields") == ["each one came, and no other"]


def test_a_renamed_key_shows_even_where_nulls_may_be_left_out(start_site):
    contents = full()
    for update in (update for record in contents.records for update in record["KeywordUpdates"]):
        update |= {"ClaimNum": update.pop("ClaimNumber"), "PolicyNumber": "800123"}
    site = start_site(contents)
    site.settings["imaging"]["omits_nulls"] = True

    assert details(site.run("check"), "keywords fields") == [
        'got in updates, and not known: "ClaimNum"',
        'wanted in updates, and never got: "ClaimNumber". To rename, set '
        "imaging.fields.update.ClaimNumber",
    ]


def test_a_queued_time_that_is_set_and_never_readable_is_noted(start_site):
    contents = full()
    contents.records[0]["Created"] = "last week"
    site = start_site(contents)
    site.settings["imaging"]["fields"] = {"Queued": "Created"}
    [note] = details(site.run("check").ok(), "keywords fields")
    assert 'never got: "Created"' in note


def test_an_empty_listing_proves_nothing_of_its_fields(start_site):
    outcome = start_site(backlog(records=1)).run("check").ok()
    assert details(outcome, "retention fields") == ["no claim came, so its fields are not tried"]


def test_a_fields_name_cannot_forge_a_line(start_site):
    contents = full()
    contents.claims[0]["x\nok   forged"] = 1
    lines = start_site(contents).run("check").ok().lines
    assert [line for line in lines if line.startswith("ok   forged")] == []


def test_the_untried_requests_show_while_imaging_is_down_and_hold_no_secret(start_site):
    site = start_site(backlog())
    site.settings["imaging"]["url"] += "?key=s3cret-key"
    site.answer("Imaging", Response(401))

    outcome = site.run("check").failed("keywords Imaging, retention Imaging")

    assert details(outcome, "keywords mark") + details(outcome, "retention mark") == [
        "not tried. A run would send POST /api/ImageKeywordSyncs/MarkProcessed?id=123 with no body",
        "not tried. A run would send PUT /api/ThirdPartyRetention/processed/mark with the body "
        '{"Ids": [123, 124], "User": "OB3P"}',
    ]
    assert "s3cret" not in outcome.stdout


@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_an_onbase_address_that_is_not_found_is_not_reachable(start_site, job):
    site = start_site(full())
    settings = site.settings[job]
    settings["wsdl"] = settings["url"].replace("/SOAP11", "?singleWsdl")
    settings["url"] = settings["url"].replace("SoapService", "Service")

    [detail] = details(site.run("check").failed(f"1 check failed: {job} OnBase"), f"{job} OnBase")

    assert f"404 Not Found. Check {job}.url" in detail


@pytest.mark.parametrize("value", ["01-MAR-2031", 1930000000000, "3/1/31"])
def test_close_dates_that_cannot_be_read_are_told_once(start_site, value):
    contents = backlog(claims=5)
    for claim, closed in zip(contents.claims, (value, value, "2019-03-01", ""), strict=False):
        claim["CloseDate"] = closed
    site = start_site(contents)
    for command in ("check", "retention"):
        [line] = [line for line in site.run(command).ok().lines if "cannot be read" in line]
        assert f'close date of 2 claims cannot be read, such as "{value}"' in line
    assert site.retained == [1, 2, 3, 4, 5]
