"""Steps about the request that reaches OnBase, read off the wire by the sandbox."""

from pytest_bdd import given, then, when

from adapters.sandbox.backlog import Backlog
from tests.site import listed
from tests.steps.language import (
    expect,
    phrase,
    rows,
)


@given(**phrase('the user name for OnBase is "(?P<name>.+)"'))
def _(world, name):
    world.settings["keywords"]["username"] = name


@when(
    **phrase(
        'the job sends OnBase a change of "(?P<keyword>.+)" to "(?P<new>.*)" '
        'for claim "(?P<claim>.+)"'
    ),
    target_fixture="received",
)
def _(world, start_site, keyword, new, claim):
    site = start_site(Backlog([listed(1, OnBaseKeyword=keyword, NewValue=new, ClaimNumber=claim)]))
    site.settings["keywords"] = world.settings["keywords"] | {
        "url": site.settings["keywords"]["url"]
    }
    site.run("keywords").ok()
    [call] = site.onbase.updates
    return {name.removesuffix("_Collection"): values for name, values in call.fields.items()}


@then("the request holds just this:")
def _(received, datatable):
    expect(received, {row["field"]: [row["value"]] for row in rows(datatable)})
