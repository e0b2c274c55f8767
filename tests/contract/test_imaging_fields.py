"""Fields under a site's own names."""

import time
from datetime import UTC, datetime

import pytest

from adapters.imaging.dialect import Dialect
from adapters.imaging.records import queued_time, read_record
from application.errors import SettingsError
from tests.site import listed

EIGHT = datetime(2026, 3, 1, 8, tzinfo=UTC)


def read(item, omits_nulls=False, **fields):
    dialect = Dialect(fields=fields, omits_nulls=omits_nulls)
    return read_record(1, [item], dialect, count_documents=True)


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("new-value", {"New-Value": "Patel"}, "Patel"),
        ("Change.To", {"change.to": "Patel"}, "Patel"),
        ("Change.To", {"Change": {"To": "Patel"}}, "Patel"),
        ("Change.To", {"Change": {"To": None}}, None),
        ("Change.To", {"Change": None}, None),
        ('"Value (new)"', {"Value (new)": "Patel"}, "Patel"),
        ("Values[1].Text", {"Values": [None, {"Text": "Patel"}]}, "Patel"),
    ],
)
def test_a_name_or_a_path_finds_its_value(name, given, value):
    record = read(listed(1) | given, NewValue=name)
    assert (record.new_value, record.defect) == (value, None)


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("Change.To", {}),
        ("Change.To", {"Change": {"New": "Patel", "From": None}}),
        ("Change.To", {"Change": "Patel"}),
        ("Values[1]", {"Values": [None]}),
    ],
)
def test_a_path_that_leads_nowhere_deletes_no_keyword(name, given):
    assert read(listed(1) | given, NewValue=name).defect.problem.startswith(f"{name} is missing")


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("NewValue", "Change.to || Change.Alt"),
        ("NewValue", "to_string(Change.To)"),
        ("NewValue", "not_null(Change.to, '')"),
        ("NewValue", "Values[?Is == 'new'].Text | [0]"),
        ("PriorValue", "Change.From && 'Y'"),
        ("ClaimNumber", "Claim.no || Claim.Old"),
        ("DocumentCount", "Cuont || `0`"),
        ("KeywordUpdates", "Udpates || `[]`"),
        ("KeywordUpdates", "Updates[*].not_null(Typo, Row)"),
    ],
)
def test_jmespath_that_could_hide_a_misspelt_name_is_refused(name, expression):
    with pytest.raises(SettingsError, match=f"imaging.fields.{name} must be a name"):
        Dialect(fields={name: expression})


def test_a_path_to_a_key_that_leads_nowhere_does_not_widen_the_call():
    update = {"Claim": {"No": "7000001A"}, "PolicyNumber": "800123", "DocumentCount": 1}
    record = read(listed(1, KeywordUpdates=[update]), update={"ClaimNumber": "Claim.Number"})
    assert "Claim.Number is missing, and would outrank its policy number" in record.defect.problem


def test_an_update_that_is_only_a_reference_is_not_one_without_documents():
    item = listed(1, KeywordUpdates={"$values": [{"$ref": "4"}]})
    assert "not a list of updates" in read(item, omits_nulls=True).defect.problem


def test_a_kinds_own_name_beats_the_one_for_every_object():
    item = listed(1, Claim="A", KeywordUpdates=[{"Claim": "B", "No": "C", "DocumentCount": 1}])
    record = read(item, ClaimNumber="Claim", update={"claimnumber": "No"})
    assert (record.keys.claim, record.updates[0].keys.claim) == ("A", "C")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"claim": {"NewValue": "To"}}, "imaging.fields.claim.NewValue is not a setting"),
        ({"claim": "ClaimNum"}, "imaging.fields.claim must be a table"),
        ({"NewValue": {"record": "To"}}, "imaging.fields.NewValue must be text"),
        ({"record": {"Id": "Ids[0"}}, "imaging.fields.record.Id is neither"),
    ],
)
def test_a_wrong_field_is_named(fields, cause):
    with pytest.raises(SettingsError, match=cause):
        Dialect(fields=fields)


@pytest.mark.parametrize(
    ("value", "queued"),
    [
        ("2026-03-01T08:00:00Z", EIGHT),
        ("2026-03-01T00:00:00.0000000-08:00", EIGHT),
        ("/Date(1772352000000)/", EIGHT),
        ("/Date(1772352000000-0800)/", EIGHT),
        ("0001-01-01T00:00:00", None),
        ("1753-01-01T00:00:00", None),
        ("9999-12-31T23:59:59-08:00", None),
        ("/Date(1+9999)/", None),
        ("yesterday", None),
        (1772352000, None),
        ({}, None),
    ],
)
def test_no_spelling_of_a_queued_time_fails_a_record(value, queued):
    record = read(listed(1, CreatedDate=value), Queued="CreatedDate")
    assert (record.queued, record.defect) == (queued, None)
    assert queued is None or record.queued.tzinfo is UTC


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's zone")
def test_a_queued_time_with_no_offset_is_local(monkeypatch, stack):
    stack.callback(time.tzset)
    stack.enter_context(monkeypatch.context()).setenv("TZ", "PST8")
    time.tzset()
    assert queued_time("2026-03-01T00:00:00") == EIGHT


UPDATE = {"ClaimNumber": "7000001A", "DocumentCount": 1}
ROWS = [{"Active": True, "Row": UPDATE, "Few": UPDATE}, {"Active": False, "Row": UPDATE}]


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("KeywordUpdates", "Updates[*].Typo"),
        ("KeywordUpdates", "Updates[*].Few"),
        ("KeywordUpdates", "Updates[].Typo[]"),
        ("KeywordUpdates", "Updates[:5].Typo"),
        ("KeywordUpdates", "Updates[?Active].Typo"),
        ("KeywordUpdates", "Updates[0].*.Typo"),
    ],
)
def test_a_projection_that_drops_entries_fails_the_record(name, path):
    item = listed(1, Updates=ROWS)
    assert read(item, **{name: path}).defect.problem.startswith(f"{path} finds nothing in some")
    assert read(item, omits_nulls=True, **{name: path}).defect is None


@pytest.mark.parametrize(
    ("path", "rows", "count"),
    [
        ("Updates[*].Row", ROWS, 2),
        ("Updates[*].Row", [], 0),
        ("Updates[?Active].Few", ROWS, 1),
        ("Updates[?Active == `true` || contains(keys(@), 'Few')].Row", ROWS, 1),
        ("Updates[?Active]", [UPDATE | {"Active": False}], 0),
    ],
)
def test_a_filter_drops_entries_on_purpose(path, rows, count):
    record = read(listed(1, Updates=rows), KeywordUpdates=path)
    assert (len(record.updates), record.defect) == (count, None)


def test_an_expression_that_builds_objects_is_refused():
    """A wrong name in it would read as null, and send a claim's change to its whole policy."""
    with pytest.raises(SettingsError, match="builds an object"):
        read(listed(1, Updates=ROWS), KeywordUpdates="Updates[*].{ClaimNumber: Typo}")
