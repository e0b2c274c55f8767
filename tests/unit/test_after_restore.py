"""A restored journal may lack newer calls, so an older call must not undo them (OPS-013)."""

import pytest

from tests import fakes, journals
from tests.fake_documents import read_back_settings
from tests.orders import SECURED, calls, problems, record

UNSECURING = record(1, "C1", "O", SECURED, prior="R")
SECURING = record(2, "C1", "R", SECURED, prior="O")
OLD, NEW = record(1, "C1", "Old"), record(2, "C1", "Lee", prior="Old")


@pytest.fixture(autouse=True)
def _claim(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.documents.add(2, {SECURED: "Y", "ADJUSTER": "LEE"}, claim="C1")


def send(world, change, *, is_lost=False):
    world.documents.lose("C1", int(is_lost))
    world.queue(change)
    world.run("keywords").ok()


def forget_in_a_restore(world, newer):
    backup = world.folder / "backup.db"
    world.run("backup", backup).ok()
    send(world, newer)
    journals.restore(world.journal, backup)
    world.run("adopt", "--reason", "Restored").ok()


@pytest.mark.parametrize(
    ("older", "newer", "command"),
    [
        (UNSECURING, SECURING, ("resend", "--record", 1, "--reason", "Lost")),
        (OLD, NEW, ("resend", "--record", 1, "--reason", "Lost")),
        (OLD, NEW, ("confirm", "--repair")),
    ],
)
def test_a_resend_or_repair_that_was_open_in_the_backup_needs_a_person(
    world, older, newer, command
):
    send(world, older, is_lost=True)
    world.faults.add("before call", fakes.refuse("OnBase"), times=1)
    world.run(*command)
    forget_in_a_restore(world, newer)
    before = calls(world)

    world.run("keywords").failed("older than the journal's restore")
    assert "newer-value" in [problem["code"] for problem in world.status()["stuck"]]
    assert "onbase-sync resend" not in world.status_text()

    world.run("dismiss", 1, "--reason", "The documents are right").ok()
    world.run("keywords").ok()
    assert calls(world) == before
    world.read("replay").ok()


@pytest.mark.parametrize(("older", "newer"), [(UNSECURING, SECURING), (OLD, NEW)])
def test_status_names_the_restore_and_offers_no_resend(world, older, newer):
    send(world, older)
    forget_in_a_restore(world, newer)
    world.run("confirm", "--repair")

    assert problems(world) == {1: "call-beyond-repair"}
    advice = " ".join(world.status_text().split())
    assert "before the journal's restore" in advice
    assert "onbase-sync resend" not in advice
    assert len(calls(world)) == 2


def test_a_resend_that_was_advised_before_the_backup_is_advised_no_longer(world):
    send(world, UNSECURING, is_lost=True)
    world.run("confirm")
    assert "onbase-sync resend" in world.status_text()
    forget_in_a_restore(world, SECURING)
    assert "onbase-sync resend" not in world.status_text()


def test_a_resend_never_unsecures_across_a_restore(world):
    send(world, UNSECURING)
    forget_in_a_restore(world, SECURING)
    world.run("resend", "--record", 1, "--reason", "Lost").failed("restore")
    assert world.documents.shown("C1", SECURED) == ["Y", "Y"]


def test_any_other_resend_is_the_operators_own_word(world):
    send(world, OLD, is_lost=True)
    forget_in_a_restore(world, record(2, "C2", "New"))
    outcome = world.run("resend", "--record", 1, "--reason", "Checked in Imaging").ok()
    assert "before the journal's restore" in outcome.stdout
    assert world.documents.shown("C1", "ADJUSTER") == ["OLD", "OLD"]


def test_a_later_unsecuring_can_be_resent(world):
    send(world, OLD)
    forget_in_a_restore(world, NEW)
    send(world, record(3, "C1", "O", SECURED, prior="R"), is_lost=True)
    world.run("resend", "--record", 3, "--reason", "Lost").ok()
    assert world.documents.shown("C1", SECURED) == ["N", "N"]
