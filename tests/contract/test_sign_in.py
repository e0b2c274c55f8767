"""Each way of signing in, against loopback servers that demand it."""

import base64
import re
import ssl
import sys
import time
from dataclasses import replace

import pytest
import spnego
import trustme
from lxml import etree

from adapters.sandbox.onbase import FaultError
from adapters.sandbox.server import Response, Server
from tests.site import backlog, is_mark, is_post

SECRET = "s3cret-Pa55"
USER = "CORP\\svc_sync"
SYSTEMS = {
    "Imaging": ["imaging"],
    "OnBase": ["keywords", "retention"],
    "Environment API": ["environment"],
}


def demanding(value, header="Authorization"):
    def gate(request, app):
        return app(request) if request.headers[header] == value else Response(401)

    return gate


def demanding_windows(scheme, *, lasts=True, **protection):
    """Like IIS: the handshake must stay on one connection, which may then need no more."""
    if sys.platform == "win32":
        pytest.skip("on Windows, pyspnego asks the system, which knows no made-up account")
    contexts = {}

    def gate(request, app):
        offered, _, token = (request.headers["Authorization"] or "").partition(" ")
        context, challenge = contexts.get(request.client_port), scheme
        if offered == scheme:
            if context is None:
                context = contexts[request.client_port] = spnego.server(
                    protocol=scheme.lower(), **protection
                )
            try:
                challenge += (
                    " " + base64.b64encode(context.step(base64.b64decode(token)) or b"").decode()
                )
            except spnego.exceptions.SpnegoError:
                context = contexts[request.client_port] = None
        if context and context.complete:
            if not lasts:
                del contexts[request.client_port]
            return app(request)
        return Response(401, headers={"WWW-Authenticate": challenge})

    return gate


def demanding_wsse(request, app):
    token = etree.fromstring(request.body).find("{*}Header/{*}Security/{*}UsernameToken")
    given = token is not None and (token.findtext("{*}Username"), token.findtext("{*}Password"))
    if given == (USER, SECRET):
        return app(request)
    return FaultError(f"Access denied to {given}").response()


PASSWORD = {"username": USER, "password_env": "THE_SECRET"}
BASIC = "Basic " + base64.b64encode(f"{USER}:{SECRET}".encode()).decode()
METHODS = {
    "basic": ({"type": "basic", **PASSWORD}, lambda: demanding(BASIC)),
    "bearer": (
        {"type": "bearer", "token_file": "secret.txt"},
        lambda: demanding(f"Bearer {SECRET}"),
    ),
    "header": (
        {"type": "header", "name": "X-Api-Key", "token_env": "THE_SECRET"},
        lambda: demanding(SECRET, "X-Api-Key"),
    ),
    "negotiate": ({"type": "negotiate", **PASSWORD}, lambda: demanding_windows("Negotiate")),
    "ntlm only": ({"type": "negotiate", **PASSWORD}, lambda: demanding_windows("NTLM")),
    "own logon": ({"type": "ntlm"}, lambda: demanding_windows("NTLM")),
    "wsse": ({"type": "wsse", **PASSWORD}, lambda: demanding_wsse),
}


@pytest.fixture
def guarded(start_site, tmp_path, monkeypatch):
    def guarded(method, secret):
        auth, gate = METHODS[method]
        site = start_site(backlog(records=12, claims=2))
        site.settings["keywords"]["asynchronous"] = True
        monkeypatch.setenv("THE_SECRET", secret)
        (tmp_path / "secret.txt").write_text(f"\ufeff{secret}\r\n", "utf-8")
        # Without Windows, pyspnego takes both the domain's accounts and the own logon from here.
        (tmp_path / "accounts").write_text(f"CORP:svc_sync:{SECRET}\n")
        monkeypatch.setenv("NTLM_USER_FILE", str(tmp_path / "accounts"))
        for system, sections in SYSTEMS.items():
            if method != "wsse" or system == "OnBase":
                site.intercept(system, gate(), is_post if method == "wsse" else lambda _: True)
                for section in sections:
                    site.settings[section]["auth"] = auth
        return site

    return guarded


