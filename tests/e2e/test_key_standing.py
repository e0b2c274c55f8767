"""How a key stands, and the other filters, on both stores and on a journal not yet upgraded."""

import shutil
from pathlib import Path

import pytest

from adapters.console import paging
from tests import fakes
from tests.doctor import sql
from tests.fake_documents import read_back_settings
from tests.pages import pages
from tests.world import World, change, due

CLAIM = "7000001A"
GOLDEN = Path(__file__).parents[1] / "golden" / "format-1.db"


def standing(world, key=CLAIM, *options):
    lines = world.read("history", "--key", key, *options).ok().lines
    return [line.strip() for line in lines[1 : lines.index("")]]


def fate(world):
    return standing(world)[0].partition("), ")[2]


@pytest.mark.parametrize(
    ("point", "trouble", "expected"),
    [
        ("before call", fakes.refuse("OnBase"), "not sent: its call failed (refused)."),
        ("after call", fakes.lose_reply, "of unknown outcome: OnBase may have received the call."),
        ("after call", fakes.crash, "of unknown outcome: OnBase may have received the call."),
        ("before mark", fakes.refuse("Imaging"), "accepted by OnBase, and not read back."),
    ],
)
def test_the_fate_of_a_call(world, point, trouble, expected):
    world.queue(change(1))
    world.faults.add(point, trouble)
    world.run("keywords")
    assert fate(world) == expected


def test_a_doubt_outlasts_a_refusal_and_a_dismissal(world):
    world.queue(change(1))
    for point, trouble in (("after call", fakes.lose_reply), ("before call", fakes.refuse("It"))):
        world.faults.add(point, trouble)
        world.run("keywords")
    world.run("dismiss", 1, "--reason", "Set by hand").ok()
    world.run("keywords").ok()
    assert fate(world).startswith("of unknown outcome")


def test_a_change_that_was_never_sent_says_why(world):
    world.queue(change(1, dtg="LEGAL"), change(2, claim=CLAIM, dtg="LEGAL"), change(3))
    world.run("keywords")
    assert fate(world) == "not sent: it waits for its turn."
    world.run("keywords", "--keep-going")
    assert fate(world) == "not sent: it is held behind record 1."
    del world.imaging.records[2]
    world.run("keywords")
    assert fate(world) == "not sent: Imaging withdrew the record."
    world.run("dismiss", 2, "--reason", "Gone").ok()
    assert fate(world) == "not sent: night_operator dismissed the record."


