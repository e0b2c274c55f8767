"""Steps about what Imaging really says, so they run the real adapter against the sandbox."""

import json

from pytest_bdd import given

from adapters.sandbox.backlog import Backlog
from adapters.sandbox.server import json_response
from tests.site import backlog, is_mark, listed
from tests.steps.language import phrase, rows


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
