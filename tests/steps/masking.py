"""Steps about sensitive values."""

from pytest_bdd import when

from tests.steps.language import (
    phrase,
)


@when(**phrase('the site names "(?P<keyword>.+)" as sensitive'))
def _(world, keyword):
    world.settings["keywords"]["sensitive"] = [keyword]
