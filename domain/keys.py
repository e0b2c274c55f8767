"""What a change is about: a claim, person, policy, agency or group (BR-OBKS-006)."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from domain.text import canonical, is_blank, outside_xml


class KeyType(StrEnum):
    """Each value but PERSON is also the name of the OnBase keyword that holds the key."""

    CLAIM = "CLAIM NUMBER"
    PERSON = "PERSON ID"
    POLICY = "POLICY NUMBER"
    AGENCY = "AGENCY NUMBER"
    GROUP = "GROUP ACRONYM"

    def is_broader_than(self, other: "KeyType") -> bool:
        """Whether one such key's documents can bear many of the other, as a policy has claims."""
        return _PRECEDENCE.index(self) > _PRECEDENCE.index(other)


_PRECEDENCE = KeyType.CLAIM, KeyType.PERSON, KeyType.POLICY, KeyType.AGENCY, KeyType.GROUP
QUERY_TYPES = frozenset(KeyType) - {KeyType.PERSON}


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    """A key, spelled as Imaging gave it. Letter case and padding do not make it another key."""

    type: KeyType
    value: str

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Key)
            and self.type is other.type
            and canonical(self.value) == canonical(other.value)
        )

    def __hash__(self) -> int:
        return hash(canonical(self.value))

    def __str__(self) -> str:
        return f"{self.type.lower()} {self.value}"


@dataclass(frozen=True, slots=True)
class Keys:
    """The key fields of a record, or of one of its updates."""

    claim: str | None = None
    person: str | None = None
    policy: str | None = None
    agency: str | None = None
    group: str | None = None

    def by_precedence(self) -> list[Key]:
        return list(self._given())

    @property
    def trigger(self) -> Key | None:
        return next(self._given(), None)

    @property
    def query(self) -> Key | None:
        """The key that finds the documents. A person id never does (INF-002)."""
        return next((key for key in self._given() if key.type in QUERY_TYPES), None)

    def _given(self) -> Iterator[Key]:
        values = self.claim, self.person, self.policy, self.agency, self.group
        for kind, value in zip(_PRECEDENCE, values, strict=True):
            if value and not is_blank(value):
                yield Key(kind, value)


def danger_in(key: str) -> str | None:
    """Why a key must not reach OnBase, where it could match other claims' documents."""
    if is_blank(key):
        return "is blank"
    if "*" in key or "?" in key:
        return f'"{key}" holds an OnBase wildcard (* or ?)'
    if character := outside_xml(key):
        return f"holds {character}, which XML cannot carry"
    return None
