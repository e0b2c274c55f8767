"""What a change is about: a claim, person, policy, agency or group (BR-OBKS-006)."""

from dataclasses import dataclass
from enum import StrEnum

from domain.text import is_blank, outside_xml


class KeyType(StrEnum):
    """Each value but PERSON is also the name of the OnBase keyword that holds the key."""

    CLAIM = "CLAIM NUMBER"
    PERSON = "PERSON ID"
    POLICY = "POLICY NUMBER"
    AGENCY = "AGENCY NUMBER"
    GROUP = "GROUP ACRONYM"


QUERY_TYPES = frozenset(KeyType) - {KeyType.PERSON}


@dataclass(frozen=True, slots=True)
class Key:
    type: KeyType
    value: str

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
        fields = (
            (KeyType.CLAIM, self.claim),
            (KeyType.PERSON, self.person),
            (KeyType.POLICY, self.policy),
            (KeyType.AGENCY, self.agency),
            (KeyType.GROUP, self.group),
        )
        return [Key(kind, value) for kind, value in fields if value and not is_blank(value)]

    @property
    def trigger(self) -> Key | None:
        return next(iter(self.by_precedence()), None)

    @property
    def query(self) -> Key | None:
        """The key that finds the documents. A person id never does (INF-002)."""
        return next((key for key in self.by_precedence() if key.type in QUERY_TYPES), None)


def danger_in(key: str) -> str | None:
    """Why a key must not reach OnBase, where it could match other claims' documents."""
    if is_blank(key):
        return "is blank"
    if "*" in key or "?" in key:
        return f'"{key}" holds an OnBase wildcard (* or ?)'
    if character := outside_xml(key):
        return f"holds {character}, which XML cannot carry"
    return None
