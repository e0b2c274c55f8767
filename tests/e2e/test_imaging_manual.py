"""The manual's worked example: an API that answers as the page says, and what `check` prints."""

import tomllib

import pytest

from adapters.imaging.dialect import FIELDS, MARK_FIELDS
from adapters.imaging.routes import LISTING_KEYS, MARK_KEYS, ROUTES
from adapters.sandbox.server import Response
from tests.manual import PAGES, blocks
from tests.site import backlog

PAGE = PAGES["docs/imaging.md"]


def example_api(request, _):
    paragraphs = blocks(PAGE, "http")[0].strip().split("\n\n")
    replies = dict(zip(paragraphs[::2], paragraphs[1::2], strict=True))
    query = "&".join(f"{n}={'2026-03-01' if n == 'due' else v}" for n, v in request.query.items())
    line = f"{request.method} {request.path}{'?' if query else ''}{query} {request.body.decode()}"
    if request.headers["X-Api-Key"] != "the-key":
        return Response(401)
    reply = replies.get(line.strip())
    return Response(body=reply.encode()) if reply else Response(404)


@pytest.fixture
def example(start_site, monkeypatch):
    def example(step):
        monkeypatch.setenv("IMAGING_KEY", "the-key")
        site = start_site(backlog(records=1))
        site.intercept("Imaging", example_api)
        settings = tomllib.loads(blocks(PAGE, "toml")[step])["imaging"]
        site.settings["imaging"] = settings | {"url": site.settings["imaging"]["url"]}
        return site

    return example


@pytest.mark.parametrize(("step", "exit_code"), [(0, 5), (1, 0)])
def test_check_prints_what_the_page_shows(example, step, exit_code):
    outcome = example(step).run("check")
    shown = blocks(PAGE, "text")[step].splitlines()
    assert [line for line in outcome.lines if line in shown] == shown, outcome.stdout
    assert outcome.exit_code == exit_code


def test_both_jobs_then_run(example):
    site = example(1)
    site.run("keywords").ok()
    site.run("retention").ok()
    assert (site.keys_called, site.archived) == (["7000001A"], [["05000001B"]])
    assert {"Processed", "Marked"} <= {row["event"] for row in site.history()}


def test_every_route_key_and_field_is_described():
    paths = [route.path for route in ROUTES.values()]
    fields = [name for names in FIELDS.values() for name in names]
    names = (*ROUTES, *paths, *LISTING_KEYS, *MARK_KEYS, *fields, *MARK_FIELDS)
    assert [name for name in names if f"`{name}`" not in PAGE] == []
