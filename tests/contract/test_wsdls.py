"""Requests follow the site's own WSDL, and a WSDL cannot make the product read anything else."""

import base64
from pathlib import Path

import pytest
from lxml import etree

from adapters import sandbox
from adapters.sandbox.onbase import KEYWORD_SERVICE, RETENTION_SERVICE, Service
from adapters.sandbox.server import Response
from tests.site import SIGN_IN_PAGE, backlog, is_post

OUR_WSDL = Path(sandbox.__file__).with_name("keyword-update.wsdl").read_text()
ARRAYS = '<xs:import namespace="http://schemas.microsoft.com/2003/10/Serialization/Arrays"/>'


def shape(xml):
    return [(e.tag, e.text, dict(e.attrib), len(e)) for e in etree.fromstring(xml).iter()]


def soap_requests(site):
    return [request for request in site.requests if "SOAP11" in request.path and is_post(request)]


def use_wsdl(site, text):
    site.settings_file.with_name("site.wsdl").write_text(text)
    site.settings["keywords"]["wsdl"] = "site.wsdl"


@pytest.mark.parametrize("source", ["file", "url"])
def test_a_deletion_matches_dotnets_element_for_element(start_site, real_wsdls, source):
    contents = backlog(records=2)
    contents.records[0]["NewValue"] = ""
    site, wsdl = start_site(contents), real_wsdls / "keyword-update.wsdl"
    site.onbase.services[KEYWORD_SERVICE] = Service("KeywordUpdate", wsdl.read_bytes())
    site.settings["keywords"] |= {"username": "svc_sync"}
    if source == "file":
        site.settings["keywords"]["wsdl"] = str(wsdl)

    site.run("keywords").ok()

    deletion, _ = soap_requests(site)
    assert shape(deletion.body) == shape((real_wsdls / "dotnet-delete-request.xml").read_bytes())


def test_an_archive_fits_the_real_wsdl(start_site, real_wsdls):
    site = start_site(backlog(claims=3))
    wsdl = (real_wsdls / "archive-document.wsdl").read_bytes()
    site.onbase.services[RETENTION_SERVICE] = Service("ArchiveDocument", wsdl)

    site.run("retention").ok()

    assert site.archived == [["05000001B", "05000002B", "05000003B"]]
    assert "FileExtension" not in site.onbase.archives[0].fields


def test_the_placeholder_is_text_encoded_once_that_names_its_batch(start_site):
    site = start_site(backlog(claims=1))
    site.run("retention").ok()

    [call], batch = site.onbase.archives, site.history("--key", "05000001B")[0]["batch"]
    assert (call.one("MIMEType"), call.one("FileExtension")) == ("text/plain", "txt")
    assert call.one("OnBaseDocumentType_Collection") == "Retention Request"
    assert batch in base64.b64decode(call.one("Base64FileStream")).decode()


def test_the_sandbox_refuses_a_request_built_for_another_element_order(start_site):
    site = start_site(backlog(records=1))
    swapped = OUR_WSDL.replace('"INS_DataType"', '"x"').replace('"INS_DataValue"', '"INS_DataType"')
    use_wsdl(site, swapped.replace('"x"', '"INS_DataValue"'))
    site.run("keywords").failed("does not match the schema")


@pytest.mark.parametrize(
    "field",
    ["INS_ActionOrder", "INS_QueryKeywordValue", "INS_CustomQuery", "INS_Username_Collection"],
)
def test_a_wsdl_that_lacks_a_field_stops_the_run_before_anything_changes(start_site, field):
    site = start_site(backlog(records=1))
    use_wsdl(site, OUR_WSDL.replace(f'"{field}"', '"Renamed"'))

    site.run("keywords").failed(f"/{field}, which KeywordUpdate must send")

    assert site.requests == []


@pytest.mark.parametrize("setting", [{"claim_keyword": "Claim"}, {"keywords": {"Claim": "x"}}])
def test_a_keyword_that_the_wsdl_lacks_is_an_error_that_lists_those_it_has(start_site, setting):
    site = start_site(backlog(claims=1))
    site.settings["retention"] |= setting

    outcome = site.run("retention").failed("has no keyword Claim.")

    assert "OnBaseDocumentType, Description, ClaimNumber" in outcome.error
    assert site.archived == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot be read as a WSDL"),
        ("<html><body>Sign in</body></html>", "has no SOAP 1.1 operation KeywordUpdate"),
        (OUR_WSDL.replace('"KeywordUpdate">\n      <', '"Other">\n      <'), "KeywordUpdate"),
        (OUR_WSDL.replace("?>", '?><!DOCTYPE d [<!ENTITY e SYSTEM "site.toml">]>'), "entities"),
    ],
)
def test_a_file_that_is_not_the_wsdl_is_named(start_site, text, cause):
    site = start_site(backlog(records=1))
    use_wsdl(site, text)
    assert "keywords.wsdl" in site.run("keywords").failed(cause).error


def test_a_sign_in_page_is_not_a_wsdl(start_site):
    site = start_site(backlog(records=1))
    site.answer("OnBase", SIGN_IN_PAGE)
    site.run("keywords").failed("a sign-in page")


def split_wsdl(location):
    """The WSDL with its second schema moved to `location`, and that schema."""
    root = etree.fromstring(
        OUR_WSDL.replace(ARRAYS, f'{ARRAYS[:-2]} schemaLocation="{location}"/>').encode()
    )
    schema = root.findall(".//{*}schema")[1]
    text = etree.tostring(schema)
    schema.getparent().remove(schema)
    return etree.tostring(root), text


@pytest.mark.parametrize("where", ["beside", "file url", "another server"])
def test_an_import_from_elsewhere_is_refused(start_site, tmp_path, where):
    site = start_site(backlog(records=1))
    elsewhere = {
        "beside": "arrays.xsd",
        "file url": (tmp_path / "arrays.xsd").as_uri(),
        "another server": site.urls["Imaging"] + "/arrays.xsd",
    }
    wsdl, schema = split_wsdl(elsewhere[where])
    (tmp_path / "arrays.xsd").write_bytes(schema)
    use_wsdl(site, wsdl.decode())

    site.run("keywords").failed("a local file or on another host")

    assert site.requests == []


def test_an_import_from_the_services_own_host_is_followed(start_site):
    site = start_site(backlog(records=1))
    wsdl, schema = split_wsdl("?xsd=1")
    site.answer(
        "OnBase", Response(body=wsdl, content_type="text/xml"), lambda r: "singleWsdl" in r.query
    )
    site.answer(
        "OnBase", Response(body=schema, content_type="text/xml"), lambda r: "xsd" in r.query
    )

    site.run("keywords").ok()

    assert site.keys_called == ["7000001A"]
