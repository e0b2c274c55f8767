from datetime import UTC, datetime, timedelta

import pytest

from domain.journal.clock import ClockReading

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("later_s", "uptime_s", "jumped_s"),
    [
        pytest.param(300, 5300, 0, id="right"),
        pytest.param(180, 5300, 0, id="set back"),
        pytest.param(420, 5300, 120, id="set ahead"),
        pytest.param(300, 40, 300, id="restarted"),
    ],
)
def test_time_that_the_uptime_does_not_prove_is_a_jump(later_s, uptime_s, jumped_s):
    reading = ClockReading(NOON + timedelta(seconds=later_s), uptime_s)
    reading = reading.after(ClockReading(NOON, 5000))

    assert reading.jumped_since(uptime_s - 60) == timedelta(seconds=jumped_s)
    assert reading.jumped_since(uptime_s) == timedelta(0)


def test_a_jump_from_before_a_restart_does_not_come_round_again():
    jumped = ClockReading(NOON + timedelta(hours=1), 5000).after(ClockReading(NOON, 5000))
    restarted = ClockReading(NOON + timedelta(hours=2), 40).after(jumped)

    assert restarted.jumped_since(4990) == timedelta(0)
