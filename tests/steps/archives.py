"""Steps about what OnBase really answers to an archive, so they run against the sandbox."""

import pytest
from pytest_bdd import given, then, when

from adapters.sandbox.onbase import RETENTION_SERVICE
from adapters.sandbox.server import Response
from tests.site import backlog, is_post
from tests.steps.language import (
    expect,
    phrase,
)

SERVER_FAULT = (
    b'<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault>'
    b"<faultcode>s:Client</faultcode><faultstring>The workflow queue is full.</faultstring>"
    b"<detail><HylandServerException/></detail></s:Fault></s:Body></s:Envelope>"
)
ANSWERS = {
    "a server fault": Response(500, SERVER_FAULT, "text/xml"),
    "503 from a proxy": Response(503),
    "502 from a proxy": Response(502),
    "a bare 500": Response(500),
}
OUTAGES = {
    "a proxy answers 503 in OnBase's place": Response(503),
    "a proxy answers 502 in OnBase's place": Response(502),
    "OnBase drops every connection": None,
}


@pytest.fixture
def archive_site(world, start_site):
    """The WSDL is a file, so that loading it says nothing of OnBase."""
    site = start_site(backlog(claims=1))
    wsdl = world.folder / "archive.wsdl"
    wsdl.write_bytes(site.onbase.services[RETENTION_SERVICE].wsdl.body)
    world.settings["imaging"] = site.settings["imaging"]
    world.settings["retention"] |= {"url": site.settings["retention"]["url"], "wsdl": str(wsdl)}
    return site


@given(
    **phrase("OnBase stores the document for the one claim due, and the answer is (?P<answer>.+)")
)
def _(archive_site, answer):
    archive_site.intercept("OnBase", lambda request, app: app(request) and ANSWERS[answer], is_post)


@given(**phrase("one claim is due, and (?P<outage>.+)"))
def _(archive_site, outage):
    archive_site.answer("OnBase", OUTAGES[outage])


@when("OnBase is back")
def _(archive_site):
    archive_site.restore()


@then(**phrase(r"OnBase holds (?P<count>\d+) retention documents?", count=int))
def _(archive_site, count):
    expect(len(archive_site.archived), count)
