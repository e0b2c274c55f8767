"""The entries on one page of a listing. Where they cannot be found, the error says what fits."""

from typing import Any

from adapters.imaging.fields import Names, id_of
from adapters.imaging.pages import Page
from adapters.imaging.routes import Route
from adapters.imaging.selectors import as_toml, members
from adapters.imaging.values import as_list, shape_of
from application.errors import CallError
from domain.journal.history import Delivery

Items = dict[int, list[dict[str, Any]]]  # each id's appearances, in the listing's order


def entries_by_id(page: Page, names: Names) -> Items:
    items: Items = {}
    for position, item in enumerate(_entries(page), start=1):
        item_id = id_of(item, names) if isinstance(item, dict) else None
        if item_id is None:  # it has no place in the order, so nothing may go ahead of it
            raise CallError(
                f"entry {position} of Imaging's answer to {page.request.what} is {shape_of(item)}, "
                f"and has no whole number in {names['Id']}. Set {names.setting}.Id"
                f"{if_no_list(page.request.route)}",
                Delivery.IN_DOUBT,
            )
        items.setdefault(item_id, []).append(item)
    return items


def if_no_list(route: Route) -> str:
    """The end of an error. Only the clearing can do without its list."""
    remedy = f". If it lists no records, set {route.setting}.items = false"
    return remedy if route.name == "clear" else ""


def _entries(page: Page) -> list[Any]:
    route, answer = page.request.route, page.answer
    found = route.items.find(answer) if route.items and answer is not None else answer
    if route.items and route.items.drops_entries(answer):
        raise page.request.misfit(
            f"{shape_of(answer)}, where {route.setting}.items finds nothing in some entries"
        )
    entries = [] if found is None else as_list(found)
    if entries is not None:
        return entries
    where = f", where {route.setting}.items finds {shape_of(found)}" if route.items else ""
    raise page.request.misfit(
        f"{shape_of(answer)}{where} in place of a JSON list{_remedy(route, answer)}"
    )


def _remedy(route: Route, answer: Any) -> str:
    if as_list(answer) is not None:
        return ". Leave that setting out"
    lengths = {
        path: len(entries)
        for path, _, value in members(answer)
        if (entries := as_list(value)) is not None
    }
    if lengths:
        return f". Set {route.setting}.items = {as_toml(max(lengths, key=lengths.__getitem__))}"
    return if_no_list(route) or f". Check {route.setting}"
