"""Negotiate and NTLM against pyspnego's own server side. Kerberos would need a domain."""

import hashlib
import itertools
import ssl
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from spnego.channel_bindings import GssChannelBindings

from adapters.http.connection import connect
from adapters.http.remote import Remote, SignIn
from adapters.http.sign_in import server_end_point
from adapters.sandbox.server import Response, Server
from application.errors import SignInRefusedError
from application.ports.remotes import Pace
from tests.contract.test_sign_in import SECRET, USER, demanding_windows

SCHEMES = ["Negotiate", "NTLM"]
SIGN_IN = SignIn("negotiate", USER, SECRET)


@pytest.fixture
def serve(stack, tmp_path, monkeypatch):
    (tmp_path / "accounts").write_text(f"CORP:svc_sync:{SECRET}\n")
    monkeypatch.setenv("NTLM_USER_FILE", str(tmp_path / "accounts"))

    def serve(app, tls=None):
        server = Server(app)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.start()
        stack.callback(server.stop)
        return server.url.replace("http", "https") if tls else server.url

    return serve


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("bound_to", ["this server", "another"])
def test_extended_protection(serve, tmp_path, scheme, bound_to):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issued = {name: authority.issue_cert("127.0.0.1") for name in ("this server", "another")}
    issued["this server"].configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = ssl.PEM_cert_to_DER_cert(issued[bound_to].cert_chain_pems[0].bytes().decode())
    expected = b"tls-server-end-point:" + hashlib.sha256(certificate).digest()
    gate = demanding_windows(scheme, channel_bindings=GssChannelBindings(application_data=expected))
    url = serve(lambda request: gate(request, lambda _: Response()), tls)

    remote = Remote("OnBase", "retention", url, ca_bundle=tmp_path / "ca.pem", sign_in=SIGN_IN)
    outcome = pytest.raises(SignInRefusedError) if bound_to == "another" else nullcontext()
    with connect(remote) as connection, outcome:
        replies = [connection.request("POST", url, "it", max_idle_s=idle) for idle in (0, 0, 60)]
        assert [reply.status for reply in replies] == [200] * 3


@pytest.mark.parametrize(
    ("key", "signed_with", "bound_with"),
    [
        (ec.generate_private_key(ec.SECP384R1()), hashes.SHA384(), "sha384"),
        (ec.generate_private_key(ec.SECP256R1()), hashes.SHA512(), "sha512"),
        (ed25519.Ed25519PrivateKey.generate(), None, "sha256"),
    ],
    ids=["sha384", "sha512", "ed25519"],
)
def test_a_binding_uses_the_certificates_own_hash(key, signed_with, bound_with):
    name, now = x509.Name.from_rfc4514_string("CN=onbase"), datetime.now(UTC)
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now).sign(
        key, signed_with
    )
    certificate = signed.public_bytes(serialization.Encoding.DER)

    digest = hashlib.new(bound_with, certificate).digest()
    assert server_end_point(certificate) == b"tls-server-end-point:" + digest


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_handshake_stays_on_the_node_that_a_load_balancer_chose(serve, scheme):
    nodes, turns = [demanding_windows(scheme) for _ in range(3)], itertools.cycle("012")

    def balancer(request):
        node = (request.headers["Cookie"] or "").removeprefix("node=") or next(turns)
        response = nodes[int(node)](request, lambda _: Response())
        return replace(response, headers=response.headers | {"Set-Cookie": f"node={node}"})

    url = serve(balancer)
    with connect(Remote("OnBase", "keywords", url, sign_in=SIGN_IN)) as connection:
        assert connection.request("POST", url, "it").status == 200


def moments_of_calls(serve, gate, max_idle_s=60):
    """After the WSDL and a first call: each turn, departure and reply, in order."""
    moments = []
    url = serve(lambda request: gate(request, lambda _: Response(body=b"served")))
    pace = Pace(lambda: moments.append("turn"), lambda: moments.append("left"))
    with connect(Remote("OnBase", "keywords", url, sign_in=SIGN_IN)) as connection:
        connection.request("GET", url, "the WSDL")
        connection.request("POST", url, "a first call")
        for _ in range(3):
            reply = connection.request("POST", url, "a call", pace=pace, max_idle_s=max_idle_s)
            moments.append(reply.body.decode())
    return moments


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("signs_in", ["once", "each socket", "each request"])
def test_a_call_takes_one_turn_however_often_the_server_demands_a_handshake(
    serve, scheme, signs_in
):
    gate = demanding_windows(scheme, lasts=signs_in != "each request")
    moments = moments_of_calls(serve, gate, max_idle_s=0 if signs_in == "each socket" else 60)
    assert moments == ["turn", "left", "served"] * 3


def test_calls_keep_their_turns_where_only_the_wsdl_demands_sign_in(serve):
    gate = demanding_windows("NTLM", lasts=False)
    moments = moments_of_calls(
        serve, lambda r, app: gate(r, app) if r.method == "GET" else app(r), max_idle_s=0
    )
    assert moments == ["left", "served", *["turn", "left", "served"] * 2]
