"""Steps about what Imaging really says, so they run the real adapter against the sandbox."""

import json
from dataclasses import replace

from pytest_bdd import given, then

from adapters.sandbox.backlog import Backlog
from adapters.sandbox.server import json_response
from tests.imaging_shapes import CLAIMS, paging
from tests.site import backlog, is_mark, listed
from tests.steps.language import (
    expect,
    phrase,
    rows,
)


@given("Imaging lists a change whose update has only these fields:")
def _(world, start_site, datatable):
    [fields] = rows(datatable)
    record = listed(1, KeywordUpdates=[fields | {"DocumentCount": 2}])
    world.settings["imaging"] = start_site(Backlog([record])).settings["imaging"]


@given("Imaging is known to leave empty fields out")
def _(world):
    world.settings["imaging"]["omits_nulls"] = True


@given(
    **phrase(
        "Imaging lists one (change|claim), and answers its mark with (?P<answer>.+)",
        answer=json.loads,
    )
)
def _(world, start_site, answer):
    site = start_site(backlog(records=1, claims=1))
    site.answer("Imaging", json_response(answer), is_mark)
    world.settings["imaging"] = site.settings["imaging"]


@given(
    **phrase(
        r"Imaging lists (?P<count>\d+) claims?, (?P<size>\d+) to a page"
        "(?P<without_links>, and does not say where the next page is)?",
        count=int,
        size=int,
    )
)
def _(world, start_site, count, size, without_links):
    site = start_site(backlog(claims=count))
    site.intercept("Imaging", paging(CLAIMS, size))
    if without_links:
        total = {"X-Total-Count": str(count)}
        site.intercept("Imaging", lambda request, app: replace(app(request), headers=total))
    world.settings["imaging"] = site.settings["imaging"]


@then(**phrase(r"OnBase archives (?P<count>\d+) claims? in all", count=int))
def _(world, count):
    expect(len({number for batch in world.onbase.archives for number in batch}), count)
