from pytest_bdd import given, when

from application.errors import RejectedError
from tests import fakes
from tests.steps.language import phrase


@when(**phrase('the site names "(?P<keyword>.+)" as sensitive'))
def _(world, keyword):
    world.settings["keywords"]["sensitive"] = [keyword]


@given(**phrase('OnBase refuses every call, saying "(?P<text>.+)"'))
def _(world, text):
    world.faults.add("before call", fakes.raising(lambda: RejectedError(text)))
