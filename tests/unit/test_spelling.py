from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.keys import Key, KeyType
from domain.keywords.instruction import Instruction
from domain.keywords.readback.judge import Circumstances, Finding, Obstacle, judge
from domain.keywords.readback.reading import DataType, KeywordType, Reading, Seen

TEXT, NUMBER, DATE, DATE_TIME = map(KeywordType, DataType)


def finding(kind, sent, shown, *earlier):
    """The finding; or if that is unknown, why."""
    call = Instruction("Claims Query", Key(KeyType.CLAIM, "7000001A"), "DETAIL", sent)
    reading = Reading(kind, (Seen((shown,), ("1",)),))
    judgement = judge(call, reading, Circumstances(earlier_values=earlier))
    return judgement.obstacle or judgement.finding


@pytest.mark.parametrize(
    ("kind", "sent", "shown"),
    [
        (TEXT, "O'BRIEN ", "O'Brien"),
        (KeywordType(punctuation="()- "), "5035550100", "(503) 555-0100"),
        (TEXT, "ANA\xa0GARCI\u0301A", "ANA GARCÍA"),
        (NUMBER, "1.250,50", "1250.5"),
        (NUMBER, "($1,250.00)", "-1250"),
        (NUMBER, "1 250,5 €", "1250.50"),
        (NUMBER, "1250.5", "USD 1,250.50"),
        (NUMBER, "12-", "-12"),
        (NUMBER, "+.5", "0.500000"),
        (NUMBER, "1.5E3", "1500"),
        (NUMBER, "12345678901234567890", "12,345,678,901,234,567,890"),
        (DATE, "20260314", "2026-03-14"),
        (DATE, "14.03.2026", "2026-03-14"),
        (DATE, "3/14/26", "2026-03-14"),
        (DATE, "3/14/2026 12:00:00 AM", "2026-03-14"),
        (DATE, "MARCH 14, 2026", "2026-03-14"),
        (DATE, "14-MAR-2026", "2026-03-14"),
        (DATE, "2026-03-14T00:00:00.000Z", "3/14/2026"),
        (DATE, "03/04/2026", "2026-03-04"),
        (DATE_TIME, "2026-03-14 14:30:05.250", "3/14/2026 2:30:05\u202fPM"),
        (DATE_TIME, "3/14/2026", "2026-03-14T00:00:00"),
    ],
)
def test_another_spelling_is_confirmed(kind, sent, shown):
    assert finding(kind, sent, shown, "1") is Finding.CONFIRMED


@pytest.mark.parametrize(
    ("kind", "sent", "shown"),
    [
        (TEXT, "1.0", "1"),
        (TEXT, "WEISSMANN", "WEIßMANN"),
        (NUMBER, "12", "-12"),
        (NUMBER, "12.5", "125"),
        (NUMBER, "0.125", "125"),
        (NUMBER, "12345678901234567890", "12345678901234567891"),
        (DATE, "2026-03-04", "2026-04-03"),
        (DATE_TIME, "3/14/2026 2:30 PM", "2026-03-14T02:30:00"),
    ],
)
def test_another_value_is_not(kind, sent, shown):
    assert finding(kind, sent, shown) is Finding.CHANGED
    assert finding(kind, sent, shown, shown) is Finding.LOST


@pytest.mark.parametrize(
    ("kind", "sent", "shown", "earlier", "obstacle"),
    [
        (KeywordType(max_length=6), "HARBOR LINES", "HARBOR", "HARBOR FREIGHT", Obstacle.SHORTENED),
        (NUMBER, "1,250", "1.25", "1.25", Obstacle.SPELLING),
        (NUMBER, "N/A", "12", "12", Obstacle.SPELLING),
        (DATE, "2026-03-14", "14 mars 2026", "2026-01-01", Obstacle.SPELLING),
        (
            DATE_TIME,
            "2026-03-14T14:30:45",
            "3/14/2026 2:30 PM",
            "3/14/2026 14:30",
            Obstacle.SHORTENED,
        ),
        (DATE_TIME, "2026-03-14T14:30:00Z", "2026-03-14T06:30:00", "1/1/2026", Obstacle.SPELLING),
    ],
)
def test_what_could_be_either_is_unknown(kind, sent, shown, earlier, obstacle):
    assert finding(kind, sent, shown, earlier) is obstacle


DAY_FORMATS = st.sampled_from(["%Y-%m-%d", "%m/%d/%Y", "%d/%m/%Y", "%d %b %Y", "%Y%m%d"])
DAYS = st.dates(date(2026, 1, 1), date(2026, 4, 14))


@given(DAYS, DAYS, DAY_FORMATS, DAY_FORMATS)
def test_an_applied_date_is_never_lost_nor_a_lost_one_confirmed(old, new, ours, theirs):
    def after(day):
        return finding(DATE, new.strftime(ours), day.strftime(theirs), old.strftime(ours))

    assert after(new) in (Finding.CONFIRMED, Obstacle.SPELLING)
    if old != new and new.strftime(ours) != old.strftime(theirs):
        assert after(old) in (Finding.LOST, Obstacle.SPELLING)


@given(st.integers(-(10**12), 10**12), st.sampled_from(["{}", "{:,}", "${:,.2f}", "{:020f}"]))
def test_an_applied_amount_is_confirmed(cents, spelling):
    amount = Decimal(cents).scaleb(-2)
    assert finding(NUMBER, spelling.format(amount), f"{amount:.2f}") is Finding.CONFIRMED


@given(
    st.sampled_from([TEXT, NUMBER, DATE, DATE_TIME]), st.text("019.,-/:E٣ ", min_size=1), st.text()
)
def test_any_text_gets_a_finding(kind, sent, shown):
    assert finding(kind, sent, shown, shown) in (*Finding, *Obstacle)
