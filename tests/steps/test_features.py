"""Runs every scenario, and fails when a rule has none."""

from pathlib import Path

import pytest
from pytest_bdd import scenarios

import bootstrap
from adapters.rulebook import read_rules
from domain import rules

scenarios(str(bootstrap.FEATURES))

BOOK = read_rules(bootstrap.FEATURES)
LEGACY = {
    "specified": [
        *(f"BR-OBKS-{n:03}" for n in range(1, 12)),
        *(f"BR-WIN-00{n}" for n in (3, 4, 5)),
        *("OP-003", "OP-004", "OP-005", "INF-001"),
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


def test_the_manual_has_a_row_for_each_departure_and_inference():
    manual = Path(bootstrap.__file__).with_name("docs").joinpath("going-live.md").read_text("utf-8")
    ids = [rule.id for rule in BOOK if rule.id.startswith("DEP") or rule.basis == "inferred"]
    assert [rule_id for rule_id in ids if f"| {rule_id} |" not in manual] == []
