"""A route as the site has set it: a path, or a table. A mistake is named before any call."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from adapters.imaging import routes
from adapters.imaging.placeholders import Values, placeholders_in
from adapters.imaging.routes import Route
from adapters.imaging.selectors import Selector
from application.errors import SettingsError

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
LISTING_KEYS = ("path", "method", "body", "success", "items", "next")
MARK_KEYS = ("path", "method", "body", "success", "each")


class _Placeholders(NamedTuple):
    example: Values
    required: tuple[set[str], ...] = ()  # any one of these sets


# A request that left out its ids or its date would act on something else.
_PLACEHOLDERS = {
    "clear": _Placeholders({}),
    "unprocessed": _Placeholders(routes.for_listing(count_documents=True)),
    "mark": _Placeholders(routes.for_mark(1), ({"id"}, {"ids"})),
    "retention_list": _Placeholders(
        routes.for_retention_listing(date(2000, 1, 1)), ({"date"}, {"year", "month", "day"})
    ),
    "retention_mark": _Placeholders(routes.for_retention_mark([1], "user"), ({"ids"},)),
}


def known(setting: str, given: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """The table under our spelling of its names, since environment variables lose their case."""
    spelling = {name.lower(): name for name in names}
    for name in given:
        if name.lower() not in spelling:
            raise SettingsError(
                f"{setting}.{name} is not a setting. Known names: {', '.join(names)}."
            )
    return {spelling[name.lower()]: value for name, value in given.items()}


def set_route(default: Route, given: Any, usual_body: object = None) -> Route:
    """`usual_body` is sent unless the site puts the ids somewhere else."""
    keys = MARK_KEYS if default.is_mark else LISTING_KEYS
    table = known(default.setting, given if isinstance(given, dict) else {"path": given}, keys)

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
