"""A list of legal holds gives the same claims however it was saved, or a message."""

import io
import re
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from adapters import tables
from application.errors import ArgumentError
from application.retention.hold_list import read_hold_list
from tests.world import due

CLAIMS = ["05000001B", "05000002B"]


def add(world, data):
    file = world.folder / "holds.csv"
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return world.run("legal-hold", "add", "--file", file, "--reason", "Matter 26-114")


def workbook(*sheets, change=lambda book: None):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets, start=1):
        sheet = book.create_sheet(f"List {number}")
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(file)
    return file.getvalue()


def with_first_sheet_edited(data, edit):
    file = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as source, ZipFile(file, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, edit(part) if name.endswith("sheet1.xml") else part)
    return file.getvalue()


def in_force(world):
    return [hold["claim"] for hold in world.read("legal-hold", "list", "--json").ok().objects]


@pytest.mark.parametrize(
    "data",
    [
        "05000001B\n05000002B",
        " 05000001b \r\n\r\n\t05000002B\xa0\r\n05000001B\r\n",
        "05000001B\r05000002B\r",
        "05000001B\r\n05000002B\r\n".encode("utf-8-sig"),
        "05000001B\r\n05000002B\r\n".encode("utf-16"),
        '"05000001B",,\n,,\n"05000002B",,\n',
        '="05000001B"\n\'05000002B\n',
        "Legal holds\n05000001B\n05000002B\n",
        "Claim #\n05000001B\nClaim #\n05000002B\n",
        'Matter,Claim Number,Note\n26-114,05000001B,"Ortiz, A.\nsee 7000001A"\n26-115,05000002B,\n',
        "sep=;\nClaim no.;Amount\n05000001B;1,5\n05000002B;2,5\n",
        "Claims\nAs of 2026-03-01\n\nClaimNumber\tName\n05000001B\tLee\n05000002B\tLee\n",
        "Claim Number,Name\n05000001B,García\n05000002B,Sørensen\n".encode("cp1252"),
        # Two lists, the second with more columns, in another order.
        "Claim,Name\n05000001B,Lee\n\nMatter 26-115\nName,Claim Number,Note\nOrtiz,05000002B,x\n",
        "05000001B,Lee\nClaim Number,Name\n05000002B,Ortiz\n",  # sorted with its heading
        "05000001B,Lee\n05000002B,Ortiz\nClaim Number,Name\n",
        "05000001B\nName,Claim Number\nOrtiz,05000002B\n",
        "Claim Number,Kind\n05000001B,Claim\n05000002B,Claim\n",
        "Holds, by name\nClaim;Name\n05000001B;Lee, A, Jr\n05000002B;Ortiz, B, Sr\n",
    ],
)
def test_a_list_as_people_save_it(world, data):
    add(world, data).ok()
    assert in_force(world) == CLAIMS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("05000001B\n5.00E+06\n", 'line 2: "5.00E+06" is a number that a spreadsheet has rounded'),
        ("05000001B\n5000002.0\n", "line 2"),
        ('05000001B\n"5,000,002"\n', "is an amount or a date"),
        ("05000001B\n5/1/2026\n", "is an amount or a date"),
        ("05000001B\n0500*\n", "wildcard"),
        ("05000001B\n#N/A\n", "line 2"),
        ("05000001B\n05000002B 05000003B\n", "is not one claim number"),
        ("05000001B\n0500000\u200b2B\n", "is not one claim number"),
        ("05000001B,05000002B\n", "line 1: there are 2 values"),
        ("Claim\n05000001B,05000002B\n", "line 2"),
        ("Claim,,\n05000001B,,05000002B\n", "more values than headings"),
        ("Claim,Claim\n05000001B,05000002B\n", "more than one column"),
        ("Claim,Name\n05000001B,Lee\n,Patel\n", 'line 3: there is nothing under "Claim"'),
        ('Claim,Note\n05000001B,"see\n05000002B,x\n', "quot"),
        ("Claim Number\n", "holds no claim number"),
        (b"PK\x03\x04\x14\x00\x06\x00", "is not a whole .xlsx workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "neither text nor an .xlsx workbook"),
        ('Claim,Matter\n05000007B,Ortiz\n05000008B,"\n05000009B,"\n', "line 3: a cell runs over"),
        ('Matter;Claim\nOrtiz;05000007B\n";05000008B\n";05000009B\n', 'swallowed "05000008B"'),
        ('Claim,Matter\n26-0007,Ortiz\n26-0008,"\n26-0009,"\n', 'swallowed "26-0009"'),
        ("05000001B (Ortiz)\nClaim Number\n05000002B\n", 'line 1: "05000001B (Ortiz)" may be'),
        ("Ortiz 26-0001\nClaim Number\n26-0002\n", "line 1"),
        ("05000001B*\nClaim Number\n05000002B\n", "line 1"),
        ("Claim\n05000001B\nSee the other list\n", "line 3"),
        ("Claim,Name\n,Patel\n05000001B,Lee\n", "line 2"),
        ("05000001B,26-114\nMatter,Claim\n26-115,05000002B\n", 'line 1: "05000001B" looks more'),
    ],
)
def test_a_line_that_could_be_misread_refuses_the_list(world, data, cause):
    add(world, data).failed(cause, exit_code=1)
    assert not world.journal.exists()


