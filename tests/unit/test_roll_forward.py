"""Any history, cut anywhere into periods, rolls forward; and one that is not whole does not."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from application.audit.period import Dating, Period, RollForward, WorkKind
from application.errors import DifferenceError
from application.ports.journal import Entry
from application.views.fold import Fold
from domain.errors import ImpossibleHistoryError, RuleError
from domain.journal.history import Delivery, FailedStep
from domain.journal.seal import Stored
from domain.keywords.decision import DecisionSettings
from domain.keywords.sync import KeywordSync
from domain.retention.batch import Fates, RetentionBatch
from tests.world import change, due

START = datetime(2026, 3, 1, tzinfo=UTC)
SETTINGS = DecisionSettings(True, {"CLAIMS": "Claims Query"})
CALL = KeywordSync(1).decide("r", change(1), SETTINGS).instructions[0]

COMMANDS = {
    KeywordSync: {
        "list": lambda s: s.note_listed("r", change(1), flags={}),
        "list-changed": lambda s: s.note_listed("r", change(1, to="Patel"), flags={}),
        "decide": lambda s: s.decide("r", change(1), SETTINGS),  # as format 1 did, unlisted too
        "skip": lambda s: s.decide("r", change(1, documents=0), SETTINGS),
        "undecidable": lambda s: s.decide("r", change(1, dtg="LEGAL"), SETTINGS),
        "hold": lambda s: s.hold("r", change(1), 0),
        "attempt": lambda s: s.attempt("r", CALL),
        "sent": lambda s: s.confirm_sent("r", CALL, 1),
        "refused": lambda s: s.fail_call("r", CALL, "no", Delivery.REFUSED),
        "killed": lambda s: s.note_interruptions("r"),
        "mark": lambda s: s.confirm_marked("r"),
        "mark-fails": lambda s: s.fail_mark("r", "no", Delivery.REFUSED),
        "dismiss": lambda s: s.dismiss("r", "operator", "why"),
        "withdraw": lambda s: s.withdraw("r"),
        "clear": lambda s: s.clear("r", change(1), flags={}),
        "resend": lambda s: s.reopen("r", "operator", "why"),
        "repair": lambda s: s.reopen("r", "operator", "why", [CALL]),
        "close": lambda s: s.close("r"),
    },
    RetentionBatch: {
        "plan": lambda b: b.plan("r", date(2026, 3, 1), 100, due("05B")),
        "attempt": lambda b: b.attempt("r", ("05B",)),
        "archived": lambda b: b.confirm_archived("r", 1),
        "refused": lambda b: b.fail("r", FailedStep.SEND, "no", Delivery.REFUSED),
        "lost": lambda b: b.fail("r", FailedStep.SEND, "lost", Delivery.IN_DOUBT),
        "found": lambda b: b.resolve("r", "operator", "why", 1),
        "not-found": lambda b: b.resolve("r", "operator", "why", None),
        "mark": lambda b: b.confirm_marked("r", [1], "OB3P"),
        "mark-fails": lambda b: b.fail("r", FailedStep.MARK, "no", Delivery.REFUSED),
        "supersede": lambda b: b.supersede("r", Fates()),
        "withdraw": lambda b: b.withdraw("r"),
    },
}
# Single commands seldom add up to a long life, so some steps are several.
STEPS = {
    KeywordSync: [
        *COMMANDS[KeywordSync],
        "list decide attempt sent mark",
        "list undecidable dismiss",
        "resend decide attempt sent close",
        "repair attempt refused dismiss close",
    ],
    RetentionBatch: [*COMMANDS[RetentionBatch], "plan attempt", "archived mark"],
}


def steps_of(kind, names):
    return st.tuples(st.just(kind), st.sampled_from(names), st.sampled_from(STEPS[kind]))


histories = st.lists(
    steps_of(KeywordSync, [1, 2, 3]) | steps_of(RetentionBatch, ["a", "b"]), min_size=8, max_size=40
)
hours = st.integers(0, 30)


def live(steps):
    """Each event, with how many of each kind the aggregates themselves hold open after it."""
    subjects, lived = {}, []
    for kind, name, commands in steps:
        subject = subjects.setdefault((kind, name), kind(name))
        for command in commands.split():
            with suppress(ImpossibleHistoryError, RuleError):
                COMMANDS[kind][command](subject)
            open_ = Counter(map(open_work, subjects.values()))
            lived += [(event, open_) for event in subject.new_events().events]
    return lived


def open_work(subject):
    if isinstance(subject, KeywordSync):
        return subject.state.is_open and WorkKind.RECORDS
    return subject.is_open and WorkKind.BATCHES


def at(hour):
    return None if hour is None else START + timedelta(hours=hour)


def roll(events, since=None, before=None):
    dating, roll_forward = Dating(Period(at(since), at(before))), RollForward()
    fold = Fold.keeping_all()
    for position, event in enumerate(events, start=1):
        roll_forward.add(dating(fold(Entry(Stored(position, "", 0, "", b""), event))))
    return roll_forward


def events_of(kind, commands):
    return [event for event, _ in live([(kind, 1, commands)])]


@settings(max_examples=200)
@given(histories, st.data(), st.sets(hours, min_size=1, max_size=5))
def test_each_period_balances_and_carries_forward_what_the_next_brings(steps, data, cuts):
    lived = live(steps)
    clock = data.draw(st.lists(hours, min_size=len(lived), max_size=len(lived)))  # in any order
    events = [replace(e, timestamp=at(hour)) for (e, _), hour in zip(lived, clock, strict=True)]
    periods = [roll(events, *bounds) for bounds in pairwise([None, *sorted(cuts), None])]

    for work in WorkKind:
        balances, whole = [p.balance(work) for p in periods], roll(events).balance(work)
        assert all(balance.balances for balance in balances)
        assert [b.brought_forward for b in balances] == [0, *(b.carried_forward for b in balances)][
            :-1
        ]
        assert balances[-1].carried_forward == (lived[-1][1][work] if lived else 0)
        assert sum(balance.new for balance in balances) == whole.new
        assert {e: sum(b.closed[e] for b in balances) for e in whole.closed} == whole.closed


@given(histories)
def test_with_a_true_clock_what_is_carried_forward_is_what_was_then_open(steps):
    lived = live(steps)
    events = [replace(event, timestamp=at(hour)) for hour, (event, _) in enumerate(lived)]
    for hour, (_, open_) in enumerate(lived):
        period = roll(events, before=hour + 1)
        assert [period.balance(work).carried_forward for work in WorkKind] == [
            open_[w] for w in WorkKind
        ]


@pytest.mark.parametrize(
    ("commands", "closed"),
    [
        ("list decide attempt sent mark", {"sent": 1}),
        ("decide attempt sent mark", {"sent": 1}),
        ("list skip mark", {"skipped": 1}),
        ("clear", {"cleared": 1}),
        ("list decide attempt refused dismiss mark", {"dismissed": 1}),
        ("list undecidable dismiss list-changed decide attempt sent mark", {"sent": 1}),
        ("list undecidable dismiss list-changed skip mark", {"skipped": 1}),
        ("list decide attempt refused dismiss mark list mark", {"dismissed": 2}),
        ("list withdraw dismiss", {"withdrawn": 1}),
        ("list withdraw dismiss list mark", {"withdrawn": 1, "dismissed": 1}),
        ("list decide attempt sent mark resend skip close", {"sent": 1, "skipped": 1}),
        ("list decide attempt sent mark repair attempt sent close", {"sent": 2}),
        (
            "decide attempt sent mark repair attempt refused dismiss close",
            {"sent": 1, "dismissed": 1},
        ),
    ],
)
def test_how_a_record_closes(commands, closed):
    balance = roll(events_of(KeywordSync, commands)).balance(WorkKind.RECORDS)
    assert {ending: count for ending, count in balance.closed.items() if count} == closed
    assert (balance.new, balance.again) == (sum(closed.values()), sum(closed.values()) - 1)


@pytest.mark.parametrize(
    ("kind", "commands", "kept"),
    [
        (KeywordSync, "list decide attempt sent mark", [0, 1, 2, 3, 4, 4]),  # closed twice
        (KeywordSync, "list decide attempt sent mark", [2, 3, 4]),  # closed, and never new
        (RetentionBatch, "plan attempt refused supersede", [1, 2, 3]),
        (RetentionBatch, "plan attempt", [1]),
    ],
)
def test_a_history_that_is_not_whole_does_not_balance(kind, commands, kept):
    events = events_of(kind, commands)
    roll(events).require_balance()
    with pytest.raises(DifferenceError, match="do not balance"):
        roll([events[n] for n in kept]).require_balance()
