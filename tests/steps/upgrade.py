"""Steps about journals of earlier releases."""

import shutil
from pathlib import Path

from pytest_bdd import given, then, when

from tests.doctor import sql
from tests.steps.language import (
    expect,
    expect_text,
    phrase,
)

GOLDEN = Path(__file__).parents[1] / "golden"


@given("a journal of format 1")
def _(world):
    shutil.copy(GOLDEN / "format-1.db", world.journal)


@when("the auditor verifies the journal against its old seal")
def _(world):
    world.outcome = world.read("verify", "--seal", (GOLDEN / "format-1.txt").read_text())


@then(**phrase(r"the journal has format (?P<number>\d)", number=int))
def _(world, number):
    expect(sql(world.journal, "SELECT version FROM journal_format"), [(number,)])


@then(**phrase('the whole history says "(?P<text>.+)"'))
def _(world, text):
    expect_text(world.read("history").ok().stdout, text)
