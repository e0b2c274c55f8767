"""A listing is read to its end before any work, or not acted on at all."""

import itertools
import json
from dataclasses import replace

import pytest

from adapters.imaging import listing
from adapters.sandbox.server import Response
from tests.fakes import FakeShutdown
from tests.imaging_shapes import CLAIMS, RECORDS, paging
from tests.site import backlog, is_listing, listed


def page(entries, link=None, **headers):
    headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    if link:
        headers["Link"] = f'<{link}>; rel="next"'
    return Response(body=json.dumps(entries).encode(), headers=headers)


def serving(start_site, answer, **route):
    """`answer(n)` is page n, which is asked for with `?page=n`."""
    site = start_site(backlog(records=2))
    site.intercept("Imaging", lambda r, _: answer(int(r.query.get("page", 1))), is_listing)
    site.settings["imaging"]["routes"] = {"unprocessed": route}
    return site


def assert_untouched(site):
    assert site.onbase.updates == site.onbase.archives == site.imaging.marks == []


def test_120_claims_at_50_to_a_page_are_all_archived(start_site):
    site = start_site(backlog(claims=120))
    site.intercept("Imaging", paging(CLAIMS, 50))
    site.run("retention").ok()
    assert site.retained == list(range(1, 121))


def test_the_oldest_record_goes_first_though_it_is_on_the_last_page(start_site):
    contents = backlog(records=5)
    contents.records.reverse()
    site = start_site(contents)
    site.intercept("Imaging", paging(RECORDS, 2))
    site.run("keywords").ok()
    assert site.imaging.marks == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "header",
    [
        "<?page=2>; rel=next",
        '<{url}/api/Syncs?page=2#top>;REL="Next"',
        '</api/Syncs?page=2&ids=1,2;3>; title="a=b"; rel="next last"',
        '<?page=9>; rel="next-archive", <Syncs?page=2>; rel="next"',
    ],
)
def test_each_spelling_of_a_link(start_site, header):
    def answer(n):
        links = {"Link": header.format(url=site.urls["Imaging"])}
        return {1: page([listed(1)], **links), 2: page([listed(2)])}[n]

    site = serving(start_site, answer)
    site.run("keywords").ok()
    assert site.imaging.marks == [1, 2]


@pytest.mark.parametrize(
    ("next_page", "first", "last"),
    [
        ("@odata.nextLink", {"@odata.nextLink": "?page=2"}, {}),
        ("nextlink", {"NextLink": "?page=2"}, {"NextLink": ""}),
        ("Links.Next", {"Links": {"Next": "?page=2"}}, {"Links": {"Next": None}}),
        ("Token && join('', ['?page=', Token])", {"Token": "2"}, {"Token": None}),
        (
            "HasMore && Next",
            {"HasMore": True, "Next": "?page=2"},
            {"HasMore": False, "Next": "?page=3"},
        ),
        (
            "Page < TotalPages && join('', ['?page=', to_string(sum([Page, `1`]))])",
            {"Page": 1, "TotalPages": 2},
            {"Page": 2, "TotalPages": 2},
        ),
    ],
)
def test_each_kind_of_next(start_site, next_page, first, last):
    def answer(n):
        return page({"Items": [listed(n)]} | {1: first, 2: last}[n])

    site = serving(start_site, answer, items="Items", next=next_page)
    site.run("keywords").ok()
    assert site.imaging.marks == [1, 2]


@pytest.mark.parametrize(("link", "tenant"), [("?page=2", "a b"), ("?page=2&tenant=c", "c")])
def test_a_link_gains_what_it_lacks_of_the_urls_query(start_site, link, tenant):
    site, asked = start_site(backlog(records=2)), []
    site.settings["imaging"]["url"] += "?tenant=a%20b"

    def answer(request, _):
        asked.append(request.query.get("tenant"))
        return page([listed(2)]) if "page" in request.query else page([listed(1)], link)

    site.intercept("Imaging", answer, is_listing)
    site.run("keywords").ok()
    assert asked == ["a b", tenant]


def test_an_empty_page_is_not_the_end(start_site):
    pages = [page([listed(1)], "?page=2"), page([], "?page=3"), page([listed(1), listed(2)])]
    site = serving(start_site, lambda n: pages[n - 1])
    site.run("keywords").ok()
    assert site.imaging.marks == [1, 2]


