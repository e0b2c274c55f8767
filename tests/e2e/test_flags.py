"""The table `keywords.flags`: its settings, its what-if, and old history under a new table."""

import json
from dataclasses import replace

import pytest

from adapters.imaging.dialect import Dialect
from adapters.imaging.records import read_record
from adapters.settings.settings import Settings
from domain.keywords.flags import Flag
from tests import fakes
from tests.doctor import sql
from tests.program import write_settings
from tests.world import change

SECURED = "CLAIM SECURED FLAG"


def flags_of(world, flags):
    world.settings["keywords"]["flags"] = flags
    return Settings(write_settings(world.folder / "flags.toml", world.settings)).flags()


def test_an_entry_adds_or_replaces_one_flag_however_it_is_typed(world):
    flags = flags_of(world, {"Claim Secured Flag ": {"yes": ["r", " L"]}, "VIP": {"no": [0, ""]}})

    assert flags[SECURED] == Flag(yes=("R", "L"), secures=True)
    assert flags["VIP"] == Flag(no=("0", ""))
    assert flags["POLICY SECURED FLAG"] == Flag(no=("",), secures=True)


def test_a_variable_gives_the_table_as_json(world, monkeypatch):
    monkeypatch.setenv("ONBASE_SYNC_KEYWORDS__FLAGS", json.dumps({"VIP": {"yes": ["1"]}}))
    world.queue(change(1, "VIP", to="1"))
    world.run("keywords").ok()

    assert [call.value for call in world.instructions] == ["Y"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"VIP": {}}, "keywords.flags.VIP must list either"),
        ({"VIP": {"yes": []}}, "keywords.flags.VIP must list either"),
        ({"VIP": {"yes": ["1"], "no": ["0"]}}, "keywords.flags.VIP must list either"),
        ({"VIP": {"yes": [True]}}, "keywords.flags.VIP.yes must be a list of codes"),
        ({"VIP": {"yes": ["R\u200b"]}}, "U+200B"),
        ({"VIP": {"yes": ["1"], "secure": True}}, "Did you mean secures?"),
        ({"VIP": ["1"]}, "keywords.flags.VIP should be"),
        ({"VIP": {"yes": ["1"]}, "vip": {"yes": ["2"]}}, "two different entries for VIP"),
        ({"Claim Number": {"yes": ["1"]}}, "must not make a flag of CLAIM NUMBER"),
    ],
)
def test_a_bad_entry_is_named_and_nothing_is_sent(world, flags, message):
    world.settings["keywords"]["flags"] = flags
    world.queue(change(1))

    world.run("keywords").failed(message)
    assert world.instructions == []


def test_old_history_replays_under_a_new_table_and_a_what_if_previews_it(world):
    world.queue(change(1, SECURED, to="L"), change(2, SECURED, to="R"), change(3))
    world.run("keywords").ok()

    preview = world.read("replay", "--json", "--set", f"keywords.flags.{SECURED}.yes=R,T,L")
    assert [row["record"] for row in preview.objects[:-1]] == [1]

    world.settings["keywords"]["flags"] = {SECURED: {"yes": ["R", "T", "L"]}}
    world.run("resend", "--record", 1, "--reason", "L secures too").ok()
    assert [call.value for call in world.instructions] == ["N", "Y", "OKAFOR", "Y"]
    assert world.read("replay").ok().lines[-1] == "No differences."


@pytest.mark.parametrize("assignment", ["keywords.flags=R", f"keywords.flags.{SECURED}=R"])
def test_a_what_if_without_a_side_gets_an_example(world, assignment):
    world.read("replay", "--set", assignment).failed(".yes=R,T,L", exit_code=1)


def test_a_decision_is_held_to_its_runs_table(world):
    world.settings["keywords"]["flags"] = {"VIP": {"yes": ["GOLD"]}}
    world.queue(change(1, "VIP", to="Gold"))
    world.run("keywords").ok()
    edit = "UPDATE stored_events SET state = CAST(replace(state, 'GOLD', 'IRON') AS BLOB)"
    sql(world.journal, f"{edit} WHERE topic = 'Run.Started'")

    assert "keywords.flags" in world.read("replay").failed("differs", exit_code=4).stdout


def test_a_missing_prior_value_is_a_defect_where_the_sites_table_would_skip_the_change(world):
    flags = flags_of(world, {"VIP": {"yes": ["1"]}})
    item = {"OnBaseKeyword": "VIP", "NewValue": "0", "KeywordUpdates": []}
    as_a_flag = read_record(1, [item], Dialect(flags=lambda: flags), count_documents=False)

    assert "PriorValue is missing" in as_a_flag.defect.problem
    assert read_record(1, [item], Dialect(), count_documents=False) == replace(
        as_a_flag, defect=None
    )


def test_a_what_if_leaves_the_other_flags_as_each_decision_stored_them(world):
    world.settings["keywords"]["flags"] = {"VIP": {"yes": ["1"]}}
    world.queue(change(1, "VIP", to="1"), change(2, SECURED, to="L"))
    world.run("keywords").ok()

    preview = world.read("replay", "--json", "--set", f"keywords.flags.{SECURED}.yes=R,T,L")
    assert [row["record"] for row in preview.objects[:-1]] == [2]


def test_a_view_shows_an_old_record_under_the_table_of_its_time(world):
    world.settings["keywords"]["flags"] = {"VIP": {"yes": ["1"]}}
    world.queue(change(1, "VIP", to="1"))
    world.run("keywords").ok()
    world.settings["keywords"]["flags"] = {"VIP": {"no": ["1"]}}
    world.run("keywords").ok()

    assert 'VIP: "Y" (record 1), accepted' in world.run("history", "--key", "7000001A").ok().stdout


@pytest.mark.parametrize(("secures", "level"), [(True, "critical"), (False, "warning")])
def test_the_table_says_which_unsent_change_leaves_documents_open(world, secures, level):
    world.settings["keywords"]["flags"] = {"SEALED": {"yes": ["1"], "secures": secures}}
    world.queue(change(1, "SEALED", to="1"))
    world.faults.add("before call", fakes.refuse("OnBase"))
    world.run("keywords")
    world.clock.skipped_s += 20 * 60

    assert world.status()["level"] == level
