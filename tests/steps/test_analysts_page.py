"""Follows docs/analysts.md, as an analyst who adds a scenario would."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from pytest_bdd.steps import step_function_context_registry

import bootstrap

PROJECT = Path(bootstrap.__file__).parent
PAGE = (PROJECT / "docs" / "analysts.md").read_text("utf-8")
LISTED_STEPS = [
    (kind.lower(), step)
    for kind, row in re.findall(r"^\| (Given|When|Then) \|(.+)", PAGE, re.MULTILINE)
    for step in re.findall("`(.+?)`", row)
]


def block(language):
    return re.search(f"```{language}\n(.+?)```", PAGE, re.DOTALL)[1]


def test_each_listed_step_has_one_definition():
    definitions = list(step_function_context_registry.values())
    found = {
        step: sum(each.type == kind and each.parser.is_matching(step) for each in definitions)
        for kind, step in LISTED_STEPS
    }
    assert set(found.values()) == {1}, found


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """What pytest prints for the page's scenario, and for three mistakes in it."""
    folder, right = tmp_path_factory.mktemp("analyst"), block("gherkin")
    versions = {
        "right": right,
        "wrong_value": right.replace('to "Y" on', 'to "N" on'),
        "wrong_step": right.replace("the keyword job runs", "the keyword job is run"),
        "wrong_column": "  Scenario: A table\n    Given these changes are queued:\n"
        "      | clam |\n      | 7A   |\n",
    }
    for name, scenario in versions.items():
        (folder / f"{name}.feature").write_text(f"Feature: {name}\n{scenario}")
    (folder / "test_it.py").write_text('from pytest_bdd import scenarios\nscenarios(".")\n')
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.conftest", str(folder)]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False).stdout


def test_the_example_passes_and_each_mistake_fails(report):
    assert "3 failed, 1 passed" in report
    assert "right.feature" not in report


def test_a_wrong_value_reads_as_expected_against_got(report):
    assert "wrong_value.feature, line 7" in report
    for line in block("text").splitlines():
        assert f"  {line}" in report.splitlines()
    assert "Traceback" not in report
    assert "def _" not in report


def test_an_unknown_step_is_answered_with_similar_ones(report):
    assert "no such When step. These are similar:\n    When the keyword job runs\n" in report


def test_an_unknown_column_is_not_ignored(report):
    assert 'Got:      "clam"' in report
