"""What lies between the jobs and a real site's servers: caches, proxies, TLS and charsets."""

import json
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from adapters.http.connection import connect
from adapters.http.remote import Remote
from adapters.sandbox.server import Response, Server
from application.errors import UnavailableError
from tests.proxy import Proxy
from tests.site import backlog, is_listing, is_post, listed

SECTIONS = {
    "imaging": "Imaging",
    "keywords": "OnBase",
    "retention": "OnBase",
    "environment": "Environment API",
}


@pytest.fixture
def site(start_site):
    return start_site(backlog(records=2, claims=2))


@pytest.fixture
def proxy(stack):
    return stack.enter_context(Proxy())


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return authority


@pytest.fixture
def use_tls(site, stack, authority):
    """Moves a section's system behind TLS, and returns the server's context."""

    def use_tls(section, issuer=authority):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert("127.0.0.1", Proxy.HOST).configure_cert(context)
        plain = site.servers[SECTIONS[section]]
        server = Server(lambda request: plain.app(request))
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.start()
        stack.callback(server.stop)
        url = site.settings[section]["url"].replace(plain.url, server.url.replace("http", "https"))
        site.settings[section] |= {"url": url, "ca_bundle": "ca.pem"}
        return context

    return use_tls


def use_proxy(site, section, proxy):
    url = site.settings[section]["url"].replace("127.0.0.1", Proxy.HOST)
    site.settings[section] |= {"url": url, "proxy": proxy.url}


def test_a_cache_does_not_hide_a_new_change(site):
    stored = {}

    def cache(request, app):
        if request.headers["Cache-Control"] == "no-cache" or request.path not in stored:
            stored[request.path] = app(request)
        return stored[request.path]

    site.intercept("Imaging", cache, is_listing)
    site.run("keywords").ok()

    assert "2 unprocessed" not in site.run("check").ok().stdout


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("cp1252", "; charset=windows-1252"),
        ("latin-1", '; Charset="ISO-8859-1"'),
        ("utf-16", "; charset=utf-16"),
        ("utf-8-sig", "; charset=utf-8"),
        ("utf-8", ""),
    ],
)
def test_a_listing_is_read_in_its_declared_charset(site, encoding, declared):
    body = json.dumps([listed(1, NewValue="Muñoz")], ensure_ascii=False).encode(encoding)
    site.answer("Imaging", Response(200, body, f"application/json{declared}"), is_listing)

    site.run("keywords").ok()

    assert [call.one("INS_DataValue") for call in site.onbase.updates] == ["MUÑOZ"]


@pytest.mark.parametrize(
    ("declared", "cause"),
    [("", "is not valid utf-8"), ("; charset=klingon", 'the unknown charset "klingon"')],
)
def test_a_listing_that_cannot_be_decoded_sends_nothing(site, declared, cause):
    body = json.dumps([listed(1, NewValue="Muñoz")], ensure_ascii=False).encode("cp1252")
    site.answer("Imaging", Response(200, body, f"application/json{declared}"), is_listing)

    site.run("keywords").failed(cause)

    assert site.onbase.updates == []


@pytest.mark.parametrize("charset", ["windows-1252", "utf-16", "utf-8"])
def test_a_fault_is_read_in_its_declared_charset(site, charset):
    fault = (
        '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><s:Fault>'
        "<faultcode>s:Client</faultcode><faultstring>Ungültig</faultstring>"
        "</s:Fault></s:Body></s:Envelope>"
    )
    answer = Response(500, fault.encode(charset), f"text/xml; charset={charset}")
    site.answer("OnBase", answer, is_post)

    site.run("keywords").failed("OnBase refused KeywordUpdate: Ungültig")


def test_a_setting_is_read_in_its_declared_charset(site):
    del site.settings["keywords"]["sleep_ms"]
    answer = Response(200, "0".encode("utf-16"), "text/plain; charset=utf-16")
    site.answer("Environment API", answer, lambda request: "sleep" in request.path)

    site.run("keywords").ok()


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_both_jobs_go_through_a_proxy(site, proxy, use_tls, scheme):
    for section in SECTIONS:
        if scheme == "https":
            use_tls(section)
        use_proxy(site, section, proxy)

    site.run("keywords").ok()
    site.run("retention").ok()

    assert (site.imaging.marks, site.retained) == ([1, 2], [1, 2])
    assert {line.startswith("CONNECT") for line in proxy.first_lines} == {scheme == "https"}


