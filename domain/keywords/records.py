"""A record is one change to a keyword, as Imaging queues it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain

from domain.keys import Key, Keys, danger_in
from domain.text import is_blank


@dataclass(frozen=True, slots=True)
class KeywordUpdate:
    """An update names one set of documents to change. Its count is None when counting is off."""

    keys: Keys
    document_count: int | None = None

    @property
    def claims_policy(self) -> str | None:
        """The policy of the claim that finds the documents, if the update names both."""
        claim, policy = self.keys.claim, self.keys.policy
        return policy if policy and not is_blank(claim) and not danger_in(policy) else None


@dataclass(frozen=True, slots=True)
class Defect:
    """A defect says why a record could be read only in part, and keeps its text as received."""

    problem: str
    received: str = field(compare=False)


@dataclass(frozen=True, slots=True)
class Record:
    """A record asks for a keyword to get a new value on the documents of each of its updates.

    `keys` says what changed, such as a person. The updates say where that matters, such as on each
    of that person's claims.
    """

    id: int
    doc_type_group: str | None
    keyword: str | None
    prior_value: str | None
    new_value: str | None
    keys: Keys
    updates: tuple[KeywordUpdate, ...]
    defect: Defect | None = None
    queued: datetime | None = field(default=None, compare=False)  # in UTC, if Imaging tells

    @property
    def total_documents(self) -> int:
        """The sum of the updates' counts (INF-003)."""
        return sum(update.document_count or 0 for update in self.updates)

    def all_keys(self) -> tuple[Key, ...]:
        """Returns the record's own keys in order of precedence, and then those of its updates."""
        keys = self.keys.by_precedence()
        others = [update.keys for update in self.updates if update.keys != self.keys]
        if not others:
            return keys
        return tuple(dict.fromkeys(chain(keys, *map(Keys.by_precedence, others))))

    def query_keys(self) -> list[Key | None]:
        """Returns the key that finds each update's documents.

        If an update has no usable key, the record's own key is the best sign of what was meant.
        """
        own = _usable(self.keys.query)
        keys = [_usable(update.keys.query) or own for update in self.updates]
        return [own] if self.defect and not keys else keys

    def is_same_change(self, other: "Record | None") -> bool:
        """Whether the two are equal, apart from document counts and the order of the updates."""
        if other is None or (self.queued and other.queued and self.queued != other.queued):
            return False
        return self == other or (
            replace(self, updates=()) == replace(other, updates=())
            and Counter(u.keys for u in self.updates) == Counter(u.keys for u in other.updates)
        )


def _usable(key: Key | None) -> Key | None:
    return None if key is None or danger_in(key.value) else key
