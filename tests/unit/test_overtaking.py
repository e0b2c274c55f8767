"""Which records of one run wait for which (OPS-003, OPS-016)."""

import random
from dataclasses import replace

import pytest

from domain.keys import Keys
from domain.keywords.decision import DecisionSettings
from domain.keywords.overtaking import Blockers, Conflicts, Footprint, ids_to_hurry
from domain.keywords.records import Defect, KeywordUpdate, Record
from domain.keywords.relation import KeyChanges, Relation, relate
from tests import fakes
from tests.orders import CLAIM, POLICY, SECURED, calls, move, record, renumbering, without_a_key

SETTINGS = DecisionSettings(True, {"CLAIMS": "Claims Query", "POLICY": "Policy Query"})


def any_records(seed):
    chance = random.Random(seed)

    def number():
        return chance.choice("123")

    def any_update():
        kinds = chance.choice([["claim"], ["claim", "policy"], ["policy"]] * 3 + [["agency"]])
        return KeywordUpdate(Keys(**{kind: number() for kind in kinds}), chance.randrange(5))

    keywords = ["ADJUSTER"] * chance.choice([2, 20]) + ["URGENT", CLAIM, POLICY]
    return [
        Record(
            record_id,
            chance.choice(["CLAIMS", "CLAIMS", "POLICY", "UNMAPPED"]),
            chance.choice(keywords),
            number(),
            number(),
            Keys(),
            tuple(any_update() for _ in range(chance.randint(1, 2))),
        )
        for record_id in range(chance.randint(2, 9))
    ]


def test_the_look_up_agrees_with_comparing_every_pair():
    for seed in range(1500):
        footprints = [Footprint.of(each, SETTINGS) for each in any_records(seed)]
        key_changes = KeyChanges(effect for each in footprints for effect in each.effects)
        *earlier, last = footprints
        blockers, conflicts = Blockers(), Conflicts(key_changes)
        blockers.reconsider(key_changes)
        for footprint in earlier:
            blockers.add(footprint, footprint.record_id)
        for footprint in reversed(footprints[1:]):
            conflicts.add(footprint, footprint.record_id)

        def relations(older, newer, key_changes=key_changes):
            return {relate(a, b, key_changes) for a in older.effects for b in newer.effects}

        waits = {Relation.KEY_CHANGE, Relation.MAY_OVERLAP}
        ahead = next((each.record_id for each in earlier if relations(each, last) & waits), None)
        assert blockers.ahead_of(last) == ahead, seed
        is_free = all(
            relations(earlier[0], each) == {Relation.INDEPENDENT} for each in footprints[1:]
        )
        assert any(conflicts.of(earlier[0])) is not is_free, seed


def documents_after(records):
    documents = [{CLAIM: claim, POLICY: policy} for claim, policy in ("11", "21", "32")]
    for each in records:
        for key in (update.keys.query for update in each.updates):
            for document in (d for d in documents if d.get(key.type) == key.value):
                document[each.keyword] = each.new_value
    return documents


def test_with_urgent_records_first_the_documents_end_exactly_as_without():
    for seed in range(1500):
        records = []
        for each in any_records(seed):
            # Imaging tells the truth about the documents' keys, as the manual assumes.
            key, documents = each.updates[0].keys.query, documents_after(records)
            found = [d for d in documents if d.get(key.type) == key.value]
            policies, priors = ({d.get(name) for d in found} for name in (POLICY, each.keyword))
            if len(policies) == len(priors) == 1:
                keys = replace(each.updates[0].keys, policy=policies.pop())
                records.append(
                    replace(each, prior_value=priors.pop(), updates=(KeywordUpdate(keys, 1),))
                )
        key_changes = KeyChanges(
            e for each in records for e in Footprint.of(each, SETTINGS).effects
        )
        urgent = records and [random.Random(seed).choice(records).keyword]

        hurried = ids_to_hurry(records, urgent, SETTINGS, key_changes)

        assert {each.id for each in records if each.keyword in urgent} <= hurried
        first = sorted(records, key=lambda each: each.id not in hurried)
        assert documents_after(first) == documents_after(records), seed


def securing(record_id, keys, to="R"):
    return record(record_id, keys, to, SECURED, prior="O" if to == "R" else "R")


@pytest.mark.parametrize(
    "broken",
    [
        without_a_key(securing(1, "C1/P1")),
        replace(securing(1, "C1/P1"), updates=(KeywordUpdate(Keys(claim="C*"), 1),)),
        replace(securing(1, "C1/P1"), updates=(), defect=Defect("KeywordUpdates is missing", "{}")),
    ],
)
def test_an_unusable_key_holds_only_what_shares_another_key_of_its_record(world, broken):
    world.queue(broken, securing(2, "C2/P2"), securing(3, "P3"), record(4, "C1", "Okafor"))
    world.queue(securing(5, "C1", to="O"), renumbering(6, "P1", "P9"))

    world.run("keywords", "--keep-going")
    assert world.imaging.marks == [2, 3, 4]


def test_a_secured_flag_with_no_key_at_all_holds_nothing(world):
    world.queue(replace(without_a_key(securing(1, "C1")), keys=Keys()))
    world.queue(securing(2, "C1", to="O"), securing(3, "P1"))

    world.run("keywords", "--keep-going")
    assert world.imaging.marks == [2, 3]


def test_a_refused_change_for_one_policy_holds_only_that_policys_claims(world):
    world.queue(record(1, "P1", "Old"), record(2, "C1/P1", "New"), record(3, "C2/P2", "New"))
    world.faults.add("before call", fakes.refuse("OnBase"), "P1")

    world.run("keywords", "--keep-going")
    assert world.imaging.marks == [3]


def test_a_claim_that_is_about_to_move_may_still_be_on_the_failed_policy(world):
    world.queue(record(1, "P1", "Old"), record(2, "C1/P2", "New"), move(3, "C1", "P1", "P2"))
    world.faults.add("before call", fakes.refuse("OnBase"), "P1")

    world.run("keywords", "--keep-going")
    assert calls(world) == []


def test_a_key_change_that_finished_in_an_earlier_run_still_counts(world):
    world.queue(record(1, "C1/P1", "Old"), renumbering(2, "P1", "P2"))
    world.faults.add("before call", fakes.refuse("OnBase"), "C1")
    world.run("keywords", "--keep-going")
    world.queue(record(3, "P2", "New"))

    world.run("keywords", "--keep-going")
    assert calls(world) == ["P1=P2"]


def test_a_value_that_cannot_be_sent_does_not_hold_the_good_one_after_it(world):
    world.queue(record(1, "C1", "Bad\x07"), record(2, "C1", "Good"))

    world.run("keywords", "--keep-going").failed("XML cannot carry")
    assert calls(world) == ["C1=GOOD"]
