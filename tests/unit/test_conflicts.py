from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.keys import Keys
from domain.keywords.conflicts import Blockers, reach_of
from domain.keywords.records import Defect, KeywordUpdate
from tests.world import change

keys = st.builds(
    lambda field, value: Keys(**{field: value}),
    st.sampled_from(["claim", "policy", "agency"]),
    st.sampled_from(["1", "2", "3"]),
)
records = st.builds(
    lambda keyword, to, updates: replace(
        change(1, keyword, to, person="9"),
        updates=tuple(KeywordUpdate(keys, 0) for keys in updates),
    ),
    st.sampled_from(["ADJUSTER", "EXAMINER", "CLAIM NUMBER", "POLICY NUMBER"]),
    st.sampled_from(["1", "2", "3", ""]),
    st.lists(keys, max_size=3),
)


def changes_key(record, own, key):
    is_renumbering = own.type == record.keyword
    is_spared = is_renumbering and key.value not in (own.value, record.new_value)
    return record.keyword == key.type and not is_spared


def could_touch_the_same(one, other):
    """The definition, word for word, on each pair of updates."""
    return any(
        (one.keyword == other.keyword and not (a.type == b.type and a.value != b.value))
        or changes_key(one, a, b)
        or changes_key(other, b, a)
        for a in (update.keys.query for update in one.updates)
        for b in (update.keys.query for update in other.updates)
    )


@settings(max_examples=600)
@given(st.lists(records, min_size=1, max_size=3), records)
def test_the_look_up_agrees_with_the_definition(earlier, later):
    blockers = Blockers()
    for position, record in enumerate(earlier):
        blockers.add(reach_of(record), position)
    conflicts = [could_touch_the_same(record, later) for record in earlier]

    assert [reach_of(later).must_follow(reach_of(record)) for record in earlier] == conflicts
    assert blockers.ahead_of(reach_of(later)) == (conflicts.index(True) if any(conflicts) else None)


@pytest.mark.parametrize(
    "broken",
    [
        {"updates": (KeywordUpdate(Keys(claim="7*"), 1),)},
        {"updates": (KeywordUpdate(Keys(), 1),)},
        {"updates": (), "defect": Defect("KeywordUpdates is missing", "{}")},
    ],
)
def test_an_unusable_key_is_taken_for_the_records_own_or_else_for_any(broken):
    of_claim_1 = reach_of(replace(change(1, claim="1"), **broken))
    of_a_person = reach_of(replace(change(1, person="9"), **broken))

    assert reach_of(change(2, claim="1")).must_follow(of_claim_1)
    assert not reach_of(change(2, claim="2")).must_follow(of_claim_1)
    assert reach_of(change(2, claim="2")).must_follow(of_a_person)
    assert not reach_of(change(2, "EXAMINER", claim="2")).must_follow(of_a_person)
