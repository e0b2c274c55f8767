"""How one key stands: each keyword's last value and its fate, and where it is in retention."""

from dataclasses import dataclass

from application.audit.context import Context
from application.audit.filters import Filters
from application.audit.one_key.keywords import Changes, KeywordStanding
from application.audit.one_key.parts import OneKey
from application.audit.one_key.retention import Retention
from application.ports.journal import JournalReader
from domain.keys import KeyType
from domain.text import canonical


@dataclass(frozen=True)
class Standing:
    """`name` is the key with its type, as in "claim number 7000001A"."""

    name: str
    keywords: list[KeywordStanding]
    retention: list[str]

    def lines(self) -> list[str]:
        keywords = [*map(str, self.keywords)] or ["Keywords: no change."]
        return [*keywords, *(f"Retention: {line}" for line in self.retention)]


def standing_of_key(journal: JournalReader, filters: Filters) -> Standing | None:
    """By all events up to the filters' end. None without a key, or if no event is about it."""
    if not filters.key:
        return None
    selection = Filters(key=filters.key, until=filters.until).selection()
    one_key, context = OneKey(journal, filters.key), Context(journal)
    changes, retention, names = Changes(journal, one_key), Retention(), dict[KeyType, str]()
    for entry in journal.entries(selection):
        basis = context.basis_of(entry)
        if part := one_key.part_of(entry.event, basis):
            names.setdefault(part.key.type, str(part.key))
            retention.follow(part.event)
        changes.follow(entry, part)
    if not names:
        return None
    keywords = [
        line
        for keyword, line in changes.last_of_each(selection.before)
        if canonical(filters.keyword) in ("", keyword)
    ]
    in_retention = retention.lines() if KeyType.CLAIM in names else []
    return Standing(" and ".join(names.values()), keywords, in_retention)
