"""The rules that shaped an event, beyond those that it cites.

An event cites the rules that chose its outcome, and those are stored. These follow from what it
stores, so they hold for events of any age. A rule that governs whole runs shaped their Started.
"""

from collections.abc import Callable
from typing import Any

from domain import rules
from domain.journal.history import Delivery, Event, Step
from domain.journal.run import Finished, Job, Started
from domain.keywords import events as record
from domain.keywords import shaping as decisions
from domain.keywords.readback import events as read_back
from domain.keywords.readback.finding import Doubt
from domain.keywords.readback.reading import DataType
from domain.retention import dates
from domain.retention import events as batch
from domain.retention.claims import claim_numbers

Test = Callable[[Any], object]

_LISTING = (Job.KEYWORDS, Job.RETENTION)
_SENDING = (Job.KEYWORDS, Job.RESEND, Job.REPAIR)


def _always(_: Event) -> bool:
    return True


def _is_since_release_2(started: Started) -> bool:
    return not started.identity.is_of_release_1


def _keyword_setting(started: Started, name: str) -> Any:
    section = started.settings.get("keywords")
    return started.job in _SENDING and isinstance(section, dict) and section.get(name)


def _has_a_pause(started: Started) -> bool:
    pause = _keyword_setting(started, "sleep_ms")
    return isinstance(pause, int) and pause > 0


def _could_not_list(end: Finished) -> bool:
    """A listing that was read leaves an event, and comes before every other call."""
    is_bad_reply = end.code in ("bad-reply", "unavailable")
    return end.job is Job.RETENTION and is_bad_reply and not end.counts


def _had_nothing_due(end: Finished) -> bool:
    """In format 1, which has no events about dates."""
    return end.job is Job.RETENTION and end.exit_code == 0 and not end.counts


def _weighs_spelling(found: read_back.Found) -> bool:
    kind = found.reading.keyword_type
    is_cut = isinstance(found, read_back.Unknown) and found.doubt is Doubt.SHORTENED
    return kind.data_type is not DataType.TEXT or bool(kind.punctuation) or is_cut


_OF_A_FINDING: dict[str, Test] = {
    rules.READ_BACK: _always,
    rules.SPELLING: _weighs_spelling,
    rules.CHANGED_KEYS: lambda e: e.known.renumbering or e.known.lost_key_change is not None,
}

SHAPED_BY: dict[type[Event], dict[str, Test]] = {
    Started: {
        rules.ONE_RUN: _always,
        rules.KEYWORD_RUN: lambda e: e.job is Job.KEYWORDS,
        rules.ASCENDING_ORDER: lambda e: e.job in _SENDING,
        rules.THROTTLE: _has_a_pause,
        rules.ASYNCHRONOUS_FAULTS: lambda e: _keyword_setting(e, "asynchronous"),
        rules.URGENT: lambda e: e.job is Job.KEYWORDS and _keyword_setting(e, "urgent"),
        rules.CONFLICT: lambda e: e.job in _SENDING and e.settings.get("keep_going"),
        rules.PAST_BAD_CLAIMS: lambda e: e.job is Job.RETENTION and e.settings.get("keep_going"),
        rules.TRIAL: lambda e: e.settings.get("limit"),
        rules.JOURNAL_FIRST: lambda e: e.job in _SENDING or e.job is Job.RETENTION,
        rules.WHOLE_LISTING: lambda e: _is_since_release_2(e) and e.job in _LISTING,
        rules.RIGHT_JOURNAL: lambda e: _is_since_release_2(e) and e.job.stops_with,
        rules.REPAIR: lambda e: e.job is Job.REPAIR,
    },
    Finished: {
        rules.OWN_EXIT_CODE: lambda e: e.exit_code in (3, 4),
        rules.FURTHER_EXIT_CODES: lambda e: e.exit_code in (3, 4),
        rules.OTHER_FAILURE: lambda e: e.exit_code == 5,
        rules.CLEAN_STOP: lambda e: e.code == "stopped",
        rules.UNREADABLE_LISTING: _could_not_list,
        rules.NOTHING_DUE: _had_nothing_due,
    },
    record.Decided: {rules.DECISION: _always, **decisions.SHAPED_BY},
    record.Attempted: {rules.PAYLOAD: _always, rules.ADD_REPLACES: _always},
    record.Sent: {
        rules.RETRIES: lambda e: e.possible_duplicate,
        rules.LATE_CALLS: lambda e: e.possible_duplicate,
    },
    record.Interrupted: {rules.LATE_CALLS: _always},
    record.Failed: {
        rules.RETRIES: lambda e: e.step is not Step.DECIDE and e.rule != rules.CHANGED_QUEUE,
        rules.LATE_CALLS: lambda e: e.step is Step.SEND and e.delivery is Delivery.IN_DOUBT,
    },
    record.Reopened: {rules.REPAIR: lambda e: e.lost},
    read_back.Confirmed: _OF_A_FINDING,
    read_back.Lost: {**_OF_A_FINDING, rules.WAIVER: _always},
    read_back.Doubled: _OF_A_FINDING,
    read_back.Changed: _OF_A_FINDING,
    read_back.Unknown: _OF_A_FINDING,
    read_back.Replaced: {rules.WAIVER: _always},
    dates.Listed: {rules.NOTHING_DUE: lambda e: not e.claims},
    batch.Planned: {
        rules.LINE_FOR_EACH_CLAIM: _always,
        rules.REPEATED_CLAIM: lambda e: len(claim_numbers(e.claims)) < len(e.claims),
    },
    batch.Failed: {
        rules.RETRIES: lambda e: e.step is not Step.DECIDE and e.rule == rules.BATCH_FAILURE,
        rules.REFUSED_IF_CERTAIN: lambda e: e.step is Step.SEND and e.rule == rules.BATCH_FAILURE,
        rules.AT_MOST_ONCE: lambda e: e.step is Step.SEND and e.delivery is Delivery.IN_DOUBT,
        rules.ONLY_THE_MARK: lambda e: e.step is Step.MARK,
    },
    batch.Marked: {
        rules.ONLY_THE_MARK: lambda e: e.was_owed,
        rules.ID_OF_ANOTHER_CLAIM: lambda e: e.was_owed,
    },
    batch.Withdrawn: {rules.ID_OF_ANOTHER_CLAIM: _always},
}


def further_rules(event: Event) -> list[str]:
    tests = SHAPED_BY.get(type(event), {})
    return [rule for rule, test in tests.items() if test(event) and rule not in event.rules]
