"""The rules as the feature files state them."""

import re
from dataclasses import dataclass
from enum import StrEnum

Table = tuple[tuple[str, ...], ...]

RULE_ID = re.compile(r"\b([A-Z][A-Z0-9-]+-[0-9]{3})\b")


class Basis(StrEnum):
    """Where a rule comes from. Each value but SPECIFIED is a Gherkin tag."""

    SPECIFIED = "specified"
    RECONSTRUCTED = "reconstructed"
    INFERRED = "inferred"
    DEPARTURE = "departure"

    @property
    def meaning(self) -> str:
        return _MEANING[self]


_MEANING = {
    Basis.SPECIFIED: "The legacy specification states it.",
    Basis.RECONSTRUCTED: "The legacy specification cites it, and its steps imply it.",
    Basis.INFERRED: "The legacy specification leaves it open; confirm it before going live.",
    Basis.DEPARTURE: "It differs from the legacy jobs, or adds to them, on purpose.",
}


@dataclass(frozen=True)
class Step:
    keyword: str
    text: str
    table: Table


@dataclass(frozen=True)
class Scenario:
    """A background is listed as a scenario named "Background"."""

    name: str
    steps: tuple[Step, ...]
    examples: tuple[Table, ...]


@dataclass(frozen=True)
class Rule:
    id: str
    title: str
    area: str
    basis: Basis
    description: str
    scenarios: tuple[Scenario, ...]