def test_a_title_is_passed_over_with_a_warning(world):
    outcome = add(world, "Holds for matter 26-114\nClaim Number\n05000001B\n").ok()
    assert 'line 1: "Holds for matter 26-114" is taken for a title' in outcome.stdout
    assert in_force(world) == ["05000001B"]


def test_a_claim_in_another_column_is_held_and_is_not_lifted_by_the_list(world):
    outcome = add(world, "Claim Number,Related\n05000001B,05000002B\n").ok()
    assert 'line 2: "05000002B" looks like a claim number' in outcome.stdout
    assert in_force(world) == CLAIMS

    file = world.folder / "holds.csv"
    world.run("legal-hold", "remove", "--file", file, "--reason", "Settled").ok()
    assert in_force(world) == ["05000002B"]


def hide_all_but_the_first_claim(book):
    book["List 1"].row_dimensions[3].hidden = True
    book["List 2"].sheet_state = "hidden"


@pytest.mark.parametrize(
    "data",
    [
        workbook([["05000001B"], [], [" 05000002b "]]),
        workbook([[], [None, "Holds of 2026"], [None, "Claim #"], *([None, c] for c in CLAIMS)]),
        workbook(
            [
                ["Claim", "Since"],
                *([claim, datetime.fromisoformat("2026-03-01")] for claim in CLAIMS),
            ]
        ),
        workbook([["Claim"], ["05000001B"]], [], [["Name", "Claim No"], ["Lee", "05000002B"]]),
        workbook([["Claim"], *zip(CLAIMS)], [["Notes"]], change=hide_all_but_the_first_claim),
        workbook([["05000001B"], ['="05000002B"']]),
        with_first_sheet_edited(
            workbook(list(zip(CLAIMS))), lambda xml: xml.replace(b'"A1:A2"', b'"A1:A1"')
        ),
    ],
    ids=["plain", "indented", "dates", "sheets", "hidden", "formula", "understated size"],
)
def test_a_workbook_as_people_save_it(world, data):
    add(world, data).ok()
    assert in_force(world) == CLAIMS


def test_a_number_in_a_workbook_is_read_as_its_digits(world):
    add(world, workbook([["Claim"], [5000001], [5000002.0]])).ok()
    assert in_force(world) == ["5000001", "5000002"]


def show_as_a_power_of_ten(book):
    book["List 1"]["A3"].number_format = "0.00E+00"


