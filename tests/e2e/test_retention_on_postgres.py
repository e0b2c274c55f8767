"""The scenarios that rest on what the journal remembers, again on PostgreSQL."""

import pytest
from pytest_bdd import scenarios

import bootstrap
from tests.steps.language import REGRESSIONS
from tests.world import World

for folder in (bootstrap.FEATURES, REGRESSIONS):
    scenarios(*map(str, sorted(folder.glob("retention/dep-01*.feature"))))


@pytest.fixture
def world(tmp_path, postgres_url):
    return World(tmp_path, postgres_url)
