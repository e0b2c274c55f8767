"""A reply that never ends, or would fill the memory. Time and memory are in the benchmarks."""

import gzip
import re
import socket
import threading
import zlib
from dataclasses import replace

import pytest

from adapters.http.connection import connect
from adapters.http.remote import Remote
from adapters.sandbox.server import Response
from application.errors import CallError
from domain.journal.history import Delivery
from tests.site import backlog, is_listing, is_post
from tests.wire import HOSTILE, MB, OK, TOO_SLOW, answer_with_bytes, whole

TARGETS = {
    "listing": ("keywords", "Imaging", "imaging", is_listing),
    "keyword call": ("keywords", "OnBase", "keywords", is_post),
    "archive": ("retention", "OnBase", "retention", is_post),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_reply_ends_in_a_clear_error_with_nothing_marked(start_site, name, target):
    (pieces, cause), (job, system, section, when) = HOSTILE[name], TARGETS[target]
    site, calls = start_site(backlog(records=1, claims=1)), []
    site.settings[section]["timeout_s"] = 0.5 if cause == TOO_SLOW else 60
    answer_with_bytes(site, system, lambda: calls.append(1) or pieces(), when)

    error = site.run(job).failed(system).error

    assert re.search(cause, error)
    assert site.imaging.marks == site.retained == []
    assert target == "listing" or len(calls) == 1
    site.run("verify").ok()


@pytest.mark.parametrize(("coding", "pack"), [("GZip", gzip.compress), ("deflate", zlib.compress)])
def test_a_long_compressed_listing_is_read_whole(start_site, coding, pack):
    def compress(request, app):
        reply = app(request)
        padded = b"[" + b"".join(b" " * 200 + b"\t" * (n % 50) for n in range(3_000)) * 5
        body = pack(padded + reply.body[1:], 1)
        return replace(reply, body=body, headers={"Content-Encoding": coding})

    site = start_site(backlog(records=2))
    site.intercept("Imaging", compress, is_listing)

    site.run("keywords").ok()

    assert site.imaging.marks == [1, 2]


def test_the_size_limit_holds_for_what_a_reply_unpacks_to(start_site):
    site = start_site(backlog(records=1))
    body = gzip.compress(b"".join(b"%9d" % n for n in range(MB // 8)))
    site.answer("OnBase", Response(body=body, headers={"Content-Encoding": "gzip"}), is_post)

    site.run("keywords").failed("is over the limit of 1 MB")


def test_a_reply_sent_twice_does_not_answer_the_next_request(start_site):
    site = start_site(backlog())
    twice = whole(OK, b"first") + whole(OK, b"stale")
    answer_with_bytes(site, "Imaging", lambda: [twice], lambda request: True)
    url = site.servers["Imaging"].url

    with connect(Remote("Imaging", "imaging", url)) as connection:
        assert connection.request("GET", url, "it").body == b"first"
        with pytest.raises(CallError, match="had come before the request was sent"):
            connection.request("GET", url, "it")
        assert connection.request("GET", url, "it").body == b"first"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def failure_of_post(listener, scheme, **options):
    url = f"{scheme}://127.0.0.1:{listener.getsockname()[1]}/"
    remote = Remote("OnBase", "retention", url, timeout_s=0.5)
    with connect(remote) as connection, pytest.raises(CallError) as failure:
        connection.request("POST", url, "it", **options)
    return failure.value


def test_a_tls_handshake_that_never_ends_delivers_nothing(listener):
    failure = failure_of_post(listener, "https", body=b"call")
    assert (failure.delivery, "timed out" in str(failure)) == (Delivery.NOT_DELIVERED, True)


def test_a_request_that_is_never_read_times_out(listener):
    failure = failure_of_post(listener, "http", body=bytes(32 * MB))
    assert (failure.delivery, "timed out" in str(failure)) == (Delivery.IN_DOUBT, True)


def test_a_header_that_would_split_is_not_sent_or_shown(listener):
    failure = failure_of_post(listener, "http", headers={"Authorization": "s3cret\r\nX-Evil: 1"})
    assert (failure.delivery, "s3cret" in str(failure)) == (Delivery.NOT_DELIVERED, False)


def test_a_refusal_is_heard_though_the_server_stops_reading(listener):
    def refuse():
        with listener.accept()[0] as peer:
            peer.recv(100)
            peer.sendall(whole(b"HTTP/1.1 413 Too Large\r\n", b""))

    threading.Thread(target=refuse).start()
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    with connect(Remote("OnBase", "retention", url)) as connection:
        assert connection.request("POST", url, "it", body=bytes(32 * MB)).status == 413
