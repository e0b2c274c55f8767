"""The five requests that Imaging is sent, and what each one's placeholders stand for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from adapters.imaging.placeholders import Values, fill_json, fill_path
from adapters.imaging.selectors import Selector


@dataclass(frozen=True)
class Route:
    name: str
    purpose: str  # as messages call it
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
