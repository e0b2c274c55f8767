"""A standing says no more than is true: of one key, of one record, and on the overview."""

import json
from dataclasses import replace

import pytest

from domain.keys import Keys
from tests import fakes
from tests.doctor import sql
from tests.e2e.test_key_standing import CLAIM, fate, standing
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
    assert stood(world, 1) == "record 1: processed, but read-back found 1 call lost"
    assert "processed, but read-back found 1 call lost" in pages(world, "record/1")[0]
    assert stood(world, 1, before) == "record 1: processed"
    world.run("resend", "--record", 1, "--reason", "Lost").ok()
    assert stood(world, 1) == "record 1: processed"


@pytest.mark.parametrize(
    ("point", "trouble", "expected"),
    [
        ("before call", fakes.refuse("OnBase"), "A call was tried for this key, and none was"),
        ("after call", fakes.lose_reply, "A call was made for this key, and nobody knows"),
    ],
)
def test_a_mark_after_a_dismissal_does_not_deny_the_call(world, point, trouble, expected):
    world.queue(change(1))
    world.faults.add(point, trouble)
    world.run("keywords")
    world.run("dismiss", 1, "--reason", "By hand").ok()
    world.run("keywords").ok()
    assert expected in world.read("history", "--key", CLAIM).lines[-1]


def test_a_dismissed_record_is_named_as_no_blocker(world):
    world.queue(change(1, dtg="LEGAL"), change(2, claim=CLAIM, dtg="LEGAL"))
    world.run("keywords", "--keep-going")
    then = world.read("history", "--json").objects[-1]["time"]
    world.run("dismiss", 1, "--reason", "Gone").ok()
    assert fate(world) == "not sent: held, and free to go."
    assert stood(world, 2) == "record 2: open: held, and free to go"
    assert stood(world, 2, then) == "record 2: open: held behind record 1"


def test_a_failure_to_decide_is_told_by_its_cause(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    assert "LEGAL" in fate(world)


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
    assert "No call was made for this key." in page
    assert "badge processed" not in page

    file = world.folder / "key.jsonl"
    done = world.read("export", "--key", CLAIM, "--format", "jsonl", "--output", file).ok()
    assert "1 sent" not in done.stdout
    assert '"sent"' not in json.dumps(json.loads(file.read_text().splitlines()[-1]))


def test_a_persons_change_is_their_own(world):
    world.queue(replace(change(1), keys=Keys(person="40017")))
    world.run("keywords").ok()
    [line] = standing(world, "40017")
    assert line.startswith('ADJUSTER: "OKAFOR" (record 1), for 1 other key: accepted')


@pytest.mark.parametrize("spelling", ["5000001B", "5000001-b", "00 5000 001 B"])
def test_another_held_claim_is_withheld_in_any_spelling(world, spelling):
    world.run("legal-hold", "add", "05000001B", "--reason", "Ortiz").ok()
    world.run("legal-hold", "add", "05000002B", "--reason", f"As ({spelling}), 5000002B").ok()
    assert '"As ([withheld]), 5000002B"' in world.read("history", "--key", "05000002B").stdout


@pytest.mark.parametrize(
    ("is_answered", "expected"), [(True, "hold came too late"), (False, "may have come too late")]
)
def test_a_hold_after_the_archive_came_too_late(world, is_answered, expected):
    world.imaging.claims = due("05000001B")
    if not is_answered:
        world.faults.add("after call", fakes.lose_reply)
    world.run("retention", "--approve", 9)
    world.run("legal-hold", "add", "05000001B", "--reason", "Ortiz")
    assert expected in standing(world, "05000001B")[-1]


def test_the_latest_runs_name_their_job_and_include_one_that_was_killed(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("retention").ok()
    world.run("keywords")
    world.faults.add("after clear", fakes.crash)
    world.run("keywords")
    [page] = pages(world, "/")
    killed, failed, succeeded = page.partition('id="runs"')[2].split("<tr>")[2:]
    assert all(part in killed for part in ("keywords", 'badge failed">interrupted'))
    assert 'badge failed">failed with exit code' in failed
    assert all(part in succeeded for part in ("retention", "badge processed"))
    assert "some that were tried are stuck" in page


@pytest.mark.parametrize("group", ["CLAIMS", "LEGAL"])
def test_the_overview_of_a_damaged_journal_keeps_what_can_be_told(world, group):
    world.run("keywords").ok()
    world.queue(change(1, dtg=group))
    world.run("keywords")
    world.run("retention").ok()
    sql(world.journal, "DELETE FROM stored_events WHERE rowid = 1")
    [page] = pages(world, "/")
    assert all(part in page for part in ("is damaged", "Check the seals", "<td>retention</td>"))
    assert "Healthy" not in page