def assert_no_trace_of(secret, site, *outcomes):
    evidence = site.journal.with_name("evidence.jsonl")
    site.run("export", "--output", evidence).ok()
    texts = [o.stdout + o.stderr for o in outcomes] + [
        evidence.read_text(),
        site.journal.read_text("latin-1"),
    ]
    assert [text for text in texts if secret in text or BASIC in text] == []


@pytest.mark.parametrize("method", METHODS)
def test_both_jobs_sign_in_everywhere(guarded, method):
    site = guarded(method, SECRET)

    outcomes = [site.run(command).ok() for command in ("check", "keywords", "retention")]

    assert (len(site.onbase.updates), len(site.imaging.marks), site.retained) == (12, 12, [1, 2])
    assert_no_trace_of(SECRET, site, *outcomes)


@pytest.mark.parametrize("method", [m for m in METHODS if m != "own logon"])
def test_a_wrong_secret_is_refused_and_never_shown(guarded, method):
    site = guarded(method, "wr0ng-Pa55")

    outcomes = [site.run(command, "--verbose") for command in ("keywords", "retention")]

    assert [outcome.exit_code for outcome in outcomes] == [5, 5]
    assert ("Access denied" if method == "wsse" else "401") in outcomes[0].stderr
    assert site.onbase.updates == site.onbase.archives == []
    assert_no_trace_of("wr0ng-Pa55", site, *outcomes)


@pytest.mark.parametrize("asynchronous", [False, True])
@pytest.mark.parametrize("method", ["basic", "ntlm only", "wsse"])
def test_a_wrong_password_is_tried_once(start_site, monkeypatch, tmp_path, method, asynchronous):
    """The WSDL is open to anyone here, so the first calls are the first to be refused."""
    site, (auth, make_gate) = start_site(backlog(records=12)), METHODS[method]
    site.settings["keywords"] |= {"auth": auth, "asynchronous": asynchronous}
    monkeypatch.setenv("THE_SECRET", "wr0ng-Pa55")
    (tmp_path / "accounts").write_text(f"CORP:svc_sync:{SECRET}\n")
    monkeypatch.setenv("NTLM_USER_FILE", str(tmp_path / "accounts"))
    gate, tries = make_gate(), []

    def slow_gate(request, app):
        if has_password(request):
            tries.append(request)
            time.sleep(0.2)  # long enough for overlapping calls to arrive
        return security_fault() if method == "wsse" else gate(request, app)

    site.intercept("OnBase", slow_gate, is_post)

    outcome = site.run("keywords", "--keep-going")

    assert (outcome.exit_code, len(tries)) == (5, 1)
    assert f"OnBase refused the sign-in of {USER}" in outcome.stderr
    assert "in a row" not in outcome.stderr


def has_password(request):
    scheme, _, token = (request.headers["Authorization"] or "").partition(" ")
    is_ntlm_answer = scheme == "NTLM" and base64.b64decode(token).startswith(b"NTLMSSP\0\3")
    return scheme == "Basic" or is_ntlm_answer or b"UsernameToken" in request.body


def security_fault():
    fault = FaultError("The security token could not be authenticated").response()
    body = re.sub(rb"(<faultcode[^>]*>)[^<]*", rb"\1a:FailedAuthentication", fault.body)
    return replace(fault, body=body)


@pytest.mark.parametrize(
    ("command", "system", "when"),
    [
        ("keywords --keep-going", "Imaging", is_mark),
        ("retention --keep-going", "Imaging", is_mark),
        ("retention --keep-going", "OnBase", lambda request: "singleWsdl" not in request.query),
        ("check", "OnBase", lambda request: True),
        ("check", "Imaging", lambda request: True),
    ],
)
def test_no_command_signs_in_again_after_a_refusal(guarded, command, system, when):
    site, tries = guarded("basic", SECRET), []
    site.intercept(system, lambda request, _: tries.append(request) or Response(401), when)

    outcome = site.run(*command.split())

    assert (outcome.exit_code, len(tries)) == (5, 1)
    assert f"{system} refused the sign-in of {USER}" in outcome.stdout + outcome.stderr


