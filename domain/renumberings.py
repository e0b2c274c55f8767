"""This module finds the keyword job's renumberings of claims, for the retention job.

A legal hold on a claim must also cover its other numbers. The two jobs do not import each other, so
the question is answered here, above them both.
"""

from domain.journal.history import Event
from domain.keys import KeyType
from domain.keywords.events import HoldsRecord
from domain.keywords.records import Record
from domain.keywords.relation import renamed_by
from domain.text import canonical


def claims_renumbered_by(event: Event) -> list[str]:
    """Returns the old and new numbers, if the event holds a record that renumbers a claim."""
    record = event.record if isinstance(event, HoldsRecord) else None
    return claims_renumbered_in(record) if record else []


def claims_renumbered_in(record: Record) -> list[str]:
    """Returns the old and new numbers, if the record renumbers a claim."""
    if canonical(record.keyword) != KeyType.CLAIM:
        return []
    keys = (*record.all_keys(), *renamed_by(record))
    return [key.value for key in keys if key.type is KeyType.CLAIM]