@pytest.mark.parametrize(
    "link", ["{other}/next?key=s3cret", "//{other_host}/next", "{secure}/next"]
)
def test_a_link_off_imagings_host_is_not_followed(start_site, link):
    def answer(_):
        other, secure = site.urls["State"], site.urls["Imaging"].replace("http", "https")
        return page([listed(1)], link.format(other=other, other_host=other[7:], secure=secure))

    site = serving(start_site, answer)

    assert "s3cret" not in site.run("keywords").failed("only on the scheme, host and port").error

    assert "/next" not in [request.path for request in site.requests]
    assert_untouched(site)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda n: page([listed(n)], "?page=1"), "its pages are a loop"),
        (lambda n: page([listed(n)], f"?page={n % 3 + 1}"), "its pages are a loop"),
        (lambda n: page([listed(1)], f"?page={n + 1}"), "50 pages with nothing new"),
        (lambda n: page([], f"?page={n + 1}"), "50 pages with nothing new"),
        (lambda n: page([listed(n)], f"?page={n + 1}"), "limit of 60 pages"),
        (lambda n: page([listed(n, Note=" " * 2**19)], f"?page={n + 1}"), "limit of 1 MB"),
        (lambda n: page([listed(n), listed(n + 99)], f"?page={n + 1}"), "limit of 100 entries"),
        (lambda n: page([listed(n, Note=[{}] * 999)], f"?page={n + 1}"), "of 5,000 JSON values"),
        (lambda n: page([listed(1)], "http://127.0.0.1:port/"), "is no address"),
        (lambda n: page([listed(1)], "?page=2") if n == 1 else Response(500), "page 2 of the"),
        (lambda n: page([listed(1)], X_Total_Count=2), "1 entry, though its X-Total-Count is 2"),
        (lambda n: page([listed(1)], "?page=2" * (n == 1), X_Total_Count=2), "X-Total-Count is 2"),
        (lambda n: page([listed(1)], X_Pagination='{"TotalCount": 2}'), ".TotalCount is 2"),
        (lambda n: page([listed(1)], X_Pagination='{"HasNext": true}'), "one page of several"),
    ],
)
def test_a_listing_that_is_not_whole_changes_nothing(start_site, monkeypatch, answer, cause):
    monkeypatch.setattr(listing, "MOST_PAGES", 60)
    monkeypatch.setattr(listing, "MOST_MB", 1)
    monkeypatch.setattr(listing, "MOST_ENTRIES", 100)
    monkeypatch.setattr(listing, "MOST_VALUES", 5000)
    site = serving(start_site, answer)
    site.run("keywords").failed(cause)
    assert_untouched(site)


@pytest.mark.parametrize(
    ("envelope", "route", "cause"),
    [
        ({"@odata.nextLink": "?page=2"}, {}, """unprocessed.next = '"@odata.nextLink"'"""),
        ({"NextPageLink": "?page=2"}, {"next": "NextLink"}, 'unprocessed.next = "NextPageLink"'),
        ({"Paging": {"next": "?page=2"}}, {"next": "Paging.Next"}, '.next = "Paging.next"'),
        ({"HasMore": True}, {}, "as its HasMore shows"),
        ({"TotalPages": 2}, {}, "as its TotalPages shows"),
        (
            {"@odata.count": 2},
            {},
            "is 2. If it has more pages, set imaging.routes.unprocessed.next",
        ),
        ({"Page": 2}, {"next": "Page"}, "finds a number in place of an address"),
        ({"Page": 2}, {"next": "join('', ['?page=', Page])"}, "finds a JMESPath type error"),
    ],
)
def test_one_page_never_passes_for_them_all(start_site, envelope, route, cause):
    answer = page({"value": [listed(1)]} | envelope)
    site = serving(start_site, lambda _: answer, items="value", **route)
    site.run("keywords").failed(cause)
    assert_untouched(site)


def test_a_queue_that_moved_between_two_pages_is_read_again(start_site):
    second = iter([page([], X_Total_Count=1), page([listed(2)], X_Total_Count=2)])
    first = page([listed(1)], "?page=2", X_Total_Count=2)
    site = serving(start_site, lambda n: first if n == 1 else next(second))
    assert "Trying again" in site.run("keywords").ok().stdout
    assert site.imaging.marks == [1, 2]


def test_a_stop_does_not_wait_for_the_last_page(start_site):
    shutdown, served = FakeShutdown(), itertools.count()

    def answer(n):
        next(served)
        shutdown.requested = n == 3
        return page([listed(n)], f"?page={n + 1}")

    site = serving(start_site, answer)
    site.run("keywords", shutdown=shutdown).failed("asked to stop")
    assert next(served) == 3
    assert_untouched(site)


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (206, {"Content-Range": "items 0-1/3"}, "2 entries, though its Content-Range is 3"),
        (200, {"Content-Range": "0-1/3"}, "2 entries, though its Content-Range is 3"),
        (206, {"Content-Range": "items 0-1/*"}, "206 Partial Content"),
        (206, {}, "206 Partial Content"),
    ],
)
def test_a_part_of_a_listing_does_not_pass_for_all_of_it(start_site, status, headers, cause):
    part = replace(page([listed(1), listed(2)], **headers), status=status)
    site = serving(start_site, lambda _: part)
    site.run("keywords").failed(cause)
    assert_untouched(site)


def test_parts_that_add_up_are_a_whole_listing(start_site):
    def answer(n):
        part = page([listed(n)], "?page=2" * (n == 1), Content_Range=f"items {n - 1}-{n - 1}/2")
        return replace(part, status=206)

    site = serving(start_site, answer)
    site.run("keywords").ok()
    assert site.imaging.marks == [1, 2]


def test_a_projection_that_drops_entries_is_no_short_listing(start_site):
    answer = page({"Rows": [{"Row": listed(1)}]})
    site = serving(start_site, lambda _: answer, items="Rows[*].Typo")
    site.run("keywords").failed("unprocessed.items finds nothing in some")
    assert_untouched(site)
