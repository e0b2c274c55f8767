"""A standing says no more than is true: of one key, of one record, and on the overview."""

import json
from dataclasses import replace

import pytest

from domain.keys import Keys
from tests import fakes
from tests.e2e.test_key_standing import CLAIM, standing
from tests.fake_documents import read_back_settings
from tests.pages import pages
from tests.world import change, due

UNSENT = "Nothing was sent for this key by 1 record that names it"


def stood(world, record, until="2999-01-01"):
    return world.read("history", "--record", record, "--until", until).ok().lines[-1].strip()


def test_a_record_whose_call_was_lost_says_so_until_it_is_sent_again(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.documents.lose(CLAIM)
    world.run("keywords").ok()
    before = world.read("history", "--json").objects[-1]["time"]
    world.run("confirm")
    assert (
        stood(world, 1) == "record 1: sent, and marked processed, but after read-back, 1 call lost"
    )
    assert (
        "Sent, and marked processed, but after read-back, 1 call lost"
        in pages(world, "record/1")[0]
    )
    assert stood(world, 1, before) == "record 1: sent, and marked processed"
    world.run("resend", "--record", 1, "--reason", "Lost").ok()
    assert stood(world, 1) == "record 1: sent, and marked processed"


@pytest.mark.parametrize(
    ("point", "trouble", "expected"),
    [
        ("before call", fakes.refuse("OnBase"), "OnBase accepted no call for this key."),
        ("after call", fakes.lose_reply, "Nobody knows if OnBase received"),
    ],
)
def test_a_mark_after_a_dismissal_does_not_deny_the_call(world, point, trouble, expected):
    world.queue(change(1))
    world.faults.add(point, trouble)
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "By hand").ok()
    world.run("keywords").ok()
    assert expected in world.read("history", "--key", CLAIM).lines[-1]


def test_a_held_record_is_a_warning_until_a_run_takes_it(world):
    world.queue(change(1, dtg="LEGAL"), change(2, to="Patel", claim=CLAIM))
    world.run("keywords", "--keep-going")
    world.run("dismiss", 1, "--reason", "Gone").ok()
    assert stood(world, 2) == "record 2: held behind record 1"
    assert [(p["id"], p["level"]) for p in world.status()["stuck"]] == [(2, "warning")]


def test_a_failures_own_words_are_with_the_record_and_not_with_the_key(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    assert "LEGAL" in stood(world, 1)
    assert standing(world)[0].endswith("The record cannot be sent as it stands.")
    assert "LEGAL" not in world.read("history", "--key", CLAIM).stdout


def test_a_skipped_record_does_not_read_like_a_sent_one(world):
    world.queue(change(1, documents=0))
    world.run("keywords").ok()
    assert stood(world, 1).startswith("record 1: skipped (there are no documents to update)")


def test_a_policy_that_a_claims_change_only_names_has_none_of_its_values(world):
    world.queue(replace(change(1), keys=Keys(claim=CLAIM, policy="800123")))
    world.run("keywords").ok()
    unchanged, unsent = standing(world, "800123")
    assert (unchanged, unsent.startswith(UNSENT)) == ("Keywords: no change.", True)
    assert "okafor" not in world.read("history", "--json", "--key", "800123").stdout.lower()


def test_a_claim_whose_record_updates_only_another_was_sent_nothing(world):
    world.queue(replace(change(1), updates=change(2).updates))
    world.run("keywords").ok()
    assert standing(world)[1].startswith(UNSENT)
    [page] = pages(world, f"search?key={CLAIM}")
    assert UNSENT in page
    assert "OnBase accepted no call for this key." in world.read("history", "--key", CLAIM).stdout

    file = world.folder / "key.jsonl"
    done = world.read("export", "--key", CLAIM, "--format", "jsonl", "--output", file).ok()
    assert "1 sent" not in done.stdout
    assert '"sent"' not in json.dumps(json.loads(file.read_text().splitlines()[-1]))


def test_a_persons_change_is_their_own(world):
    world.queue(replace(change(1), keys=Keys(person="40017")))
    world.run("keywords").ok()
    [line] = standing(world, "40017")
    assert line.startswith('ADJUSTER: "OKAFOR" (record 1), for 1 claim number: accepted')


@pytest.mark.parametrize(
    ("is_answered", "expected"),
    [(True, "had already been sent"), (False, "may already have been sent")],
)
def test_a_hold_after_the_archive_came_too_late(world, is_answered, expected):
    world.imaging.claims = due("05000001B")
    if not is_answered:
        world.faults.add("after call", fakes.lose_reply)
    world.run("retention", "--approve", 9)
    world.run("legal-hold", "add", "05000001B", "--reason", "Ortiz")
    assert expected in standing(world, "05000001B")[0]
