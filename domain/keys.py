"""A key says what a change is about: a claim, person, policy, agency or group (BR-OBKS-006)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from operator import attrgetter

from domain.text import canonical, is_blank, outside_xml


class KeyType(StrEnum):
    """This is the one table of the types of key, in their order of precedence.

    Each value but PERSON is also the name of the OnBase keyword that holds the key. Imaging's field
    and the column of a list to reconcile are named after it. To add a type, add it here and give
    `Keys` a field of the same name in lower case.
    """

    CLAIM = "CLAIM NUMBER"
    PERSON = "PERSON ID"
    POLICY = "POLICY NUMBER"
    AGENCY = "AGENCY NUMBER"
    GROUP = "GROUP ACRONYM"

    @property
    def heading(self) -> str:
        """As a spreadsheet's column is headed: "Claim Number"."""
        return self.title()

    @property
    def imaging_field(self) -> str:
        """As Imaging names it, unless the settings say otherwise: "ClaimNumber"."""
        return self.heading.replace(" ", "")

    def is_broader_than(self, other: "KeyType") -> bool:
        """Whether one such key's documents can bear many of the other, as a policy has claims."""
        return _PRECEDENCE.index(self) > _PRECEDENCE.index(other)


_PRECEDENCE = tuple(KeyType)
_FIELD_NAMES = tuple(kind.name.lower() for kind in KeyType)
_values_of = attrgetter(*_FIELD_NAMES)

# The types by which OnBase can find documents, in their order of precedence (INF-002).
QUERY_TYPES = tuple(kind for kind in KeyType if kind is not KeyType.PERSON)


def names_of(kinds: Iterable[KeyType]) -> str:
    """Lists the types for a message, as in "claim, policy, agency or group"."""
    *others, last = (kind.name.lower() for kind in kinds)
    return f"{', '.join(others)} or {last}"


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    """A key is spelled as Imaging gave it. Letter case and padding do not make it another key."""

    type: KeyType
    value: str

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Key)
            and self.type is other.type
            and (self.value == other.value or canonical(self.value) == canonical(other.value))
        )

    def __hash__(self) -> int:
        return hash(canonical(self.value))

    def __str__(self) -> str:
        return f"{self.type.lower()} {self.value}"


@dataclass(frozen=True, slots=True)
class Keys:
    """These are the key fields of a record, or of one of its updates."""

    claim: str | None = None
    person: str | None = None
    policy: str | None = None
    agency: str | None = None
    group: str | None = None

    @staticmethod
    def of(values: Mapping[KeyType, str | None]) -> "Keys":
        return Keys(**{kind.name.lower(): value for kind, value in values.items()})

    def by_precedence(self) -> tuple[Key, ...]:
        return _keys_by_precedence(_values_of(self))

    @property
    def trigger(self) -> Key | None:
        """The first key by precedence, which the legacy job calls the record's trigger."""
        return next(iter(self.by_precedence()), None)

    @property
    def query(self) -> Key | None:
        """The key that finds the documents. A person id never does (INF-002)."""
        return next((key for key in self.by_precedence() if key.type in QUERY_TYPES), None)


@lru_cache(maxsize=64)  # a record's keys are asked for several times in each of its events
def _keys_by_precedence(values: tuple[str | None, ...]) -> tuple[Key, ...]:
    given = zip(_PRECEDENCE, values, strict=True)
    return tuple(Key(kind, value) for kind, value in given if value and not is_blank(value))


def danger_in(key: str) -> str | None:
    """Says why a key must not be sent to OnBase, as when it could match other claims' documents."""
    if is_blank(key):
        return "is blank"
    if "*" in key or "?" in key:
        return f'"{key}" holds an OnBase wildcard (* or ?)'
    if character := outside_xml(key):
        return f"holds {character}, which XML cannot carry"
    return None
