"""The rules of masking. tests/e2e/test_masked_output.py puts a value through every command."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.store.masked import MaskedReader
from adapters.store.sqlite import SqliteStore
from application.ports.journal import Search
from application.views.fold import Fold
from domain.keywords.records import Defect
from domain.masking import MASK, Masked, Masking
from domain.text import same_value
from tests.world import change

GOLDEN = sorted(Path(__file__).parents[1].glob("golden/*.db"))


@pytest.mark.parametrize(
    ("keyword", "is_sensitive"),
    [
        ("CLAIMANT SSN", True),
        ("claimant_ssn", True),
        ("SSN2", True),
        ("ClaimantSSN", True),
        ("Birthdate", True),
        ("SSNNumber", True),
        ("dateOfBirth", True),
        ("DoB", True),
        ("CLAIMANT SSNS", True),
        ("ClaimantSSNs", True),
        ("Social  Security #", True),
        ("EMPLOYER TAX-ID", True),
        ("DATE OF BIRTH", True),
        ("DOB", True),
        (" Claimant Diagnosis ", True),
        ("ADOBE VERSION", False),
        ("CLASSNAME", False),
        ("TAX YEAR ID", False),
        ("CLAIMANT NAME", False),
        ("AdobeVersion", False),
        ("DOBSON FILE", False),
        (None, True),
        (" ", True),
    ],
)
def test_a_keyword_is_matched_by_whole_words(keyword, is_sensitive):
    assert Masking(["CLAIMANT DIAGNOSIS"]).covers(keyword) == is_sensitive


@pytest.mark.parametrize(
    ("value", "error", "shown"),
    [
        ("123-45-6789", "Bad value '123-45-6789'", "Bad value '[masked]'"),
        ("123-45-6789", "SSN123456789 is taken", "SSN[masked] is taken"),
        ("Muñoz, J", "MUÑOZ,  J is not LEE", "[masked] is not [masked]"),
        ("1", "Value 1 fails on claim 7000001A", "Value [masked] fails on claim 7000001A"),
        ("asked", "[masked] and ASKED", "[masked] and [masked]"),
        ("(.*)", "Bad value 987-65-4321", "Bad value 987-65-4321"),
    ],
)
def test_an_error_loses_only_its_own_records_two_values(value, error, shown):
    assert Masking().mask(error, change(1, "CLAIMANT SSN", to=value)) == shown
    assert Masking().mask(error, change(1, "ADJUSTER", to=value)) == error


@pytest.mark.parametrize(
    ("value", "quoted"),
    [
        *(
            ("1962-05-18T00:00:00", quoted)
            for quoted in (
                *("1962-05-18", "05/18/1962", "5/18/62", "18.05.1962", "05181962", "19620518"),
                *("May 18, 1962", "18-MAY-62", "1962"),
            )
        ),
        ("9/3/1961", "1961-09-03"),
        ("9/3/1961", "3 September 1961"),
        ("123-45-6789", "6789"),
    ],
)
def test_a_value_is_recognised_by_its_parts_in_any_order(value, quoted):
    error = "record 5: 400 Bad Request: {} is wrong for claim 7000005A"

    shown = Masking().mask(error.format(quoted), change(5, "DOB", to=value))

    assert shown == error.format(MASK)


def test_a_masked_value_prints_the_mask_and_compares_as_itself():
    value = Masked("Lee")

    assert {str(value), f"{value}", "".join([value]), json.loads(json.dumps(value))} == {MASK}
    assert "Lee" not in repr(value)
    assert value == Masked("Lee") != Masked("Patel")
    assert same_value(value, Masked("LEE"))
    assert not same_value(value, Masked("Patel"))


def test_a_record_keeps_its_keys_and_a_deletion_stays_visible():
    record = change(1, "CLAIMANT SSN", to="")

    masked = Masking().mask_change(record)

    assert (str(masked.prior_value), masked.new_value) == (MASK, "")
    assert str(masked.keys.claim) == "7000001A"


def test_a_malformed_record_is_judged_by_its_text_too():
    received = '{"Keyword": "CLAIMANT SSN", "NewValue": "123-45-6789"}'
    record = replace(change(1, "ADJUSTER", to="123-45-6789"), defect=Defect("it is odd", received))

    assert "6789" not in repr(Masking().mask_change(record))


@pytest.mark.parametrize("golden", GOLDEN, ids=lambda path: path.stem)
def test_masking_changes_how_nothing_stands(golden, tmp_path):
    class Everything(Masking):
        def covers(self, keyword):
            return keyword is not None and "NUMBER" not in keyword

    def steps(journal):
        found = map(Fold.over(journal), journal.entries(Search()))
        return [(s.view.status, s.after.tally, s.after.is_outstanding, s.stored) for s in found]

    with SqliteStore(Path(shutil.copy(golden, tmp_path))).read() as journal:
        real, masked = steps(journal), steps(MaskedReader(journal, Everything(), lambda: False))

    assert [step[:3] for step in masked] == [step[:3] for step in real]
    assert any(MASK.encode() in step[3].state for step in masked)
