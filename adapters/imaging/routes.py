"""The five requests that Imaging is sent: their defaults, and how a site's settings change them.

A route's path and body hold placeholders such as `{id}`. A mistake in a route is reported when the
settings are read, before any call is made.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from string import Formatter
from typing import Any, NamedTuple
from urllib.parse import quote

from adapters.imaging.selectors import Selector
from application.errors import SettingsError

Values = Mapping[str, object]

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
LISTING_KEYS = ("path", "method", "body", "success", "items", "next")
MARK_KEYS = ("path", "method", "body", "success", "each")


@dataclass(frozen=True)
class Route:
    """One of the five requests. docs/imaging.md describes the fields, which are its settings."""

    name: str
    purpose: str  # what messages call it
    method: str
    path: str
    body: object = None
    each: object = None
    is_list: bool = True
    items: Selector | None = None
    next: Selector | None = None
    success: Selector | None = None

    @property
    def setting(self) -> str:
        return f"imaging.routes.{self.name}"

    @property
    def is_mark(self) -> bool:
        return self.name in ("mark", "retention_mark")

    def path_for(self, values: Values) -> str:
        return fill_path(self.path, values)

    def body_for(self, values: Values) -> str | None:
        ids = values.get("ids")
        if self.each is not None and isinstance(ids, list):
            content = [fill_json(self.each, {**values, "id": each_id}) for each_id in ids]
        else:
            content = fill_json(self.body, values)
        return None if content is None else json.dumps(content, allow_nan=False)


ROUTES = {
    route.name: route
    for route in (
        Route(
            "clear",
            "the clearing of unknown persons",
            "POST",
            "ImageKeywordSyncs/ProcessInvalidPersonKeywordSyncs",
        ),
        Route(
            "unprocessed",
            "the listing",
            "GET",
            "ImageKeywordSyncs/Unprocessed?getDocumentCount={count_documents}",
        ),
        Route("mark", "the mark", "POST", "ImageKeywordSyncs/MarkProcessed?id={id}"),
        Route(
            "retention_list",
            "the retention listing",
            "GET",
            "ThirdPartyRetention/toProcess?month={month}&day={day}&year={year}",
        ),
        Route("retention_mark", "the mark", "PUT", "ThirdPartyRetention/processed/mark"),
    )
}


def for_listing(*, count_documents: bool) -> Values:
    return {"count_documents": count_documents}


def for_mark(record_id: int) -> Values:
    return {"id": record_id, "ids": [record_id]}


def for_retention_listing(day: date) -> Values:
    return {"date": day, "year": day.year, "month": day.month, "day": day.day}


def for_retention_mark(ids: Sequence[int], audit_user: str) -> Values:
    return {"ids": list(ids), "user": audit_user}


class _Placeholders(NamedTuple):
    """The placeholders that one route may use, with example values, and those that it must."""

    example: Values
    required: tuple[set[str], ...] = ()  # any one of these sets


# A request that left out its ids or its date would act on something else.
_PLACEHOLDERS = {
    "clear": _Placeholders({}),
    "unprocessed": _Placeholders(for_listing(count_documents=True)),
    "mark": _Placeholders(for_mark(1), ({"id"}, {"ids"})),
    "retention_list": _Placeholders(
        for_retention_listing(date(2000, 1, 1)), ({"date"}, {"year", "month", "day"})
    ),
    "retention_mark": _Placeholders(for_retention_mark([1], "user"), ({"ids"},)),
}


def with_known_keys(
    setting: str, given: Mapping[str, Any], names: tuple[str, ...]
) -> dict[str, Any]:
    """Refuses unknown keys, and restores the letter case that an environment variable loses."""
    spelling = {name.lower(): name for name in names}
    for name in given:
        if name.lower() not in spelling:
            raise SettingsError(
                f"{setting}.{name} is not a setting. Known names: {', '.join(names)}."
            )
    return {spelling[name.lower()]: value for name, value in given.items()}


def configure_route(default: Route, given: Any, usual_body: object = None) -> Route:
    """Applies a site's setting, which is a path or a table, to a default route.

    `usual_body` is sent unless the site puts the ids somewhere else.
    """
    keys = MARK_KEYS if default.is_mark else LISTING_KEYS
    table = with_known_keys(
        default.setting, given if isinstance(given, dict) else {"path": given}, keys
    )

    def text(key: str, fallback: str = "") -> str:
        if not isinstance(value := table.get(key, fallback), str):
            raise SettingsError(f"{default.setting}.{key} must be text.")
        return value.strip()

    def selector(key: str) -> Selector | None:
        return Selector(f"{default.setting}.{key}", text(key)) if key in table else None

    is_list = str(table.get("items")).lower() != "false"
    route = replace(
        default,
        method=text("method", default.method).upper(),
        path=text("path", default.path),
        body=table.get("body"),
        each=table.get("each"),
        is_list=is_list,
        items=selector("items") if is_list else None,
        next=selector("next"),
        success=selector("success"),
    )
    if route.body is route.each is None and "{ids" not in route.path:
        route = replace(route, body=usual_body)
    if problem := _wrong_request(route) or _wrong_placeholders(route):
        raise SettingsError(f"{route.setting}{problem}.")
    return route


def _wrong_request(route: Route) -> str | None:
    if route.method not in METHODS:
        return f".method must be one of {', '.join(METHODS)}"
    if "://" in route.path or "#" in route.path:
        return ".path must be relative to imaging.url, with no #"
    if route.body is not None and route.each is not None:
        return ".body and .each cannot both be set"
    if route.method == "GET" and not (route.body is route.each is None):
        return '.method is GET, which has no body. Set it to "POST", or put everything in the path'
    if route.name != "clear" and not route.is_list:
        return ".items must say where the list is. Only clear takes false"
    return None


def _wrong_placeholders(route: Route) -> str | None:
    example, required = _PLACEHOLDERS[route.name]
    try:
        used, in_each = placeholders_in([route.path, route.body]), placeholders_in(route.each)
        if unknown := (used | (in_each - {"id"})) - example.keys():
            allowed = _listed(set(example)) or "none"
            hint = ", and {id} under each" if route.name == "retention_mark" else ""
            return f" cannot hold {_listed(unknown)}. Its placeholders are: {allowed}{hint}"
        route.path_for(example)
        route.body_for(example)
    except (ValueError, LookupError, TypeError) as error:
        return f" cannot be filled in ({error}). A brace that is only text is written twice"
    if route.each is not None:
        return None if "id" in in_each else ".each must hold {id}"
    if required and not any(names <= used for names in required):
        return f".path or .body must hold {', or '.join(map(_listed, required))}"
    return None


def _listed(names: set[str]) -> str:
    return " and ".join(f"{{{name}}}" for name in sorted(names))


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
    """Fills in a body. A value that is only a placeholder keeps its type: "{id}" is a number."""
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
    """Writes a list as `7,8`, and a boolean as `true` or `false`."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return ",".join(format(each, format_spec) for each in value)
        return str(value).lower() if isinstance(value, bool) else format(value, format_spec)


class _PathFormatter(_TextFormatter):
    """Formats as `_TextFormatter` does, and then percent-encodes each value."""

    def format_field(self, value: Any, format_spec: str) -> str:
        return quote(super().format_field(value, format_spec), safe=",")
