"""A site's own routes and field names, and the reading of one JSON object by those names.

The Imaging API is in-house and has no published description, so every name can be set.
"""

import re
from collections.abc import Callable, Mapping
from typing import Any

from adapters.imaging.routes import ROUTES, configure_route, with_known_keys
from adapters.imaging.selectors import MISSING, Selector
from application.errors import SettingsError
from domain.keys import QUERY_TYPES, KeyType
from domain.keywords.flags import Flags, default_flags

FIELDS = {
    "record": (
        "Id", "DocTypeGroup", "OnBaseKeyword", "PriorValue", "NewValue",
        *(kind.imaging_field for kind in KeyType), "KeywordUpdates", "Queued",
    ),
    "update": (*(kind.imaging_field for kind in QUERY_TYPES), "DocumentCount"),
    "claim": ("Id", "ClaimNumber", "CloseDate"),
}  # fmt: skip
MARK_FIELDS = {"Ids": "{ids}", "User": "{user}"}

_EVERY_FIELD = tuple(dict.fromkeys(name for names in FIELDS.values() for name in names))

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)(?:\.0+)?")
_MAX_ID_DIGITS = 18
_DATES = ("CloseDate", "Queued")  # a faulty date never fails its entry


class Names:
    """What the site calls each field of one kind of object."""

    def __init__(self, kind: str, selectors: dict[str, Selector]) -> None:
        self.kind = kind
        self.setting = f"imaging.fields.{kind}"
        self.selectors = selectors
        self.lowered = {name: selector.text.lower() for name, selector in selectors.items()}

    def __getitem__(self, name: str) -> str:
        return self.selectors[name].text


class Dialect:
    """The routes and field names of one site's Imaging API."""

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
        fields = with_known_keys(
            "imaging.fields", fields or {}, (*_EVERY_FIELD, *MARK_FIELDS, *FIELDS)
        )
        self.record = _names("record", fields)
        self.update = _names("update", fields)
        self.claim = _names("claim", fields)

        routes = with_known_keys("imaging.routes", routes or {}, tuple(ROUTES))
        body = {_text("imaging.fields", fields, name): value for name, value in MARK_FIELDS.items()}
        self.routes = {
            name: configure_route(
                route, routes.get(name, {}), body if name == "retention_mark" else None
            )
            for name, route in ROUTES.items()
        }


class Fields:
    """One JSON object, read field by field.

    Names match in any letter case. A field that cannot be read gives None, and adds to `problems`.
    """

    def __init__(self, item: dict[str, Any], names: Names, problems: list[str]) -> None:
        self.problems = problems
        self.names = names
        self._item = item
        self._values = {name.lower(): value for name, value in item.items()}
        if len(self._values) < len(item):
            needed = {theirs for ours, theirs in names.lowered.items() if ours not in _DATES}
            for name, value in item.items():
                if name.lower() in needed and self._values[name.lower()] != value:
                    problems.append(f"{name} is given twice, with different values")

    def raw(self, name: str) -> Any:
        value = self._values.get(self.names.lowered[name], MISSING)
        return self.names.selectors[name].evaluate(self._item) if value is MISSING else value

    def text(self, name: str) -> str | None:
        return self._text(name, self.raw(name))

    def key(self, name: str) -> str | None:
        """A key that is the number 0 is absent. A decimal column's 7001.0 is the key 7001."""
        value = self.raw(name)
        if value is None or type(value) is str:
            return value
        if (text := self._text(name, value)) is None:
            return None
        whole = _WHOLE_NUMBER.fullmatch(text)
        key = whole[1] if whole else text
        return None if key == "0" else key

    def integer(self, name: str) -> int | None:
        whole = _WHOLE_NUMBER.fullmatch(str(self.raw(name)).strip())
        return int(whole[1]) if whole and len(whole[1]) <= _MAX_ID_DIGITS else None

    def _text(self, name: str, value: Any) -> str | None:
        if value is None or value is MISSING:
            return None
        if isinstance(value, str) or type(value) is int:
            return str(value)
        self.problems.append(f"{self.names[name]} is neither text nor a number")
        return None


def id_of(item: dict[str, Any], names: Names) -> int | None:
    value = item.get(names["Id"])
    if type(value) is int and 0 <= value < 10**_MAX_ID_DIGITS:  # the usual case, made fast
        return value
    return Fields(item, names, []).integer("Id")


def _names(kind: str, shared: dict[str, Any]) -> Names:
    """A name in `[imaging.fields.KIND]` overrides the one in `[imaging.fields]`."""
    setting = f"imaging.fields.{kind}"
    if not isinstance(given := shared.get(kind, {}), dict):
        raise SettingsError(f"{setting} must be a table of field names, as in [{setting}].")
    own = with_known_keys(setting, given, FIELDS[kind])

    selectors = {}
    for name in FIELDS[kind]:
        where, table = (setting, own) if name in own else ("imaging.fields", shared)
        selectors[name] = _field_selector(f"{where}.{name}", name, _text(where, table, name))
    return Names(kind, selectors)


def _field_selector(setting: str, name: str, text: str) -> Selector:
    """Refuses JMESPath that could make a value out of a misspelt name, such as `A.to || A.Alt`."""
    selector = Selector(setting, text)
    if (expression := selector.expression) is None:
        return selector
    if name == "KeywordUpdates":
        is_safe = expression.is_projected_path
        allowed = 'a name, a dotted path or a projection, such as "Updates[*].Row"'
    else:
        is_safe, allowed = expression.is_path, 'a name or a dotted path, such as "Change.To"'
    if not is_safe:
        raise SettingsError(
            f"{setting} must be {allowed}. Other JMESPath could hide a misspelt name, and so "
            "send a wrong value."
        )
    return selector


def _text(setting: str, table: dict[str, Any], name: str) -> str:
    if not isinstance(text := table.get(name, name), str):
        raise SettingsError(f"{setting}.{name} must be text: the field's name, or a dotted path.")
    return text.strip()
