"""The routes and field names of a site's Imaging API. Nearly all are assumed, so all can be set."""

from collections.abc import Mapping
from string import Formatter

from application.errors import SettingsError

ROUTES = {
    "clear": "ImageKeywordSyncs/ProcessInvalidPersonKeywordSyncs",
    "unprocessed": "ImageKeywordSyncs/Unprocessed?getDocumentCount={count_documents}",
    "mark": "ImageKeywordSyncs/MarkProcessed?id={id}",
    "retention_list": "ThirdPartyRetention/toProcess?month={month}&day={day}&year={year}",
    "retention_mark": "ThirdPartyRetention/processed/mark",
}
FIELDS = (
    "Id", "DocTypeGroup", "OnBaseKeyword", "PriorValue", "NewValue", "KeywordUpdates",
    "DocumentCount", "ClaimNumber", "PersonId", "PolicyNumber", "AgencyNumber", "GroupAcronym",
    "CloseDate", "Ids", "User",
)  # fmt: skip


class Dialect:
    def __init__(
        self,
        routes: Mapping[str, str] | None = None,
        fields: Mapping[str, str] | None = None,
        *,
        omits_nulls: bool = False,
    ) -> None:
        self.omits_nulls = omits_nulls
        self._routes = _overridden("routes", ROUTES, routes or {})
        self.fields = _overridden("fields", {name: name for name in FIELDS}, fields or {})
        for name, route in self._routes.items():
            _check_route(name, route)

    def route(self, name: str, **values: object) -> str:
        return self._routes[name].format(**values)


def _overridden(
    table: str, defaults: Mapping[str, str], given: Mapping[str, str]
) -> dict[str, str]:
    names = {name.lower(): name for name in defaults}  # environment variables lose their case
    for name in given:
        if name.lower() not in names:
            known = ", ".join(defaults)
            raise SettingsError(f"imaging.{table}.{name} is not a setting. Known names: {known}.")
    return {**defaults, **{names[name.lower()]: value for name, value in given.items()}}


def _check_route(name: str, route: str) -> None:
    """A route that left out the id or the date would act on something else."""
    try:
        is_sound = _placeholders(route) == _placeholders(ROUTES[name]) and "://" not in route
    except (ValueError, LookupError):
        is_sound = False
    if not is_sound:
        raise SettingsError(
            f"imaging.routes.{name} must be relative to imaging.url, with the placeholders of its "
            f"default: {ROUTES[name]}"
        )


def _placeholders(route: str) -> set[str]:
    names = {name for _, name, _, _ in Formatter().parse(route) if name is not None}
    route.format(**dict.fromkeys(filter(str.isidentifier, names), 0))
    return names
