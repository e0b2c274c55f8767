"""Reports a failed scenario to an analyst: the step, and what was expected against what was got.

Any other error in a step is a fault in the code, and keeps its traceback.
"""

import difflib
import os
import textwrap

import pytest
from pytest_bdd.feature import features

REPORT = pytest.StashKey[str]()


def pytest_bdd_step_error(request, feature, scenario, step, exception):
    if isinstance(exception, AssertionError) and str(exception):
        _report(request, feature, scenario, step, str(exception))


def pytest_bdd_step_func_lookup_error(request, feature, scenario, step):
    """Suggests the most similar lines of the other scenarios."""
    lines = {
        _as_written(other)
        for each in features.values()
        for template in each.scenarios.values()
        for other in template.steps
        if (each.filename, other.line_number) != (feature.filename, step.line_number)
    }
    similar = difflib.get_close_matches(_as_written(step), sorted(lines), n=3, cutoff=0)
    advice = "\n  ".join(
        [f"There is no such {step.type.title()} step. These are similar:", *similar]
    )
    _report(request, feature, scenario, step, advice)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and report.when == "call" and REPORT in item.stash:
        report.longrepr = item.stash[REPORT]
    return report


def _report(request, feature, scenario, step, message):
    request.node.stash[REPORT] = (
        f"{os.path.relpath(feature.filename)}, line {step.line_number}\n"
        f"Scenario: {scenario.name}\n"
        f"  {step.keyword} {step.name}\n\n" + textwrap.indent(message, "  ")
    )


def _as_written(step):
    return f"{step.type.title()} {step.name}"
