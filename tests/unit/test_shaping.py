"""Each inferred rule leads to the decisions that it made a difference to, and to no others."""

from dataclasses import replace

import pytest

from domain.keys import Keys
from domain.keywords.decision import DecisionSettings
from domain.keywords.sync import KeywordSync
from domain.shaping import further_rules
from tests import fakes
from tests.world import change, due

FLAG = "CLAIM SECURED FLAG"


@pytest.mark.parametrize(
    ("record", "inferred"),
    [
        (change(1), []),
        (replace(change(1), keys=Keys(person="40017")), ["INF-002"]),
        (replace(change(1), keys=Keys(claim="7000001A", person="40017")), []),
        (replace(change(1), updates=change(1).updates + change(2).updates), ["INF-003"]),
        (change(1, dtg=" claims"), ["INF-004"]),
        (change(1, dtg="LEGAL", documents=0), ["INF-004"]),
        (change(1, documents=0), []),
        (replace(change(1, FLAG, "r"), prior_value="O"), ["INF-005"]),
        (replace(change(1, FLAG, None), prior_value="R"), ["INF-006"]),
        (change(1, to="Lee "), ["INF-007"]),
        (replace(change(1, to=""), prior_value=None), ["INF-007"]),
        (change(1, to="Weißmann"), ["INF-008"]),
    ],
)
def test_the_rules_that_shaped_a_decision(record, inferred):
    sync = KeywordSync(1)
    sync.decide("run", record, DecisionSettings(True, {"CLAIMS": "Claims Query"}))
    assert further_rules(sync.new_events()[0]) == ["OP-004", *inferred]


def shaped_by(world, rule):
    rows = world.read("history", "--json").objects
    return [row["event"] for row in rows if rule in row["further_rules"]]


def test_a_pause_shapes_only_the_runs_that_have_one(world):
    for pause in (0, 5):
        world.settings["keywords"]["sleep_ms"] = pause
        world.run("keywords").ok()
    assert shaped_by(world, "BR-OBKS-011") == ["Started"]


def test_only_a_mark_that_was_owed_leads_from_the_rule_on_owed_marks(world):
    world.settings["retention"]["batch_size"] = 1
    world.imaging.claims = due("1B", "2B")
    world.faults.add("before mark", fakes.refuse("Imaging"), skip=1, times=1)
    for _ in range(2):
        world.run("retention", "--approve", 2)
    assert shaped_by(world, "DEP-003") == ["Failed", "Marked"]


def test_a_listing_that_cannot_be_read_leads_to_its_run(world):
    world.faults.add("before list", fakes.shut_out)
    for job in ("keywords", "retention"):
        world.run(job)
    assert shaped_by(world, "DEP-002") == ["Finished"]
