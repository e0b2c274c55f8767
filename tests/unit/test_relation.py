"""How two calls relate."""

import pytest

from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.relation import Effect, KeyChanges, Relation, relate

CLAIM, POLICY = "CLAIM NUMBER", "POLICY NUMBER"
KINDS = {"C": KeyType.CLAIM, "P": KeyType.POLICY, "A": KeyType.AGENCY}


def call(key, value="X", keyword="ADJUSTER", *, on=None, query="Claims", prior=None):
    """Gives the effect for a record id. The key's first letter is its type; `on` is its policy."""
    kind = KINDS[key.strip()[0].upper()]
    instruction = Instruction(query, Key(kind, key), keyword, value, policy=on)
    return lambda record_id: Effect.of(record_id, instruction, prior)


def relation_of(*calls, older=1, newer=2):
    effects = {n: make(n) for n, make in enumerate(calls, start=1)}
    return relate(effects[older], effects[newer], KeyChanges(effects.values()))


@pytest.mark.parametrize(
    ("one", "other", "relation"),
    [
        (call("C1", "C2", CLAIM), call("C1"), Relation.KEY_CHANGE),
        (call("C1", "C2", CLAIM), call("c2"), Relation.KEY_CHANGE),
        (call("C1", "C2", CLAIM), call("C2", "C3", CLAIM), Relation.KEY_CHANGE),
        (call("C1", "P2", POLICY, prior="P1"), call("P1"), Relation.KEY_CHANGE),
        (call("P1", "C2", CLAIM), call("C7"), Relation.KEY_CHANGE),
        (call("C1", "C2", CLAIM), call("C3"), Relation.INDEPENDENT),
        (call("C1", "C2", CLAIM), call("P1"), Relation.INDEPENDENT),
        (call("C1", "C1", CLAIM), call("C1"), Relation.INDEPENDENT),
        (call("C1", "C2", CLAIM), call("C1", "C2", CLAIM), Relation.INDEPENDENT),
        (call("C1", "C2", CLAIM), call("C1", "C2", CLAIM, query="Other"), Relation.INDEPENDENT),
        (call("C1"), call(" c1", "Y", "adjuster"), Relation.SAME_TARGET),
        (call("C1"), call("C1"), Relation.SAME_TARGET),
        (call("C1"), call("C1", "Y", "EXAMINER"), Relation.INDEPENDENT),
        (call("C1"), call("C1", query="Other"), Relation.INDEPENDENT),
        (call("C1"), call("P1"), Relation.INDEPENDENT),
        (call("C1"), call("C2", "Y"), Relation.INDEPENDENT),
        (call("C1", on="P1"), call("P2", "Y"), Relation.INDEPENDENT),
        (call("C1", on="P1"), call("P1", "Y"), Relation.MAY_OVERLAP),
        (call("C1"), call("P2", "Y"), Relation.MAY_OVERLAP),
        (call("C1", on="P1"), call("A1", "Y"), Relation.MAY_OVERLAP),
        (call("C1"), call("C1", "Y", query="Other"), Relation.MAY_OVERLAP),
        (call("C1", query=""), call("C1", "Y", query=""), Relation.MAY_OVERLAP),
        (call("C1", "P2", POLICY), call("C1", "P3", POLICY, prior="P2"), Relation.MAY_OVERLAP),
    ],
)
def test_two_calls_alone_in_either_order(one, other, relation):
    assert relation_of(one, other) is relation_of(other, one) is relation


def test_a_number_that_changed_hands_between_two_calls_is_not_one_target():
    merge = call("C9", "C1", CLAIM)
    assert relation_of(call("C1"), merge, call("C1", "Y"), newer=3) is Relation.MAY_OVERLAP
    assert relation_of(call("C1"), call("C1", "Y"), merge) is Relation.SAME_TARGET


def test_a_claims_policy_proves_nothing_once_the_claim_has_moved():
    move = call("C1", "P2", POLICY, prior="P1")
    assert relation_of(call("P1"), call("C1", "Y", on="P2"), move) is Relation.MAY_OVERLAP


@pytest.mark.parametrize(
    ("older", "newer", "is_out_of_date"),
    [
        (call("C1"), call("C1", "C2", CLAIM), True),
        (call("C2"), call("C1", "C2", CLAIM), True),
        (call("C3"), call("C1", "C2", CLAIM), False),
        (call("C3", on="P1"), call("P1", "P2", POLICY), True),
        (call("C1", "C2", CLAIM), call("C2", "C3", CLAIM), True),
        (call("C1", "C2", CLAIM), call("C3", "C2", CLAIM), True),
        (call("C1", "C2", CLAIM), call("C1", "C2", CLAIM, query="Other"), False),
    ],
)
def test_only_a_newer_key_change_puts_a_call_out_of_date(older, newer, is_out_of_date):
    assert KeyChanges([newer(2)]).is_out_of_date(older(1)) is is_out_of_date
    assert not KeyChanges([newer(2)]).is_out_of_date(older(3))


def test_a_key_is_the_same_however_it_is_spelled_but_a_request_is_not():
    one, other = Key(KeyType.CLAIM, "7a "), Key(KeyType.CLAIM, "7A")
    assert len({one, other, Key(KeyType.POLICY, "7A")}) == 2
    assert Instruction("Q", one, "K", "V") != Instruction("Q", other, "K", "V")
    assert Instruction("Q", one, "K", "V", 1, "P1") == Instruction("Q", one, "K", "V", 2)