@pytest.mark.parametrize(
    ("value", "change", "cause"),
    [
        ("=B1", None, "formula that has not been calculated"),
        (0, None, "is no claim number"),
        (5000002.5, None, "an amount or a date"),
        (datetime.fromisoformat("2026-05-01"), None, "an amount or a date"),
        (12345678901234567, None, "has rounded"),
        (50000120, show_as_a_power_of_ten, "has rounded"),
    ],
)
def test_a_cell_that_could_be_misread_refuses_the_workbook(world, value, change, cause):
    data = workbook([["Claim"], ["05000001B"], [value]], change=change or (lambda book: None))
    assert 'sheet "List 1", row 3' in add(world, data).failed(cause, exit_code=1).error


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: "05000001B\n" * 1_000_001, "10 MB"),
        (lambda: "1\n" * 100_001, "100,000 rows"),
        (lambda: "05000001B" + "," * 10**6, "1,000,000 cells"),
        (
            lambda: with_first_sheet_edited(workbook([CLAIMS]), lambda xml: xml + b" " * 5 * 10**7),
            "50 MB when it is unpacked",
        ),
    ],
)
def test_a_list_past_a_limit_is_refused(world, make, limit):
    add(world, make()).failed(f"over the limit of {limit}", exit_code=1)


ROWS = st.sampled_from(
    [
        *("{}", "{},Lee", "{},Lee,26-114", "Lee,{}", '{},"', '",{}', "{},Claim", "{} Lee", ""),
        *("Claim Number", "Claim Number,Name", "Name,Claim", "Claim,Name,Matter", "Matter 26-114"),
    ]
)


@settings(max_examples=500)
@given(rows=st.lists(ROWS, max_size=7), separator=st.sampled_from(",;\t"))
def test_no_mixture_of_rows_drops_a_claim(tmp_path_factory, rows, separator):
    text = "\n".join(row.format(f"0500000{n}B") for n, row in enumerate(rows))
    file = tmp_path_factory.getbasetemp() / "mixture.csv"
    file.write_text(text.replace(",", separator))
    try:
        numbers = read_hold_list(file, tables.read_tables).numbers
    except ArgumentError as refusal:
        assert re.search(r"line \d|holds no claim number", str(refusal))  # noqa: PT017
    else:
        assert set(re.findall(r"0500000\dB", text)) <= set(numbers)


def test_a_number_that_lost_its_leading_zero_is_told_and_held(world):
    world.imaging.claims = due("05000001", "05000002")
    assert "may have dropped a leading zero" in add(world, "5000001\n").ok().stdout
    world.run("retention").ok()
    assert world.onbase.archives == [["05000002"]]


def test_a_list_added_twice_is_journaled_once_for_each_reason(world):
    add(world, "05000001B\n").ok()
    assert "1 had one for this reason already" in add(world, "05000001B\n").ok().stdout
    world.run("legal-hold", "add", "05000001B", "--reason", "Another matter").ok()
    assert world.events("--key", "05000001B") == ["Placed", "Placed"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add 05000001B", "needs --reason"),
        ("add --reason Audit", "needs claim numbers"),
        ("add 05000001B,05000002B --reason Audit", "is not one claim number"),
        ("add --file nowhere.txt --reason Audit", "cannot be read"),
        ("list 05000001B", "takes no claim"),
        ("release 05000001B", "add"),
    ],
)
def test_a_wrong_command_line(world, arguments, cause):
    world.run("legal-hold", *arguments.split()).failed(cause, exit_code=1)


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"05000006B{sign}05000007B"
            for sign in ("/", "-", "_", "+", "&", "..", "to", " to ", "")
        ),
        "05-000006-B/05-000007-B",
        "05000006-05000008",
        "05000006B-8B",
        "05000006/7",
        "05000006Bthru8B",
        "05000006B/C",
        "05-000006-B/C",
        "60006-60008",
        "6006B/6007B",
    ],
)
def test_two_numbers_joined_are_not_taken_for_one(world, text):
    world.run("legal-hold", "add", text, "--reason", "Audit").failed(text, exit_code=1)
    add(world, f"05000001B\n{text}\n").failed("line 2", exit_code=1)
    add(world, f"{text}\nClaim Number\n05000001B\n").failed("line 1", exit_code=1)
    assert not world.journal.exists()


@pytest.mark.parametrize(
    "number",
    ["05-000006-B", "05/000006B", "0500-0006_B", "05000006-B", "WC-2026-000123", "5000006A01"],
)
def test_one_number_may_have_punctuation_inside_it(world, number):
    world.imaging.claims = due("".join(filter(str.isalnum, number)), "05000009B")
    world.run("legal-hold", "add", number, "--reason", "Audit").ok()
    world.run("retention").ok()
    assert world.onbase.archives == [["05000009B"]]
