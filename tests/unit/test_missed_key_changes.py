"""A call that found no documents stays open if a key change failed to bring them (OPS-025)."""

import pytest

from tests import fakes
from tests.fake_documents import read_back_settings
from tests.orders import CLAIM, SECURED, problems, record, renumbering

RENUMBERING = renumbering(1, "C1", "C2")
SECURING = record(2, "C2", "R", SECURED, prior="O", documents=0)


@pytest.fixture(autouse=True)
def _reads_back(world):
    world.settings["readback"] = read_back_settings(world.folder)
    # The fake makes up documents for a key that it has never seen, so show it C2.
    world.documents.add(claim="C2")
    world.documents.all.clear()


def refused(world):
    world.queue(RENUMBERING)
    world.faults.add("before call", fakes.refuse("OnBase"), times=1)
    world.run("keywords")


def dismissed(world):
    refused(world)
    world.run("dismiss", 1, "--reason", "OnBase will not take it").ok()


def withdrawn(world):
    refused(world)
    del world.imaging.records[1]
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "Withdrawn").ok()


def corrected_after_it_went_elsewhere(world):
    world.queue(renumbering(1, "C1", "C9"))
    world.faults.add("before mark", fakes.refuse("Imaging"), times=1)
    world.run("keywords")
    world.queue(renumbering(1, "C1", "C2", documents=0))
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "To be done by hand").ok()


def corrected_with_counting_off(world):
    world.settings["keywords"]["count_documents"] = False
    corrected_after_it_went_elsewhere(world)


def lost_and_waived(world):
    world.documents.lose("C1")
    world.queue(RENUMBERING)
    world.run("keywords").ok()
    world.run("confirm")
    world.run("waive", 1, "--reason", "To be done by hand").ok()


@pytest.mark.parametrize(
    "miss",
    [
        dismissed,
        withdrawn,
        corrected_after_it_went_elsewhere,
        corrected_with_counting_off,
        lost_and_waived,
    ],
)
def test_the_call_is_repaired_once_the_documents_have_their_key(world, miss):
    world.documents.add(2, {SECURED: "N"}, claim="C1")
    miss(world)
    world.queue(SECURING)
    world.run("keywords").ok()
    world.run("confirm", "--repair")
    assert problems(world) == {2: "call-unread"}

    for document in world.documents.all:
        document[CLAIM] = ["C2"]
    world.run("confirm", "--repair").ok()
    world.run("confirm").ok()
    assert world.documents.shown("C2", SECURED) == ["Y", "Y"]
    assert world.status()["healthy"]
    world.read("replay").ok()


def test_a_renumbered_claim_that_never_had_documents_is_no_problem(world):
    world.queue(renumbering(1, "C1", "C2", documents=0), SECURING)
    world.run("keywords").ok()
    assert "1 cannot be checked" in world.run("confirm").ok().stdout
    assert world.status()["healthy"]


def test_the_advice_is_to_change_the_key_by_hand_before_giving_it_up(world):
    refused(world)
    assert "their right key by hand first" in " ".join(world.status_text().split())
