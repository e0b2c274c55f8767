"""The aggregates refuse what cannot have happened."""

from dataclasses import replace
from datetime import date

import pytest

from domain.errors import ImpossibleHistoryError, RuleError
from domain.journal.history import Delivery, FailedStep
from domain.journal.run import Identity, Job, Run
from domain.keywords.decision import DecisionSettings
from domain.keywords.sync import KeywordSync
from domain.retention.batch import Fates, RetentionBatch
from tests.world import change, due

SETTINGS = DecisionSettings(True, {"CLAIMS": "Claims Query", "POLICY": "Policy Query"})
CALL = KeywordSync(1).decide("r", change(1), SETTINGS).instructions[0]
COMMANDS = {
    KeywordSync: {
        "decide": lambda s: s.decide("r", change(1), SETTINGS),
        "attempt": lambda s: s.attempt("r", CALL),
        "attempt-another": lambda s: s.attempt("r", replace(CALL, value="OTHER")),
        "sent": lambda s: s.confirm_sent("r", CALL, 1),
        "refused": lambda s: s.fail_call("r", CALL, "no", Delivery.REFUSED),
        "mark": lambda s: s.confirm_marked("r"),
        "mark-fails": lambda s: s.fail_mark("r", "no", Delivery.REFUSED),
        "dismiss": lambda s: s.dismiss("r", "operator", "why"),
        "withdraw": lambda s: s.withdraw("r"),
        "clear": lambda s: s.clear("r", change(1), flags={}),
        "list-changed": lambda s: s.note_listed("r", change(1, to="Patel"), flags={}),
        "reopen": lambda s: s.reopen("r", "operator", "why"),
        "repair-another": lambda s: s.reopen("r", "operator", "why", [replace(CALL, value="X")]),
        "close": lambda s: s.close("r"),
    },
    RetentionBatch: {
        "plan": lambda b: b.plan("r", date(2026, 3, 1), 100, due("05B")),
        "attempt": lambda b: b.attempt("r", ("05B",)),
        "attempt-another": lambda b: b.attempt("r", ("05B", "06B")),
        "archived": lambda b: b.confirm_archived("r", 1),
        "refused": lambda b: b.fail("r", FailedStep.SEND, "no", Delivery.REFUSED),
        "lost": lambda b: b.fail("r", FailedStep.SEND, "lost", Delivery.IN_DOUBT),
        "resolve": lambda b: b.resolve("r", "operator", "why", None),
        "mark": lambda b: b.confirm_marked("r", [1], "OB3P"),
        "mark-another": lambda b: b.confirm_marked("r", [2], "OB3P"),
        "supersede": lambda b: b.supersede("r", Fates(taken_over=(1,))),
        "supersede-another": lambda b: b.supersede("r", Fates(unlisted=(2,))),
    },
    Run: {
        "start": lambda r: r.start(Job.KEYWORDS, Identity("me", "here", "1"), {}),
        "finish": lambda r: r.finish({}, 0, None),
    },
}


@pytest.mark.parametrize(
    ("kind", "history", "objection"),
    [
        (KeywordSync, "mark", "accepted all of its calls"),
        (KeywordSync, "decide mark", "accepted all of its calls"),
        (KeywordSync, "decide mark-fails", "accepted all of its calls"),
        (KeywordSync, "decide attempt mark", "accepted all of its calls"),
        (KeywordSync, "decide attempt sent list-changed mark", "accepted all of its calls"),
        (KeywordSync, "decide attempt sent mark mark", "accepted all of its calls"),
        (KeywordSync, "attempt", "no decision calls for"),
        (KeywordSync, "decide attempt-another", "no decision calls for"),
        (KeywordSync, "decide attempt sent attempt", "no decision calls for"),
        (KeywordSync, "decide attempt refused dismiss attempt", "no decision calls for"),
        (KeywordSync, "decide sent", "no attempt"),
        (KeywordSync, "decide refused", "no attempt"),
        (KeywordSync, "decide attempt sent sent", "no attempt"),
        (KeywordSync, "decide attempt refused sent", "no attempt"),
        (KeywordSync, "decide dismiss", "has not failed"),
        (KeywordSync, "decide attempt sent mark-fails dismiss", "nothing left to send"),
        (KeywordSync, "decide attempt refused clear dismiss", "already finished"),
        (KeywordSync, "withdraw", "never seen"),
        (KeywordSync, "decide withdraw dismiss dismiss", "already finished"),
        (KeywordSync, "reopen", "never seen"),
        (KeywordSync, "decide reopen", "not finished"),
        (KeywordSync, "clear reopen", "cleared it"),
        (KeywordSync, "decide withdraw reopen", "withdrew it unsent"),
        (KeywordSync, "decide attempt sent mark repair-another", "never made that call"),
        (KeywordSync, "decide attempt sent close", "no resend"),
        (KeywordSync, "decide attempt sent mark reopen decide close", "no resend"),
        (KeywordSync, "decide attempt sent mark reopen decide attempt sent mark", "marks nothing"),
        (RetentionBatch, "attempt", "not in the journal"),
        (RetentionBatch, "plan plan", "it is planned"),
        (RetentionBatch, "plan archived", "it is planned"),
        (RetentionBatch, "plan attempt-another", "not those planned"),
        (RetentionBatch, "plan attempt attempt", "in doubt"),
        (RetentionBatch, "plan attempt lost mark", "in doubt"),
        (RetentionBatch, "plan attempt lost supersede", "in doubt"),
        (RetentionBatch, "plan attempt refused attempt", "not archived"),
        (RetentionBatch, "plan attempt lost resolve mark", "not archived"),
        (RetentionBatch, "plan attempt refused supersede mark", "superseded"),
        (RetentionBatch, "plan attempt archived resolve", "archived, not yet marked"),
        (RetentionBatch, "plan attempt archived mark resolve", "archived and marked"),
        (RetentionBatch, "plan attempt archived mark-another", "not those planned"),
        (RetentionBatch, "plan attempt refused supersede-another", "not those planned"),
        (Run, "finish", "not started"),
        (Run, "start start", "already started"),
        (Run, "start finish finish", "already finished"),
    ],
)
def test_the_last_step_is_refused_and_leaves_no_event(kind, history, objection):
    subject = kind(1)
    *possible, impossible = (COMMANDS[kind][name] for name in history.split())
    for command in possible:
        command(subject)
    subject.new_events()

    with pytest.raises(ImpossibleHistoryError, match=objection):
        impossible(subject)
    assert subject.new_events().events == []


def test_an_unsafe_claim_number_has_no_possible_attempt():
    batch = RetentionBatch("b")
    batch.plan("r", date(2026, 3, 1), 100, due("05*"))
    with pytest.raises(ImpossibleHistoryError, match="not those planned"):
        batch.attempt("r", ("05*",))


def test_a_decision_stores_only_the_query_that_bore_on_it():
    sync = KeywordSync(1)
    sync.decide("r", change(1), SETTINGS)
    assert sync.new_events().events[0].settings == DecisionSettings(
        True, {"CLAIMS": "Claims Query"}, {}
    )


def test_a_stuck_record_keeps_the_time_of_its_first_event():
    sync = KeywordSync(1)
    for _ in range(2):
        with pytest.raises(RuleError):
            sync.decide("r", change(1, dtg="LEGAL"), SETTINGS)
    assert sync.trouble_since == sync.new_events().events[0].timestamp
