"""Sockets that are kept between requests, and servers that close them."""

import socket
import threading
from dataclasses import replace

import pytest

from adapters.http.connection import connect
from adapters.http.remote import Remote
from application.ports.remotes import Pace
from tests.site import backlog, is_post
from tests.wire import close_idle_sockets


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_server_that_closes_idle_sockets_costs_no_call(start_site, asynchronous):
    site = start_site(backlog(records=3))
    site.settings["keywords"] |= {"sleep_ms": 450, "asynchronous": asynchronous}
    close_idle_sockets(site, "OnBase", after_s=0.25)

    site.run("keywords").ok()

    assert (len(site.onbase.updates), site.imaging.marks) == (3, [1, 2, 3])


def test_a_socket_closed_during_the_wait_is_replaced_within_the_same_turn(start_site):
    site, moments, closed = start_site(backlog()), [], threading.Event()
    server = site.servers["OnBase"]
    close_idle_sockets(site, "OnBase", after_s=0.2)
    server.close_request = lambda peer: (peer.close(), closed.set())
    pace = Pace(lambda: moments.append(closed.wait(60) and "turn"), lambda: moments.append("left"))

    with connect(Remote("OnBase", "keywords", server.url)) as connection:
        connection.request("POST", server.url, "it", body=b"call", pace=pace)

    assert moments == ["turn", "left"]
    assert [request.body for request in site.requests] == [b"call"]


def test_the_wait_for_a_turn_is_no_part_of_the_timeout(start_site):
    url = start_site(backlog()).servers["OnBase"].url
    pace = Pace(lambda: threading.Event().wait(1.1), lambda: None)

    with connect(Remote("OnBase", "keywords", url, timeout_s=1)) as connection:
        assert connection.request("GET", url, "it", pace=pace).status == 404


def test_no_archive_is_risked_on_a_kept_socket(start_site):
    """This server hangs up on any second request, as if its close had crossed with it."""
    site, ports = start_site(backlog(claims=3), batch_size=1), set()

    def once(request, app):
        is_kept = request.client_port in ports
        ports.add(request.client_port)
        return None if is_kept and is_post(request) else app(request)

    site.intercept("OnBase", once)

    site.run("retention").ok()

    assert site.archived == [["05000001B"], ["05000002B"], ["05000003B"]]


def test_marks_share_a_socket_and_return_its_cookie(start_site):
    site = start_site(backlog(records=3))
    site.intercept("Imaging", lambda r, app: replace(app(r), headers={"Set-Cookie": "node=2"}))

    site.run("keywords").ok()

    marks = [request for request in site.requests if "Mark" in request.path]
    assert [mark.headers["Cookie"] for mark in marks] == ["node=2"] * 3
    assert len({mark.client_port for mark in marks}) == 1


def test_a_names_next_address_is_tried(start_site, monkeypatch):
    site, resolve = start_site(backlog()), socket.getaddrinfo

    def two_addresses(host, *details):
        hosts = ["127.0.0.2", "127.0.0.1"] if host == "onbase.test" else [host]
        return [found for each in hosts for found in resolve(each, *details)]

    monkeypatch.setattr(socket, "getaddrinfo", two_addresses)
    url = site.servers["OnBase"].url.replace("127.0.0.1", "onbase.test")
    with connect(Remote("OnBase", "keywords", url)) as connection:
        connection.request("GET", url, "it")

    assert [request.headers["Host"] for request in site.requests] == [url.removeprefix("http://")]
