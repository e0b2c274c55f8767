"""reconcile: how it reads its list, what it makes of each row, and what it writes."""

import csv
import json

import pytest
from openpyxl import Workbook, load_workbook

from adapters.sandbox.backlog import Backlog
from domain.keywords.readback.reading import KeywordType
from tests import fakes
from tests.fake_documents import read_back_settings

FLAG = "CLAIM SECURED FLAG"
HEADINGS = "Doc Type Group,Keyword,Value,Claim Number,Policy Number"
SECURED, OPEN = f"CLAIMS,{FLAG},R,0700001A,", f"CLAIMS,{FLAG},T,0700002A,"
ONE_OF_EACH = "Summary: 1 right, 1 with a difference, 0 not checked"


@pytest.fixture
def reconcile(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.documents.add(2, {FLAG: "Y", "ADJUSTER": "GARCÍA"}, claim="0700001A", policy="P1")
    world.documents.add(2, {FLAG: "N"}, claim="0700002A", policy="P1")

    def run(*lines, options=(), encoding="utf-8"):
        file = world.folder / "wanted.csv"
        file.write_text("\n".join(lines), encoding)
        return world.run("reconcile", file, *options)

    return run


def rows_of(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_against_the_sandbox_it_only_reads_and_needs_no_journal(start_site, tmp_path):
    documents = [
        {"DocTypeGroup": "CLAIMS", "Keywords": {"CLAIM NUMBER": claim, FLAG: flag}}
        for claim, flag in (("0700001A", "Y"), ("0700002A", "Y"), ("0700002A", "N"))
    ]
    site, file = start_site(Backlog(documents=documents)), tmp_path / "wanted.csv"
    file.write_text(f"{HEADINGS}\n{SECURED}\n{OPEN}\n")

    outcome = site.run("reconcile", file, "--output", tmp_path / "out.csv")

    outcome.failed("OnBase differs from 1 row", exit_code=4)
    assert rows_of(tmp_path / "out.csv") == [
        {
            "Row": "line 3",
            "Result": "differs",
            "Doc Type Group": "CLAIMS",
            "Keyword": FLAG,
            "Value": "T",
            "Claim Number": "0700002A",
            **dict.fromkeys(("Policy Number", "Agency Number", "Group Acronym", "Reason"), ""),
            "Expected": "Y",
            "Shown": "N",
            "Documents": "1003",
        }
    ]
    assert (site.onbase.updates, site.document_api.sessions) == ([], {})
    assert not site.journal.exists()


@pytest.mark.parametrize(
    "lines",
    [
        [HEADINGS.replace(",", ";"), SECURED.replace(",", ";"), OPEN.replace(",", ";")],
        ["Secured claims", "Exported on,2026-03-01", "", HEADINGS, SECURED, ",,,,", OPEN],
        [SECURED, HEADINGS, OPEN],
        [HEADINGS, SECURED, "Claim #,Value,KEYWORD,DocTypeGroup", f"0700002A,t,{FLAG},claims"],
        ["Note,doc_type_group,OnBaseKeyword,NewValue,ClaimNumber,", f"a,{SECURED}", f"b,{OPEN}"],
        [HEADINGS, f'CLAIMS,{FLAG},R,="0700001A",NULL', f"CLAIMS,{FLAG},R,NULL,P1"],
        [HEADINGS, SECURED, f"CLAIMS,{FLAG},NULL,0700001A,"],
        [f"{HEADINGS},Note", f'{SECURED},"Two\nlines, and a comma"', OPEN],
    ],
    ids=["semicolons", "titles", "sorted", "pasted", "names", "null key", "null code", "notes"],
)
def test_a_list_as_people_save_it(reconcile, lines):
    assert ONE_OF_EACH in reconcile(*lines).lines


def test_every_sheet_of_a_workbook_is_read(world, reconcile):
    book = Workbook()
    for name, lines in {"A": [HEADINGS, SECURED], "B": [HEADINGS, OPEN], "C": [OPEN]}.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split(","))
    book.save(world.folder / "wanted.xlsx")

    stdout = world.run("reconcile", world.folder / "wanted.xlsx").stdout

    assert 'Sheet "B", row 2 (differs)' in stdout
    assert 'Sheet "C", row 1 (not checked): its sheet lacks the headings' in stdout


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (f"LEGAL,{FLAG},R,0700001A,", 'group "LEGAL" is not in keywords.custom_queries'),
        (f"CLAIMS,{FLAG},R,,", "it names no claim"),
        (f"CLAIMS,{FLAG},R,07*,", "wildcard"),
        (f"CLAIMS,{FLAG},R,7E+05,", '7E+05 should be "Y", but the read-back account sees no'),
        (f"CLAIMS,{FLAG},Y,0700002A,", '"Y" is not a code that secures documents'),
        (f"CLAIMS,{FLAG},#N/A,0700002A,", "formula or error"),
        ("CLAIMS,CLAIM EXPOSURE FLAG,0.0,0700002A,", 'may or may not mean the code "0"'),
        ("CLAIMS,ADJUSTER,NULL,0700002A,", "NULL may be text"),
        ("CLAIMS,,Lee,0700001A,", 'nothing under "Keyword"'),
        ("CLAIMS,ADJUSTER,Lee,Jr.,0700001A,P1", "more values than headings"),
        (f'",{FLAG},R,0700001A,\n",{FLAG},R,0700002A,', "swallowed other rows"),
        ("Total: 2 rows", 'nothing under "Keyword"'),
        ("CLAIMS,HAT,Felt,0700001A,", 'OnBase has no keyword type "HAT"'),
        ("CLAIMS,CLAIMANT DIAGNOSIS,Flu,0700001A,", "OnBase masks that keyword"),
        (f"CLAIMS,{FLAG},R,0700003A,", "none of its documents is of a type that has"),
        (f"CLAIMS,{FLAG},R,0700004A,", "OnBase refused the query"),
        (f"CLAIMS,{FLAG},R,0700005A,", "more documents than readback.max_documents"),
        (f"CLAIMS,{FLAG},R,0700006A,", "OnBase answered with 500"),
    ],
)
def test_a_row_that_cannot_be_checked_is_never_right(world, reconcile, row, reason):
    world.settings["readback"]["max_documents"] = 4
    documents = world.documents
    documents.keyword_types |= {"HAT": None, "CLAIMANT DIAGNOSIS": KeywordType(is_masked=True)}
    documents.add(1, lacks=[FLAG], claim="0700003A")
    documents.refused.add("0700004A")
    documents.add(5, {FLAG: "Y"}, claim="0700005A")
    world.faults.add("before read", fakes.bare_500, "0700006A")

    outcome = reconcile(HEADINGS, row, SECURED).failed("1 row could not be checked")

    [line] = [line for line in outcome.lines if line.startswith("Line 2 (not checked): ")]
    assert reason in line
    assert "Summary: 1 right, 0 with a difference, 1 not checked" in outcome.lines


