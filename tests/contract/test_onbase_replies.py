"""Nothing is marked unless OnBase accepted it, and each reply is classified for what it proves."""

import threading

import pytest

from adapters.sandbox.onbase import FaultError
from adapters.sandbox.server import Response
from tests.site import SIGN_IN_PAGE, backlog, is_post


def result(text):
    def handler(request, app):
        reply = app(request)
        body = reply.body.replace(b"900001", text.encode())
        return Response(body=body, content_type=reply.content_type)

    return handler


def always(response):
    return lambda *_: response


def fault(code, detail):
    body = FAULT.body.replace(b"s:Client", f"s:{code}".encode())
    return always(Response(500, body.replace(b"HylandClientException", detail.encode())))


def too_slowly(request, app):
    reply = app(request)
    threading.Event().wait(2)
    return reply


FAULT = FaultError("Keyword type is read-only").response()
OTHER_SOAP = (
    b'<Envelope xmlns="http://schemas.xmlsoap.org/soap/envelope/"><Body><Hi/></Body></Envelope>'
)
REPLIES = {
    "fault": (always(FAULT), "refused", "Keyword type is read-only (HylandClientException)"),
    "fault under 200": (always(Response(200, FAULT.body)), "refused", "read-only"),
    "401": (always(Response(401)), "refused", "401 Unauthorized"),
    "403": (always(Response(403)), "refused", "403"),
    "404": (always(Response(404)), "refused", "404"),
    "413": (always(Response(413)), "refused", "size limit"),
    "429": (always(Response(429)), "not delivered", "429"),
    "415": (always(Response(415)), "refused", "415"),
    "html 503": (always(Response(503, SIGN_IN_PAGE.body, "text/html")), "in doubt", "503"),
    "server fault": (fault("Client", "HylandServerException"), "in doubt", "failed during"),
    "unnamed server fault": (fault("Server", "Other"), "in doubt", "failed during"),
    "Hyland's client fault": (fault("Server", "HylandClientException"), "refused", "read-only"),
    "SOAP's client fault": (fault("Client.Form", "Other"), "refused", "read-only"),
    "sign-in fault": (fault("FailedAuthentication", "Other"), "refused", "refused the sign-in"),
    "timeout": (too_slowly, "in doubt", "timed out"),
    "lost reply": (always(None), "in doubt", "was lost"),
    "sign-in page": (always(SIGN_IN_PAGE), "in doubt", "a sign-in page"),
    "redirect": (always(Response(302, headers={"Location": "/login"})), "in doubt", "a redirect"),
    "empty 200": (always(Response(200)), "in doubt", "an empty body"),
    "empty 202": (always(Response(202)), "in doubt", "an empty body"),
    "another response": (always(Response(200, OTHER_SOAP)), "in doubt", "its SOAP response"),
    "bare 500": (always(Response(500)), "in doubt", "500"),
    "502": (always(Response(502)), "in doubt", "502"),
}
RESULTS = {
    f"result {n!r}": (result(n), "in doubt", "not a document handle") for n in ("0", "-1", "", "x")
}
CASES = [
    *((job, name) for job in ("synchronous", "asynchronous", "retention") for name in REPLIES),
    *((job, name) for job in ("synchronous", "retention") for name in RESULTS),
]


@pytest.mark.parametrize(("job", "name"), CASES)
def test_a_reply_that_is_no_acceptance(start_site, job, name):
    handler, delivery, cause = (REPLIES | RESULTS)[name]
    command = "retention" if job == "retention" else "keywords"
    site, posts = start_site(backlog(records=1, claims=1)), []
    site.settings["keywords"]["asynchronous"] = job == "asynchronous"
    site.settings[command]["timeout_s"] = 0.5 if name == "timeout" else 60
    site.intercept("OnBase", lambda r, app: posts.append(r) or handler(r, app), is_post)

    site.run(command).failed(cause)

    [failed] = [row for row in site.history() if row["event"] == "Failed"]
    assert failed["stored"]["delivery"] == delivery
    is_retried = name == "429" or (name == "html 503" and job != "retention")
    assert len(posts) == (3 if is_retried else 1)
    assert site.imaging.marks == site.retained == []


@pytest.mark.parametrize("text", ["0", ""])
def test_an_asynchronous_call_needs_no_result(start_site, text):
    site = start_site(backlog(records=1))
    site.settings["keywords"]["asynchronous"] = True
    site.intercept("OnBase", result(text), is_post)

    assert "Update sent to OnBase" in site.run("keywords").ok().lines
    assert site.imaging.marks == [1]


def test_a_refused_connection_is_not_delivered(start_site, tmp_path):
    site = start_site(backlog(claims=1))
    (tmp_path / "r.wsdl").write_bytes(list(site.onbase.services.values())[1].wsdl.body)
    site.settings["retention"] |= {"url": "http://127.0.0.1:1/SOAP11", "wsdl": "r.wsdl"}

    outcome = site.run("retention").failed("It was not archived")

    assert outcome.stdout.count("Trying again") == 2
