"""Runs every scenario, of the rules and of their regression cases, and checks the rules' form."""

import re

import pytest
from pytest_bdd import scenarios

import bootstrap
from adapters.rulebook import read_rules
from domain import rules
from tests.steps import unstated
from tests.steps.language import REGRESSIONS

scenarios(str(bootstrap.FEATURES), str(REGRESSIONS))

FILES = [*bootstrap.FEATURES.rglob("*.feature"), *REGRESSIONS.rglob("*.feature")]
BOOK = read_rules(bootstrap.FEATURES)
LEGACY = {
    "specified": [
        *(f"BR-OBKS-{n:03}" for n in range(1, 12)),
        *(f"BR-WIN-00{n}" for n in (3, 4, 5)),
        *("OP-003", "OP-004", "OP-005", "OP-OB3P-001", "INF-001"),
    ],
    "reconstructed": [f"BR-OB3P-00{n}" for n in range(1, 9)],
}
CITED = [rule for name, rule in vars(rules).items() if name.isupper()]


@pytest.mark.parametrize(
    "rule_id", sorted({*LEGACY["specified"], *LEGACY["reconstructed"], *CITED})
)
def test_rule_has_one_feature_with_a_scenario(rule_id):
    [rule] = [rule for rule in BOOK if rule.id == rule_id]
    assert [scenario for scenario in rule.scenarios if scenario.name != "Background"]


def test_every_feature_file_is_in_the_rulebook():
    assert len({rule.id for rule in BOOK}) == len(list(bootstrap.FEATURES.rglob("*.feature")))


@pytest.mark.parametrize("basis", LEGACY)
def test_legacy_rules_show_their_basis(basis):
    assert {rule.basis for rule in BOOK if rule.id in LEGACY[basis]} == {basis}


@pytest.mark.parametrize("rule", BOOK, ids=lambda rule: rule.id)
def test_a_rule_has_a_statement_and_names_only_rules_that_exist(rule):
    assert rule.statement
    assert set(rule.rules_named) <= {other.id for other in BOOK}


def test_each_departure_says_what_it_departs_from():
    departures = [rule for rule in BOOK if rule.basis == "departure"]
    silent = [r.id for r in departures if not re.search("legacy|specification", repr(r.statement))]
    assert departures
    assert silent == []


def test_no_scenario_asserts_a_value_that_it_does_not_state():
    assert [f.name for f in FILES if unstated.ANY_OF_THEM.search(f.read_text("utf-8"))] == []
