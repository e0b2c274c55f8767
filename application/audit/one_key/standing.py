"""How one key stands: each keyword's last value and its fate, and where it is in retention."""

from dataclasses import dataclass

from application.audit.context import Context
from application.audit.filters import Filters
from application.audit.one_key.keywords import Changes, KeywordStanding
from application.audit.one_key.parts import OneKey
from application.audit.one_key.retention import Retention
from application.ports.journal import JournalReader
from application.wording import counted
from domain.keys import Key, KeyType
from domain.keywords.events import Cleared, RecordEvent
from domain.text import canonical


@dataclass(frozen=True)
class Standing:
    """`name` is the key with its type, as in "claim number 7000001A"."""

    name: str
    keywords: list[KeywordStanding]
    retention: list[str]
    records_of_others: int

    @property
    def unsent(self) -> str | None:
        if not self.records_of_others:
            return None
        records = counted(self.records_of_others, "record that names it", "records that name it")
        return f"Nothing was sent for this key by {records}, with updates for other keys only."

    def lines(self) -> list[str]:
        keywords = [*map(str, self.keywords)] or ["Keywords: no change."]
        retention = (f"Retention: {line}" for line in self.retention)
        return [*keywords, *filter(None, [self.unsent]), *retention]

    def summary_lines(self) -> list[tuple[str, str]]:
        """For an export, whose totals say nothing of one key."""
        others = "withheld, and only counted. The totals are of whole records and batches."
        return [*(("Standing", line) for line in self.lines()), ("Other keys", others)]


def standing_of_key(journal: JournalReader, filters: Filters) -> Standing | None:
    """By all events up to the filters' end. None without a key, or if no event is about it."""
    if not filters.key:
        return None
    selection = Filters(key=filters.key, until=filters.until).selection()
    one_key, context = OneKey(journal, filters.key), Context(journal)
    changes, retention, keys = Changes(journal, one_key), Retention(), list[Key]()
    for entry in journal.entries(selection):
        event = entry.event
        changes.follow(entry)
        if isinstance(event, RecordEvent) and not isinstance(event, Cleared):
            continue  # `changes` has its key, unless format 1 cleared it without its record
        if part := one_key.part_of(event, context.basis_of(entry)):
            keys.append(part.key)
            retention.follow(part.event)
    names = {key.type: str(key) for key in (*keys, *changes.keys())}
    if not names:
        return None
    keywords = [
        line
        for keyword, line in changes.last_of_each(selection.before)
        if canonical(filters.keyword) in ("", keyword)
    ]
    in_retention = retention.lines() if KeyType.CLAIM in names else []
    of_others = sum(canonical(filters.keyword) in ("", k) for k in changes.keywords_of_others())
    return Standing(" and ".join(names.values()), keywords, in_retention, of_others)
