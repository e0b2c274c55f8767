"""The keyword job's state machine. tests/benchmarks runs many more of its histories."""

import pytest

from tests.keyword_night import KeywordNight


@pytest.mark.parametrize("seed", range(30))
def test_every_document_ends_right_or_in_an_open_problem(world, seed):
    KeywordNight(world, seed).play(steps=5)
