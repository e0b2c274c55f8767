"""What the journal's index says of each event: a pure function, so it can be rebuilt and checked.

Stored journals were indexed by it, which makes it part of the format: `verify` holds a journal
of format 1 to the tags of format 1.
"""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from domain.journal.history import Event
from domain.journal.run import Finished, Job, Started
from domain.keywords import events as keyword_events
from domain.retention import events as retention_events
from domain.text import canonical

FORMAT = 2

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_LONGEST_KEY = 200


class IndexEntry(NamedTuple):
    topic: str
    run: str
    micros: int
    tags: frozenset[str]


def index_entry(event: Event, format_: int = FORMAT) -> IndexEntry:
    tags = [*map(rule_tag, event.rules), *_tags_of_format_1(event)]
    if format_ >= 2:
        tags += _tags_of_format_2(event)
    return IndexEntry(event.TOPIC, event.run, micros(event.timestamp), frozenset(tags))


def kind_of(event: Event) -> str:
    """The name under which an unfinished subject is listed."""
    return event.TOPIC.partition(".")[0]


def micros(time: datetime) -> int:
    return (time - _EPOCH) // _MICROSECOND


def key_tag(key: str) -> str:
    # Escaped and cut, since a database refuses NUL and very long index keys.
    return "key:" + canonical(key)[:_LONGEST_KEY].encode("unicode_escape").decode()


def rule_tag(rule: str) -> str:
    return f"rule:{rule}"


def retention_id_tag(retention_id: int) -> str:
    return f"retention-id:{retention_id}"


def document_tag(document_id: int) -> str:
    return f"placeholder:{document_id}"


def started_tag(job: Job) -> str:
    return f"started:{job}"


def succeeded_tag(job: Job) -> str:
    return f"succeeded:{job}"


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
    return []
