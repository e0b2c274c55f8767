"""What environment variables may say, and what they may not."""

import subprocess
import sys

import pytest

from adapters.settings.sources import read_tables
from tests.program import write_settings
from tests.site import backlog

TYPE = "OnBaseDocumentType"
RETENTION = ["retention"]


@pytest.mark.parametrize("in_file", [{}, {TYPE: "From the file"}], ids=["alone", "over the file"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        (f"KEYWORDS__{TYPE}", "Request"),
        (f"KEYWORDS__{TYPE.upper()}", "Request"),
        ("KEYWORDS", f'{{"{TYPE}": "Request"}}'),
    ],
)
def test_a_fixed_keyword_from_a_variable(start_site, monkeypatch, in_file, name, value):
    site = start_site(backlog(claims=1))
    site.settings["retention"]["keywords"] = in_file
    monkeypatch.setenv(f"ONBASE_SYNC_RETENTION__{name}", value)

    site.run(*RETENTION).ok()

    assert [call.fields[f"{TYPE}_Collection"] for call in site.onbase.archives] == [["Request"]]


def test_no_variable_adds_a_claim_to_every_archive(start_site, monkeypatch):
    site = start_site(backlog(claims=1))
    monkeypatch.setenv("ONBASE_SYNC_RETENTION__KEYWORDS__CLAIMNUMBER", "7000001A")

    site.run(*RETENTION).failed("names the claim keyword")

    assert site.archived == []


def test_a_variable_beats_the_file_in_any_table_and_letter_case(tmp_path, monkeypatch):
    in_file = {
        "keywords": {"custom_queries": {"CLAIMS": "Old", "POLICY": "Kept"}},
        "imaging": {"fields": {"NewValue": "Old"}},
    }
    for name, value in {
        "KEYWORDS__CUSTOM_QUERIES__CLAIMS": "New",
        "IMAGING__FIELDS__NEWVALUE": "New",
        "IMAGING__ROUTES__MARK": "{id}/done",
    }.items():
        monkeypatch.setenv(f"ONBASE_SYNC_{name}", value)

    assert read_tables(write_settings(tmp_path / "settings.toml", in_file)) == {
        "keywords": {"custom_queries": {"CLAIMS": "New", "POLICY": "Kept"}},
        "imaging": {"fields": {"NewValue": "New"}, "routes": {"mark": "{id}/done"}},
    }


def test_no_variable_names_the_account(start_site, monkeypatch):
    ask = ["whoami"] if sys.platform == "win32" else ["id", "-un"]
    account = subprocess.check_output(ask, text=True).strip().rpartition("\\")[2].lower()
    site = start_site(backlog(records=1))
    site.settings["keywords"].pop("username", None)
    for name in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.setenv(name, "someone-else")

    site.run("keywords").ok()

    [call] = site.onbase.updates
    assert call.one("INS_Username_Collection").lower() == account
    assert site.history()[0]["account"].lower() == account


@pytest.mark.skipif(sys.platform == "win32", reason="a Windows account always has a name")
def test_an_account_with_no_name_is_known_by_its_number(start_site, monkeypatch):
    site = start_site(backlog())
    monkeypatch.setattr("os.geteuid", lambda: 3_999_999)

    site.run("keywords").ok()

    assert site.history()[0]["account"] == "uid 3999999"