def test_read_back_goes_through_a_proxy(site, proxy):
    use_proxy(site, "readback", proxy)
    auth = site.settings["readback"]["auth"]
    auth["token_url"] = auth["token_url"].replace("127.0.0.1", Proxy.HOST)
    auth["allow_cleartext"] = True

    assert "ok   readback" in site.run("check").ok().stdout


@pytest.mark.parametrize(
    ("scheme", "status", "cause"),
    [
        ("https", 403, "the proxy answered 403"),
        ("https", 502, "the proxy answered 502"),
        ("https", 407, "the proxy answered 407"),
        ("http", 407, "407 Proxy Authentication Required"),
    ],
)
def test_a_proxy_that_refuses_leaves_no_batch_in_doubt(site, proxy, use_tls, scheme, status, cause):
    if scheme == "https":
        use_tls("retention")
    use_proxy(site, "retention", proxy)
    proxy.refusal = status

    assert "retention.proxy" in site.run("retention").failed(cause).error

    proxy.refusal = None
    site.run("retention").ok()
    assert site.retained == [1, 2]


@pytest.mark.parametrize(
    "address", ["proxy.test:8080", "https://proxy.test", "http://me:s3cret@proxy.test"]
)
def test_a_proxy_address_that_cannot_work_is_refused(site, address):
    site.settings["imaging"]["proxy"] = address

    assert "s3cret" not in site.run("keywords").failed("imaging.proxy must be").error


def test_a_password_does_not_travel_to_a_proxy_in_clear(site):
    auth = {"type": "basic", "username": "svc", "password_env": "PATH"}
    site.settings["imaging"] |= {"proxy": "http://proxy.test:8080", "auth": auth}

    site.run("keywords").failed("would travel to proxy.test in clear")


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_a_server_may_demand_a_client_certificate(site, use_tls, authority, tmp_path, version):
    server = use_tls("imaging")
    server.verify_mode, server.maximum_version = ssl.CERT_REQUIRED, version
    authority.configure_trust(server)
    certificate = authority.issue_cert("svc-sync.test")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "client.pem")

    assert site.run("keywords").exit_code == 5
    site.settings["imaging"]["client_certificate"] = "client.pem"
    site.run("keywords").ok()

    assert site.imaging.marks == [1, 2]


@pytest.mark.parametrize("flaw", ["no file", "no key", "a passphrase"])
def test_a_client_certificate_that_cannot_be_loaded_is_named(site, authority, tmp_path, flaw):
    issued = authority.issue_cert("svc-sync.test")
    key = serialization.load_pem_private_key(issued.private_key_pem.bytes(), None).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"passphrase"),
    )
    if flaw != "no file":
        content = issued.cert_chain_pems[0].bytes() + (b"" if flaw == "no key" else key)
        (tmp_path / "client.pem").write_bytes(content)
    site.settings["imaging"]["client_certificate"] = "client.pem"

    site.run("keywords").failed("imaging.client_certificate")


def test_a_private_authority_needs_no_key_usage(site, use_tls, tmp_path):
    """`openssl req -x509` makes such a one. Python's defaults refuse it from 3.13 on."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Private CA"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .sign(key, hashes.SHA256())
        .public_bytes(serialization.Encoding.PEM)
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    use_tls("imaging", trustme.CA.from_pem(certificate, private))
    (tmp_path / "ca.pem").write_bytes(certificate)

    site.run("keywords").ok()


def test_a_stalled_handshake_does_not_hold_up_the_others(stack):
    """The server answers no handshake, and hangs up once it has been sent all eight."""
    listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    url, greetings = f"https://127.0.0.1:{listener.getsockname()[1]}", []

    def stall():
        peers = [listener.accept()[0] for _ in range(8)]
        greetings.extend(peer.recv(1) for peer in peers)
        for peer in peers:
            peer.close()

    threading.Thread(target=stall, daemon=True).start()
    with connect(Remote("OnBase", "keywords", url, timeout_s=10)) as connection:
        lanes = stack.enter_context(ThreadPoolExecutor(8))
        calls = [lanes.submit(connection.request, "GET", url, "it") for _ in range(8)]
        errors = [call.exception() for call in calls]

    assert [type(error) for error in errors] == [UnavailableError] * 8
    assert [error for error in errors if "timed out" in str(error)] == []