def test_what_looks_the_same_is_no_difference(world, reconcile):
    world.documents.set_by_hand("0700001A", "ADJUSTER", "ANA GARCÍA")
    reconcile(HEADINGS, "CLAIMS,ADJUSTER,Ana\xa0Garci\u0301a,0700001A,").ok()


def test_a_letter_in_another_encoding_is_no_difference(reconcile):
    lines = HEADINGS, "CLAIMS,ADJUSTER,García,0700001A,"
    reconcile(*lines, encoding="utf-16").ok()
    assert "not UTF-8" in reconcile(*lines, encoding="cp1252").failed("not be checked").stdout


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "needs the headings"),
        ([SECURED], "needs the headings"),
        (["Doc Type Group,Keyword,Claim Number", SECURED], 'line 1 lack "Value"'),
        (["Doc Type Group,Keyword,Value,Person", SECURED], "line 1 lack a key"),
        ([f"{HEADINGS},New Value", SECURED], 'two columns are headed "Value"'),
        ([HEADINGS], "no rows beneath them"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(world, reconcile, lines, cause):
    reconcile(*lines).failed(cause, exit_code=1)
    assert world.documents.keys_read == []


def test_the_sites_own_flags_are_translated(world, reconcile):
    world.settings["keywords"]["flags"] = {FLAG: {"yes": ["S"], "secures": True}}
    reconcile(HEADINGS, f"CLAIMS,{FLAG},S,0700001A,", OPEN).ok()


@pytest.mark.parametrize("cause", ["outage", "stop"])
def test_the_rows_after_an_interruption_are_listed_as_not_checked(world, reconcile, cause):
    if cause == "outage":
        world.faults.add("before read", fakes.shut_out, "0700001A")
    else:
        world.faults.add("after read", lambda: setattr(world.shutdown, "requested", True))
    output = world.folder / "out.csv"

    outcome = reconcile(HEADINGS, OPEN, SECURED, OPEN, options=("--output", output))

    assert (outcome.exit_code, "line 3" in outcome.stderr) == (4, True)
    assert [row["Result"] for row in rows_of(output)] == ["differs", "not checked", "not checked"]
    assert world.documents.licences == 0


def test_text_stays_text_in_the_output(world, reconcile):
    world.documents.add(1, {"ADJUSTER": "@SUM(A1)"}, claim="007")
    lines = HEADINGS, "CLAIMS,ADJUSTER,=1+1,007,"

    for name in ("out.csv", "out.xlsx"):
        reconcile(*lines, options=("--output", world.folder / name))

    [row] = rows_of(world.folder / "out.csv")
    assert (row["Value"], row["Shown"]) == ("'=1+1", "'@SUM(A1)")
    cells = [cell for cell in load_workbook(world.folder / "out.xlsx").active[2] if cell.value]
    assert {"=1+1", "007", "@SUM(A1)"} <= {cell.value for cell in cells}
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_the_output_can_be_reconciled_again(world, reconcile, name):
    reconcile(HEADINGS, SECURED, OPEN, options=("--output", world.folder / name))
    world.documents.set_by_hand("0700002A", FLAG, "Y")

    outcome = world.run("reconcile", world.folder / name).ok()

    assert "Summary: 1 right, 0 with a difference, 0 not checked" in outcome.lines


@pytest.mark.parametrize(
    ("output", "cause", "exit_code"),
    [
        ("wanted.csv", "would replace", 1),
        ("no/out.csv", "cannot be written", 5),
        ("", "folder", 1),
    ],
)
def test_a_bad_output_is_refused_before_any_reading(world, reconcile, output, cause, exit_code):
    outcome = reconcile(HEADINGS, OPEN, options=("--output", world.folder / output))
    outcome.failed(cause, exit_code=exit_code)
    assert world.documents.keys_read == []


def test_a_json_log_has_the_counts(reconcile):
    outcome = reconcile(HEADINGS, SECURED, OPEN, options=("--log-format", "json"))
    assert json.loads(outcome.lines[-1])["counts"] == {"right": 1, "differs": 1}
