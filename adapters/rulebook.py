"""The rules, read from the feature files that the tests run."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from gherkin.parser import Parser

from application.audit.rulebook import RULE_ID, Basis, Rule, Scenario, Step, Table
from application.errors import SyncError

AREAS = {
    "keyword_sync": "Keyword job",
    "retention": "Retention job",
    "operation": "Operation",
    "audit": "Audit",
}


def read_rules(features: Path) -> list[Rule]:
    return [
        _rule(file, area)
        for folder, area in AREAS.items()
        for file in sorted((features / folder).glob("*.feature"))
    ]


def _rule(file: Path, area: str) -> Rule:
    feature: Any = Parser().parse(file.read_text(encoding="utf-8-sig"))["feature"]
    tags = [tag["name"].removeprefix("@") for tag in feature["tags"]]
    ids = list(filter(RULE_ID.fullmatch, tags))
    if len(ids) != 1:
        raise SyncError(f"{file} must be tagged with exactly one rule id.")
    children = (child.get("background") or child["scenario"] for child in feature["children"])
    return Rule(
        id=ids[0],
        title=feature["name"],
        area=area,
        basis=next((basis for basis in Basis if basis in tags), Basis.SPECIFIED),
        description=" ".join(feature["description"].split()),
        scenarios=tuple(map(_scenario, children)),
    )


def _scenario(node: Mapping[str, Any]) -> Scenario:
    steps = (
        Step(
            step["keyword"].strip(), step["text"], _table(step.get("dataTable", {}).get("rows", ()))
        )
        for step in node["steps"]
    )
    examples = (_table([e["tableHeader"], *e["tableBody"]]) for e in node.get("examples", ()))
    return Scenario(node["name"] or node["keyword"], tuple(steps), tuple(examples))


def _table(rows: Iterable[Mapping[str, Any]]) -> Table:
    return tuple(tuple(cell["value"] for cell in row["cells"]) for row in rows)
