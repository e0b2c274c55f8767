"""The `{id}` and the like in a route's path and body."""

from collections.abc import Mapping
from datetime import date
from string import Formatter
from typing import Any
from urllib.parse import quote

Values = Mapping[str, object]


def placeholders_in(template: Any) -> set[str]:
    """Raises ValueError for a brace without its partner."""
    if isinstance(template, str):
        return {name for _, name, _, _ in Formatter().parse(template) if name is not None}
    if isinstance(template, dict):
        template = list(template.values())
    return set().union(*map(placeholders_in, template)) if isinstance(template, list) else set()


def fill_path(template: str, values: Values) -> str:
    return _PathFormatter().vformat(template, (), values)


def fill_json(template: Any, values: Values) -> Any:
    """A value that is only a placeholder keeps its type."""
    if isinstance(template, dict):
        return {name: fill_json(inner, values) for name, inner in template.items()}
    if isinstance(template, list):
        return [fill_json(inner, values) for inner in template]
    value = template
    if isinstance(template, str):
        name = template[1:-1]
        is_whole = template == f"{{{name}}}" and name in values
        value = values[name] if is_whole else _TextFormatter().vformat(template, (), values)
    return value.isoformat() if isinstance(value, date) else value


class _TextFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return ",".join(format(each, format_spec) for each in value)
        return str(value).lower() if isinstance(value, bool) else format(value, format_spec)


class _PathFormatter(_TextFormatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return quote(super().format_field(value, format_spec), safe=",")
