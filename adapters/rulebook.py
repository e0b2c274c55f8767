"""Reads the rules from the feature files that the tests run."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from gherkin.errors import ParserError
from gherkin.parser import Parser

from application.audit.rulebook import (
    RULE_ID,
    Passage,
    Rows,
    Rule,
    RuleBasis,
    Scenario,
    ScenarioStep,
)
from application.errors import SyncError

AREAS = {
    "keyword_sync": "Keyword job",
    "retention": "Retention job",
    "operation": "Operation",
    "audit": "Audit",
}


def read_rules(features: Path) -> list[Rule]:
    """All rules, by basis and then by id, so that the specification's come first."""
    book = [
        _rule(file, area)
        for folder, area in AREAS.items()
        for file in sorted((features / folder).glob("*.feature"))
    ]
    return sorted(book, key=lambda rule: (list(RuleBasis).index(rule.basis), rule.id))


def _rule(file: Path, area: str) -> Rule:
    try:
        document: Any = Parser().parse(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SyncError(f"{file} must be saved as UTF-8.") from error
    except ParserError as error:
        raise SyncError(f"{file} is not valid Gherkin: {_one_line(str(error))}") from error
    feature = document.get("feature", {})
    tags = [tag["name"].removeprefix("@") for tag in feature.get("tags", ())]
    ids = list(filter(RULE_ID.fullmatch, tags))
    if len(ids) != 1:
        raise SyncError(f"{file} must be tagged with exactly one rule id.")
    children = (child.get("background") or child["scenario"] for child in feature["children"])
    scenarios = tuple(map(_scenario, children))
    names = [scenario.name for scenario in scenarios]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        # The test runner knows a scenario by its title, and would run only the last of them.
        raise SyncError(f'{file} has two scenarios titled "{repeated}". Give each its own title.')
    return Rule(
        id=ids[0],
        title=feature["name"],
        area=area,
        basis=next((basis for basis in RuleBasis if basis in tags), RuleBasis.SPECIFIED),
        statement=tuple(_passages(feature["description"])),
        scenarios=scenarios,
    )


def _passages(description: str) -> Iterator[Passage]:
    """Blank lines divide a statement. Table rows begin with "|", and list items with "- "."""
    for has_text, group in groupby(map(str.strip, description.splitlines()), bool):
        if not has_text:
            continue
        lines = list(group)
        text = "\n".join(lines)
        if text.startswith("|"):
            rows = (line.strip("|").split("|") for line in lines)
            yield Passage(table=tuple(tuple(map(str.strip, row)) for row in rows))
        elif text.startswith("- "):
            items = re.split("^- ", text, flags=re.MULTILINE)[1:]
            yield Passage(bullets=tuple(map(_one_line, items)))
        else:
            yield Passage(paragraph=_one_line(text))


def _scenario(node: Mapping[str, Any]) -> Scenario:
    steps = (
        ScenarioStep(
            step["keyword"].strip(), step["text"], _rows(step.get("dataTable", {}).get("rows", ()))
        )
        for step in node["steps"]
    )
    examples = (_rows([e["tableHeader"], *e["tableBody"]]) for e in node.get("examples", ()))
    return Scenario(
        name=node["name"] or node["keyword"],
        description=_one_line(node["description"]),
        steps=tuple(steps),
        examples=tuple(examples),
    )


def _rows(rows: Iterable[Mapping[str, Any]]) -> Rows:
    return tuple(tuple(cell["value"] for cell in row["cells"]) for row in rows)


def _one_line(text: str) -> str:
    return " ".join(text.split())
