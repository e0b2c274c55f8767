"""Steps about the level that a monitor is told."""

from pytest_bdd import then

from tests.steps.language import phrase


@then(**phrase("the status is (a )?(?P<level>ok|warning|critical)"))
def _(world, level):
    assert world.status()["level"] == level, world.status_text()