def test_only_a_confirmed_call_is_called_applied(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.queue(change(1))
    world.documents.lose(CLAIM)
    world.run("keywords").ok()
    world.run("confirm")
    assert fate(world).startswith("accepted by OnBase, but lost")
    world.run("resend", "--record", 1, "--reason", "Lost").ok()
    assert fate(world) == "accepted by OnBase, and not read back."
    world.run("confirm").ok()
    assert fate(world).startswith("applied")


def test_a_record_id_that_goes_to_another_claim_leaves_this_one(world):
    world.queue(change(1, dtg="LEGAL"))
    world.run("keywords")
    world.queue(change(1, claim="7000009A"))
    world.run("keywords").ok()
    assert world.events("--key", CLAIM) == ["Listed", "Failed"]
    assert fate(world) == "not sent: Imaging put another change in its place."
    assert world.events("--key", "7000009A")[-2:] == ["Sent", "Processed"]


def test_each_doc_type_group_has_its_own_last_value(world):
    world.settings["keywords"]["custom_queries"] += "~LEGAL|Legal Query"
    world.queue(change(1), change(2, claim=CLAIM, dtg="LEGAL", to=""))
    world.run("keywords").ok()
    assert [line.partition(" (record")[0] for line in standing(world)[:2]] == [
        'ADJUSTER (CLAIMS): "OKAFOR"',
        "ADJUSTER (LEGAL): no value",
    ]


def test_a_hold_in_another_spelling_is_found(tmp_path, journal):
    world = World(tmp_path, journal)
    world.imaging.claims = due("05000004B", "05000005B")
    world.run("legal-hold", "add", "5000004-b", "--reason", "Ortiz").ok()
    world.run("retention", "--approve", 9).ok()
    kept, held = standing(world, "05000004B")[1:]
    assert kept.startswith("Retention: never archived: a legal hold kept it")
    assert held.startswith("Retention: under a legal hold since")
    assert world.events("--key", "05000004B") == ["Placed", "Excluded"]


def test_how_a_key_stood_at_an_earlier_time(world):
    world.queue(change(1))
    world.run("keywords").ok()
    then = world.read("history", "--json").objects[-1]["time"]
    world.queue(change(2, claim=CLAIM, to="Nguyen"))
    world.run("keywords").ok()
    assert standing(world, CLAIM, "--until", then)[0].startswith('ADJUSTER: "OKAFOR" (record 1)')


def test_by_keyword_and_by_outcome(tmp_path, journal):
    world = World(tmp_path, journal)
    world.queue(change(1), change(2, "STATUS"), change(3, "STATUS", documents=0), change(4))
    world.faults.add("before mark", fakes.refuse("Imaging"), 4)
    world.run("keywords")

    def found(*filters):
        rows = world.read("history", "--json", *filters).ok().objects
        return sorted((row["record"], row["event"], row["key"], row["keyword"]) for row in rows)

    assert {row[0] for row in found("--keyword", " status")} == {2, 3}
    assert len(found("--keyword", "STATUS")) == 9
    assert found("--outcome", "Failed") == [(4, "Failed", "7000004A", "ADJUSTER")]
    assert found("--outcome", "sent", "--keyword", "STATUS") == [(2, "Sent", "7000002A", "STATUS")]
    assert found("--outcome", "processed", "--key", CLAIM) == [(1, "Processed", CLAIM, "ADJUSTER")]
    assert world.events("--outcome", "any-failure") == ["Failed", "Finished"]
    world.read("history", "--outcome", "lucky").failed("is not one of: sent, skipped", 1)
    world.read("history", "--keyword", " ").failed("blank", 1)


def test_a_run_is_interrupted_once_another_has_had_its_lock(world):
    world.faults.add("after clear", fakes.crash, times=1)
    world.run("keywords")
    world.run("retention").ok()
    started, asked = world.read("history").lines[:2]
    assert "The run has not finished: still running, or interrupted." in started
    assert "No answer is recorded" in asked
    world.run("keywords").ok()
    assert "The run was interrupted: it never finished" in world.read("history").lines[0]


def test_format_1_answers_as_its_upgrade_does(tmp_path):
    """Its index has neither a new claim number nor the rules that events do not cite."""
    world = World(tmp_path, Path(shutil.copy(GOLDEN, tmp_path)))
    rename = "replace(replace(state, '\"ADJUSTER\"', '\"CLAIM NUMBER\"'), 'Okafor', '8000001C')"
    sql(world.journal, f"UPDATE stored_events SET state = CAST({rename} AS BLOB)")

    def answers():
        rules = pages(world, *(f"rules/{r}" for r in ("OP-004", "OP-005", "INF-002", "DEP-009")))
        events = [page.partition('<div id="events">')[2] for page in rules]
        return [world.read("history", "--key", "8000001c").ok().stdout, *events]

    before = answers()
    assert before[0].startswith("How claim number 8000001C stands")
    assert all("<td" in events for events in before[1:])
    with world.store.write() as journal:
        journal.upgrade("upgrade", [])
    assert answers() == before


def test_a_key_that_no_address_can_hold_is_shown_unlinked(world):
    world.queue(change(1, claim="70\ud800A"))
    world.run("keywords")
    [timeline] = pages(world, "record/1")
    assert r"<span>70\ud800A</span>" in timeline


def test_a_search_by_keyword_that_pauses_says_so_and_goes_on(world, monkeypatch):
    monkeypatch.setattr(paging, "_MOST_READ", 1)
    world.queue(*map(change, range(1, 120)), change(120, "STATUS"))
    world.run("keywords", "--limit", 1).ok()
    first, rest = pages(world, "search?keyword=STATUS", "search?keyword=STATUS&after=101")
    assert ("So far the search has reached" in first, "No events match" in first) == (True, False)
    assert 'href="?keyword=STATUS&after=101#events"' in first
    assert "record 120" in rest
