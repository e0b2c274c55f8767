"""The business rules, as the feature files state them for analysts and auditors."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

RULE_ID = re.compile(r"\b([A-Z][A-Z0-9-]+-[0-9]{3})\b")

Rows = tuple[tuple[str, ...], ...]


class RuleBasis(StrEnum):
    """Where a rule comes from. Rules are listed in this order.

    A feature file gives its basis as a tag, such as @inferred. With no such tag it is SPECIFIED.
    """

    SPECIFIED = "specified"
    RECONSTRUCTED = "reconstructed"
    INFERRED = "inferred"
    DEPARTURE = "departure"
    ADDITION = "addition"

    @property
    def meaning(self) -> str:
        return _MEANINGS[self]


_MEANINGS = {
    RuleBasis.SPECIFIED: "The legacy specification states it.",
    RuleBasis.RECONSTRUCTED: "The legacy specification cites it, and its steps imply it.",
    RuleBasis.INFERRED: "The legacy specification leaves it open; confirm it before going live.",
    RuleBasis.DEPARTURE: "It changes what the legacy jobs did, on purpose.",
    RuleBasis.ADDITION: "It adds something that the legacy jobs did not have.",
}


@dataclass(frozen=True)
class Passage:
    """One part of a rule's statement: a paragraph, a list or a table. The other two are empty."""

    paragraph: str = ""
    bullets: tuple[str, ...] = ()
    table: Rows = ()


@dataclass(frozen=True)
class ScenarioStep:
    """One Given, When or Then line, with the table beneath it if it has one."""

    keyword: str
    text: str
    table: Rows


@dataclass(frozen=True)
class Scenario:
    """An example of a rule. The steps that all of its examples share are named "Background"."""

    name: str
    description: str
    steps: tuple[ScenarioStep, ...]
    examples: tuple[Rows, ...]


@dataclass(frozen=True)
class Rule:
    """One feature file: the statement of a rule, and the examples that the tests run."""

    id: str
    title: str
    area: str
    basis: RuleBasis
    statement: tuple[Passage, ...]
    scenarios: tuple[Scenario, ...]

    @property
    def rules_named(self) -> list[str]:
        """The ids of the other rules that this one mentions."""
        named = chain.from_iterable(map(RULE_ID.findall, self._texts()))
        return sorted(set(named) - {self.id})

    def mentions(self, text: str) -> bool:
        """Whether the text occurs anywhere in the rule, in any letter case."""
        return any(text.casefold() in part.casefold() for part in self._texts())

    def _texts(self) -> Iterator[str]:
        yield from (self.id, self.title)
        for passage in self.statement:
            yield from (passage.paragraph, *passage.bullets, *chain(*passage.table))
        for scenario in self.scenarios:
            yield from (scenario.name, scenario.description)
            for step in scenario.steps:
                yield from (step.text, *chain(*step.table))
            for table in scenario.examples:
                yield from chain(*table)


def search_rules(book: list[Rule], text: str) -> list[Rule]:
    """The rules that mention the text. The name of a basis finds the rules that have that basis."""
    of_basis = [rule for rule in book if rule.basis == text.casefold()]
    return of_basis or [rule for rule in book if rule.mentions(text)]
