"""The routes and field names of a site's Imaging API. Nearly all are assumed, so all can be set."""

from collections.abc import Callable, Mapping
from typing import Any

from adapters.imaging.fields import Names
from adapters.imaging.route_settings import known, set_route
from adapters.imaging.routes import ROUTES
from adapters.imaging.selectors import Selector
from application.errors import SettingsError
from domain.keywords.flags import Flags, default_flags

FIELDS = {
    "record": (
        "Id", "DocTypeGroup", "OnBaseKeyword", "PriorValue", "NewValue", "ClaimNumber", "PersonId",
        "PolicyNumber", "AgencyNumber", "GroupAcronym", "KeywordUpdates", "Queued",
    ),
    "update": ("ClaimNumber", "PolicyNumber", "AgencyNumber", "GroupAcronym", "DocumentCount"),
    "claim": ("Id", "ClaimNumber", "CloseDate"),
}  # fmt: skip
MARK_FIELDS = {"Ids": "{ids}", "User": "{user}"}

_EVERY_FIELD = tuple(dict.fromkeys(name for names in FIELDS.values() for name in names))


class Dialect:
    def __init__(
        self,
        routes: Mapping[str, Any] | None = None,
        fields: Mapping[str, Any] | None = None,
        *,
        omits_nulls: bool = False,
        flags: Callable[[], Flags] = default_flags,
    ) -> None:
        self.flags = flags  # asked for only when a keyword record is read
        self.omits_nulls = omits_nulls
        fields = known("imaging.fields", fields or {}, (*_EVERY_FIELD, *MARK_FIELDS, *FIELDS))
        self.record = _names("record", fields, omits_nulls)
        self.update = _names("update", fields, omits_nulls)
        self.claim = _names("claim", fields, omits_nulls)

        routes = known("imaging.routes", routes or {}, tuple(ROUTES))
        body = {_text("imaging.fields", fields, name): value for name, value in MARK_FIELDS.items()}
        self.routes = {
            name: set_route(route, routes.get(name, {}), body if name == "retention_mark" else None)
            for name, route in ROUTES.items()
        }


def _names(kind: str, shared: dict[str, Any], omits_nulls: bool) -> Names:
    """A kind's own table beats the one for every object."""
    setting = f"imaging.fields.{kind}"
    if not isinstance(given := shared.get(kind, {}), dict):
        raise SettingsError(f"{setting} must be a table of field names, as in [{setting}].")
    own = known(setting, given, FIELDS[kind])

    selectors = {}
    for name in FIELDS[kind]:
        where, table = (setting, own) if name in own else ("imaging.fields", shared)
        selectors[name] = Selector(f"{where}.{name}", _text(where, table, name))
    return Names(kind, selectors, omits_nulls=omits_nulls)


def _text(setting: str, table: dict[str, Any], name: str) -> str:
    if not isinstance(text := table.get(name, name), str):
        raise SettingsError(f"{setting}.{name} must be text: the field's name, or JMESPath.")
    return text.strip()