@pytest.mark.parametrize("command", ["confirm", "check"])
def test_the_identity_provider_is_given_a_wrong_password_once(start_site, tmp_path, command):
    site, tries = start_site(backlog(records=3)), []
    site.run("keywords").ok()
    (tmp_path / site.settings["readback"]["auth"]["password_file"]).write_text("wr0ng-Pa55")
    site.intercept("Document API", lambda request, app: tries.append(request) or app(request))

    outcome = site.run(command)

    assert (outcome.exit_code, len(tries)) == (5, 1)
    assert "refused the sign-in" in outcome.stdout + outcome.stderr


def test_without_a_logon_windows_sign_in_says_what_to_do(guarded, monkeypatch):
    site = guarded("own logon", SECRET)
    monkeypatch.delenv("NTLM_USER_FILE")
    site.run("keywords").failed("give a username and password in [keywords.auth]")


def test_a_token_that_would_split_a_header_is_refused(guarded):
    outcome = guarded("bearer", f"{SECRET}\r\nX-Evil: 1").run("keywords")
    assert SECRET not in outcome.failed("must hold the token alone").error


@pytest.mark.parametrize(
    ("auth", "cause"),
    [
        ({"type": "header"}, 'takes a name such as "X-Api-Key"'),
        ({"type": "header", "name": f"X-Api-Key: {SECRET}"}, 'takes a name such as "X-Api-Key"'),
        ({"type": "bearer", "name": "X-Api-Key"}, "is for type header"),
    ],
)
def test_only_header_sign_in_names_a_header(start_site, auth, cause):
    site = start_site(backlog())
    site.settings["imaging"]["auth"] = auth | {"token_env": "THE_SECRET"}
    assert SECRET not in site.run("keywords").failed(cause).error


def test_a_secret_in_a_urls_query_stays_out_of_the_journal(start_site):
    site = start_site(backlog(records=1))
    site.settings["imaging"]["url"] += f"?key={SECRET}"
    outcome = site.run("keywords").ok()
    site.settings["imaging"]["url"] = f"http://127.0.0.1:1/?key={SECRET}"
    assert_no_trace_of(SECRET, site, outcome, site.run("keywords", "--verbose"))


@pytest.mark.parametrize("trust", ["ca_bundle", "system store", "none", "wrong name"])
def test_tls_is_verified(start_site, stack, tmp_path, monkeypatch, trust):
    site, authority = start_site(backlog(records=1)), trustme.CA()
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("other.example" if trust == "wrong name" else "127.0.0.1").configure_cert(
        context
    )
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = Server(site.imaging)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.start()
    stack.callback(server.stop)
    site.settings["imaging"]["url"] = server.url.replace("http", "https") + "/api/"
    if trust == "system store":
        if sys.platform != "linux":
            pytest.skip("no variable names this system's store")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))  # OpenSSL's own store
    elif trust != "none":
        site.settings["imaging"]["ca_bundle"] = "ca.pem"

    outcome = site.run("keywords")

    if trust in ("none", "wrong name"):
        outcome.failed("imaging.ca_bundle")
    assert site.imaging.marks == ([] if trust in ("none", "wrong name") else [1])


@pytest.mark.parametrize("key", ["password_env", "password_file"])
def test_a_secret_typed_in_place_of_its_whereabouts_leaves_no_trace(start_site, key):
    site = start_site(backlog(records=1))
    site.settings["keywords"]["auth"] = {"type": "basic", "username": USER, key: SECRET}
    assert_no_trace_of(SECRET, site, site.run("keywords").failed(f"keywords.auth.{key}"))
