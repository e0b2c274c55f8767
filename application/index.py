"""What the journal's index says of each event: a pure function, so it can be rebuilt and checked.

Stored journals were indexed by it, which makes it part of the format: `verify` holds a journal
of format 1 to the tags of format 1.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from domain import rules
from domain.journal.history import Delivery, Event, Step
from domain.journal.run import Adopted, Finished, Job, ReadUpTo, Started
from domain.keys import KeyType
from domain.keywords import events as keyword_events
from domain.keywords.readback.events import Found, ReadBackEvent
from domain.keywords.readback.finding import Finding
from domain.keywords.renames import keys_among, renamed_by
from domain.retention import events as retention_events
from domain.retention.dates import Completed
from domain.retention.holds import HoldEvent, normalised_claim_number
from domain.shaping import SHAPED_BY, further_rules
from domain.text import canonical

FORMAT = 2

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_LONGEST_KEY = 200

WAITING = "Waiting"  # records that are listed, and have not had their turn
WITHDRAWN_UNSENT = "WithdrawnUnsent"
DOUBT_TAG = "doubt"
RESTORE_TAG = "restore"
COMPLETED_TAG = "date-completed"
READ_UP_TO_TAG = "read-up-to"
GIVEN_UP = "given up"

# These rules shape every event of one kind, and no other, so its topic finds them without a tag.
OF_EVERY: dict[str, type[Event]] = {
    rules.PAYLOAD: keyword_events.Attempted,
    rules.ADD_REPLACES: keyword_events.Attempted,
    rules.ONE_RUN: Started,
}


class IndexEntry(NamedTuple):
    topic: str
    run: str
    micros: int
    tags: frozenset[str]
    change: tuple[int, str] | None = None  # the record's id, and a trait by which it is found


class Unfinished(NamedTuple):
    """How a subject is listed until its next event. Only a waiting record has a time."""

    kind: str
    micros: int | None = None


def index_entry(event: Event, format_: int = FORMAT) -> IndexEntry:
    tags, change = [*map(rule_tag, event.rules), *_tags_of_format_1(event)], None
    if format_ >= 2:
        tags += _tags_of_format_2(event)
        tags += [rule_tag(rule) for rule in further_rules(event) if rule not in OF_EVERY]
        change = change_in(event)
    return IndexEntry(event.TOPIC, event.run, micros(event.timestamp), frozenset(tags), change)


def unfinished_after(event: Event) -> Unfinished | None:
    if isinstance(event, keyword_events.Listed):
        return Unfinished(WAITING, micros(event.record.queued or event.timestamp))
    if isinstance(event, keyword_events.Withdrawn) and event.unsent:
        return Unfinished(WITHDRAWN_UNSENT)
    return Unfinished(event.TOPIC.partition(".")[0]) if event.LEAVES_OPEN else None


def change_in(event: Event) -> tuple[int, str] | None:
    """Set for each event after which an older record must take care (OPS-013)."""
    if isinstance(event, keyword_events.Attempted):
        return event.record_id, call_trait(event.instruction.keyword, event.instruction.key.type)
    if isinstance(event, keyword_events.Dismissed | keyword_events.Acknowledged):
        return event.record_id, GIVEN_UP
    if isinstance(event, keyword_events.Skipped) and event.key is None:
        return event.record_id, "no call"
    return None


def call_trait(keyword: str, key_type: KeyType) -> str:
    return f"{key_type.name}:{_escaped(keyword)}"


def time_at(micros_: int) -> datetime:
    return _EPOCH + micros_ * _MICROSECOND


def micros(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def key_tag(key: str) -> str:
    return f"key:{_escaped(key)}"


def _escaped(name: str) -> str:
    """And cut, since a database refuses NUL and very long index keys."""
    return canonical(name)[:_LONGEST_KEY].encode("unicode_escape").decode()


def rule_tag(rule: str) -> str:
    return f"rule:{rule}"


def retention_id_tag(retention_id: int) -> str:
    return f"retention-id:{retention_id}"


def attempted_tag(claim_number: str) -> str:
    """Finds a batch by all that a legal hold on this number would cover."""
    return f"attempted:{_escaped(normalised_claim_number(claim_number))}"


def hold_tag(claim_number: str) -> str:
    """Finds every legal hold that covers this number, however it was written."""
    return f"hold:{_escaped(normalised_claim_number(claim_number))}"


def document_tag(document_id: int) -> str:
    return f"placeholder:{document_id}"


def read_back_tag(record_id: int) -> str:
    return f"read-back:{record_id}"


def finding_tag(finding: Finding) -> str:
    return f"finding:{finding}"


def started_tag(job: Job) -> str:
    return f"started:{job}"


def succeeded_tag(job: Job) -> str:
    return f"succeeded:{job}"


def kinds_untagged_in_format_1(tag: str) -> tuple[type[Event], ...]:
    """The kinds of event that may lack this key's or rule's tag in a journal not yet upgraded."""
    if tag.startswith(key_tag("")):
        return keyword_events.Decided, keyword_events.Held, keyword_events.Failed
    return tuple(kind for kind, tests in SHAPED_BY.items() if tag in map(rule_tag, tests))


def _tags_of_format_1(event: Event) -> list[str]:
    match event:
        case keyword_events.Decided() | keyword_events.Held() | keyword_events.Failed():
            return [key_tag(key.value) for key in event.record.all_keys()] if event.record else []
        case keyword_events.Cleared():
            return [key_tag(key.value) for key in event.keys]
        case retention_events.Planned():
            return [t for c in event.claims for t in (key_tag(c.number), retention_id_tag(c.id))]
        case retention_events.Archived() | retention_events.Resolved() if event.document_id:
            return [document_tag(event.document_id)]
        case Started():
            return [started_tag(event.job)]
        case Finished(exit_code=0):
            return [succeeded_tag(event.job)]
    return []


def _tags_of_format_2(event: Event) -> list[str]:
    if isinstance(event, keyword_events.HoldsRecord) and event.record:
        named = event.record.all_keys() if isinstance(event, keyword_events.Listed) else ()
        return [key_tag(key.value) for key in (*named, *renamed_by(event.record))]
    match event:
        case (
            keyword_events.Interrupted()
            | keyword_events.Sent(possible_duplicate=True)
            | keyword_events.Failed(step=Step.SEND, delivery=Delivery.IN_DOUBT)
        ):
            return [DOUBT_TAG]
        case Adopted(may_lack_events=True):
            return [RESTORE_TAG]
        case ReadBackEvent():
            found = [finding_tag(event.FINDING)] if isinstance(event, Found) else []
            call = event.instruction
            keys = (key_tag(key.value) for key in (call.key, *keys_among(call.keyword, call.value)))
            return [*keys, read_back_tag(event.record_id), *found]
        case retention_events.Attempted():
            return list(map(attempted_tag, event.claim_numbers))
        case HoldEvent():
            return [key_tag(event.number), hold_tag(event.number)]
        case Completed():
            return [COMPLETED_TAG]
        case ReadUpTo():
            return [READ_UP_TO_TAG]
    return []
