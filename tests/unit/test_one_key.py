"""What is asked about one key holds no free text, and no other key beyond its own values."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import openpyxl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from application.audit.history import COLUMNS
from application.errors import RejectedError
from domain.keys import Keys
from domain.keywords.records import Defect, KeywordUpdate, Record
from tests import fakes
from tests.fake_documents import read_back_settings
from tests.pages import pages
from tests.world import World, change, due

CLAIMS = ["7000001A", "CL-22 009/X", "05000003B", "K" + "4" * 50]
PERSON, POLICY, GROUP = "P40017Z", "POL.778.1", "ZQGRP"
KEYS = [*CLAIMS, PERSON, POLICY, GROUP]
SECRET = "zzsecretzz"
EVERY_KEY = ", ".join([*KEYS, SECRET]).lower()

claims = st.sampled_from(CLAIMS)
keys = st.builds(
    Keys,
    claim=st.none() | claims,
    person=st.none() | st.just(PERSON),
    policy=st.none() | st.just(POLICY),
    group=st.none() | st.just(GROUP),
)
values = st.sampled_from([None, "Lee", "Okafor", *CLAIMS])
records = st.builds(
    Record,
    id=st.integers(1, 4),
    doc_type_group=st.sampled_from(["CLAIMS", "CLAIMS", "UNMAPPED"]),
    keyword=st.sampled_from(["ADJUSTER", "CLAIM NUMBER"]),
    prior_value=values,
    new_value=values,
    keys=keys,
    updates=st.lists(st.builds(KeywordUpdate, keys, st.integers(0, 2)), max_size=3).map(tuple),
    defect=st.sampled_from([None, None, None, Defect("it is malformed", EVERY_KEY)]),
)
nights = st.fixed_dictionaries(
    {
        "records": st.lists(records, min_size=1, max_size=3),
        "trouble": st.sampled_from([None, "before call", "before mark", "after call"]),
        "held": st.lists(claims, max_size=2),
        "has_person": st.booleans(),
    }
)


def live(world, night):
    """Every error, reason and document quotes every key."""
    reason = ("--reason", f"See {EVERY_KEY}")
    world.queue(*night["records"])
    world.imaging.unknown_persons = set() if night["has_person"] else {PERSON}
    if point := night["trouble"]:
        refuse = fakes.raising(lambda: RejectedError(f"locked:{EVERY_KEY}"))
        world.faults.add(point, fakes.crash if point == "after call" else refuse)
    for claim in night["held"]:
        world.run("legal-hold", "add", claim, *reason)
    world.run("keywords", "--keep-going")
    world.run("retention", "--approve", 9, "--keep-going")
    world.faults.planned.clear()
    for claim in CLAIMS:
        for document in world.documents.of(claim)[:1]:
            document |= {"ADJUSTER": [EVERY_KEY], "CLAIM NUMBER": CLAIMS[:2]}
    world.run("confirm")
    world.run("dismiss", night["records"][0].id, *reason)


def answers(world, key):
    yield world.read("history", "--key", key).ok().stdout
    yield world.read("history", "--key", key, "--json").ok().stdout
    for kind in ("csv", "jsonl", "xlsx"):
        file = world.folder / f"evidence.{kind}"
        yield world.read("export", "--key", key, "--output", file).ok().stdout
        if kind == "xlsx":
            yield str([list(sheet.values) for sheet in openpyxl.load_workbook(file)])
        else:
            yield file.read_text("utf-8-sig")
    yield from pages(world, f"search?{urlencode({'key': key})}")


def assert_alone(world, key):
    """A key's own values may be other claims' numbers, which then belong to its story."""
    everything = world.read("history", "--json").objects
    own_values = {
        value
        for row in world.read("history", "--json", "--key", key).objects
        for value in (row["prior_value"], row["new_value"])
    }
    with world.store.read() as journal:
        allowed = {key, *own_values, *journal.connected_numbers([key]).others(key)}
    for answer in answers(world, key):
        others = {*KEYS, SECRET} - allowed
        assert [other for other in others if other.lower() in answer.lower()] == []

    shown = {row["position"] for row in world.read("history", "--json", "--key", key).objects}
    assert shown >= {row["position"] for row in everything if row["key"] == key}


RENAME = replace(change(1, "CLAIM NUMBER", CLAIMS[1]), prior_value=CLAIMS[0])
QUIET = {"trouble": None, "held": [], "has_person": True}


@settings(max_examples=8)
@given(
    st.lists(nights, min_size=1, max_size=2),
    st.lists(st.sampled_from(KEYS), min_size=2, max_size=2),
)
@example([QUIET | {"records": [RENAME]}], CLAIMS[:2])
@example([QUIET | {"records": [change(1)], "trouble": "before call"}], CLAIMS[:2])
def test_nothing_asked_about_one_key_contains_another(history, asked):
    with TemporaryDirectory() as folder:
        world = World(Path(folder))
        world.settings["readback"] = read_back_settings(world.folder)
        world.imaging.claims = due(*CLAIMS)
        for night in history:
            live(world, night)
        world.run("retention", "--approve", 9)
        for key in dict.fromkeys(asked):
            assert_alone(world, key)


def test_a_sample_by_key_holds_that_key_alone(world):
    world.imaging.claims = due(*CLAIMS)
    world.run("retention", "--approve", 9).ok()
    file = world.folder / "sample.jsonl"
    world.read("export", "--key", CLAIMS[0], "--sample", 1, "--output", file).ok()
    assert [claim for claim in CLAIMS if claim in file.read_text()] == CLAIMS[:1]


def test_a_policys_story_does_not_have_the_names_that_read_back_saw(world):
    world.settings["readback"] = read_back_settings(world.folder)
    world.documents.add(2, {"CLAIMANT NAME": "Rosalind Ames"}, policy=POLICY)
    world.queue(change(1, "CLAIMANT NAME", "Not Known", policy=POLICY))
    world.documents.lose(POLICY)
    world.run("keywords").ok()
    world.run("confirm")
    assert "rosalind" in world.read("history", "--record", 1).stdout.lower()
    assert [answer for answer in answers(world, POLICY) if "rosalind" in answer.lower()] == []


def test_a_keys_json_has_the_columns_alone(world):
    world.queue(change(1))
    world.run("keywords").ok()
    by_key = world.read("history", "--json", "--key", "7000001A").objects
    assert {tuple(row) for row in by_key} == {COLUMNS}
