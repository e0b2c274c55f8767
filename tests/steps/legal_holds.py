"""Steps about legal holds."""

from pytest_bdd import given, then, when

from tests import fakes
from tests.steps.language import (
    expect,
    items,
    phrase,
)
from tests.world import renumbering

CLAIMS = '"(?P<claims>.+)", because "(?P<reason>.+)"'


def place(world, claims, reason="Placed at the last moment"):
    return world.run("legal-hold", "add", *claims, "--reason", reason)


@given(**phrase(f"a legal hold on {CLAIMS}", claims=items))
def _(world, claims, reason):
    place(world, claims, reason).ok()


@given(**phrase('a legal hold is placed on "(?P<claim>.+)" during the call for "(?P<key>.+)"'))
def _(world, claim, key):
    world.faults.add("before call", lambda: place(world, [claim]).ok(), key)


@given(**phrase('a legal hold is placed on "(?P<claim>.+)" while OnBase is unavailable'))
def _(world, claim):
    world.faults.add("before call", lambda: place(world, [claim]).failed("MAY ALREADY"), times=1)
    world.faults.add("before call", fakes.unavailable(), times=1)


@when(**phrase(f"an operator places a legal hold on {CLAIMS}", claims=items))
def _(world, claims, reason):
    place(world, claims, reason)


@when("an operator places a legal hold on this list:")
def _(world, datatable):
    file = world.folder / "list.csv"
    file.write_text("\n".join(map(",".join, datatable)))
    place(world, ["--file", file])


@when(**phrase(f"an operator lifts the legal hold on {CLAIMS}", claims=items))
def _(world, claims, reason):
    world.run("legal-hold", "remove", *claims, "--reason", reason)


@when(**phrase(f'an operator lifts the hold for "(?P<matter>.+)" from {CLAIMS}', claims=items))
def _(world, matter, claims, reason):
    world.run("legal-hold", "remove", *claims, "--matter", matter, "--reason", reason).ok()


@when(**phrase(f"an operator acknowledges the late hold on {CLAIMS}", claims=items))
def _(world, claims, reason):
    world.run("legal-hold", "acknowledge", *claims, "--reason", reason).ok()


@given(**phrase('claim "(?P<old>.+)" was renumbered to "(?P<new>.+)"'))
def _(world, old, new):
    world.queue(renumbering(len(world.imaging.marks) + 1, old, new))
    world.run("keywords").ok()


@given(**phrase('the legal hold file lists "(?P<claims>.+)"', claims=items))
def _(world, claims):
    (world.folder / "holds.csv").write_text("\n".join(["Claim Number", *claims]))
    world.settings["retention"]["legal_hold_file"] = "holds.csv"


@then(**phrase('the legal (holds are|hold is) on "(?P<claims>.+)"', claims=items))
def _(world, claims):
    expect([h["claim"] for h in world.read("legal-hold", "list", "--json").ok().objects], claims)


@then("there is no legal hold")
def _(world):
    if world.journal.exists():  # a command that is refused need not have made one
        expect(world.read("legal-hold", "list", "--json").ok().objects, [])
