"""The scenarios that rest on what the journal remembers, again on PostgreSQL."""

import pytest
from pytest_bdd import scenarios

import bootstrap
from tests.world import World

scenarios(*map(str, sorted(bootstrap.FEATURES.glob("retention/dep-01*.feature"))))


@pytest.fixture
def world(tmp_path, postgres_url):
    return World(tmp_path, postgres_url)
