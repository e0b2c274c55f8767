"""A list of legal holds gives the same claims however it was saved, or a message."""

import pytest

from tests.world import due

CLAIMS = ["05000001B", "05000002B"]


def add(world, data):
    file = world.folder / "holds.csv"
    file.write_bytes(data if isinstance(data, bytes) else data.encode())
    return world.run("legal-hold", "add", "--file", file, "--reason", "Matter 26-114")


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
        (b"PK\x03\x04\x14\x00\x06\x00", "Save a workbook as CSV"),
    ],
)
def test_a_line_that_could_be_misread_refuses_the_list(world, data, cause):
    add(world, data).failed(cause, exit_code=1)
    assert not world.journal.exists()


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
