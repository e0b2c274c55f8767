"""Steps about the level that a monitor is told."""

from pytest_bdd import then

from tests.steps.language import (
    mismatch,
    phrase,
)


@then(**phrase("the status is (a )?(?P<level>ok|warning|critical)"))
def _(world, level):
    if (got := world.status()["level"]) != level:
        mismatch(level, f"{got}\n{world.status_text()}")
