"""Imaging's two queues, as the jobs use them and as `check` inspects them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain
from typing import Any

from adapters.imaging import routes
from adapters.imaging.client import ImagingClient
from adapters.imaging.dialect import Dialect, Fields, Names
from adapters.imaging.listing import ListingReader
from adapters.imaging.records import queued_time, read_claim, read_record
from adapters.imaging.routes import Values
from adapters.imaging.selectors import MISSING, UNREADABLE, as_list
from application.ports.remotes import FieldSurvey
from domain.keywords.records import Record
from domain.retention.claims import DueClaim


class ImagingApi:
    """The keyword queue and the retention queue."""

    def __init__(self, client: ImagingClient, listings: ListingReader, dialect: Dialect) -> None:
        self._client = client
        self._listings = listings
        self._dialect = dialect
        self._routes = dialect.routes

    def clear_invalid_persons(self) -> list[Record]:
        route = self._routes["clear"]
        if not route.is_list:
            self._client.command(route, {})
            return []
        records = (
            read_record(record_id, items, self._dialect, count_documents=False)
            for record_id, items in self._listings.read(route, {}, self._dialect.record).items()
        )
        return [replace(record, defect=None) for record in records]  # nothing is decided from them

    def unprocessed(self, *, count_documents: bool) -> list[Record]:
        values = routes.for_listing(count_documents=count_documents)
        listing = self._listings.read(self._routes["unprocessed"], values, self._dialect.record)
        return [
            read_record(record_id, items, self._dialect, count_documents=count_documents)
            for record_id, items in listing.items()
        ]

    def mark_processed(self, record_id: int) -> None:
        self._client.command(self._routes["mark"], routes.for_mark(record_id))

    def due_claims(self, day: date) -> list[DueClaim]:
        values = routes.for_retention_listing(day)
        listing = self._listings.read(self._routes["retention_list"], values, self._dialect.claim)
        return [read_claim(claim_id, items, self._dialect) for claim_id, items in listing.items()]

    def mark_retained(self, ids: Sequence[int], audit_user: str) -> None:
        values = routes.for_retention_mark(ids, audit_user)
        self._client.command(self._routes["retention_mark"], values)


class ApiSurvey:
    """Reads the listings for `check`, and notes which fields came and which did not."""

    def __init__(self, client: ImagingClient, listings: ListingReader, dialect: Dialect) -> None:
        self._client = client
        self._listings = listings
        self._dialect = dialect

    def records(self, *, count_documents: bool) -> tuple[list[Record], list[FieldSurvey]]:
        dialect, values = self._dialect, routes.for_listing(count_documents=count_documents)
        listing = self._listings.read(dialect.routes["unprocessed"], values, dialect.record)
        items = list(chain(*listing.values()))
        lists = (as_list(Fields(item, dialect.record, []).raw("KeywordUpdates")) for item in items)
        updates = [u for updates in lists for u in updates or () if isinstance(u, dict)]
        records = [
            read_record(record_id, appearances, dialect, count_documents=count_documents)
            for record_id, appearances in listing.items()
        ]
        return records, [
            _survey(dialect.record, items, ["Queued"] * (dialect.record["Queued"] == "Queued")),
            _survey(dialect.update, updates, [] if count_documents else ["DocumentCount"]),
        ]

    def claims(self, day: date) -> tuple[list[DueClaim], list[FieldSurvey]]:
        dialect, values = self._dialect, routes.for_retention_listing(day)
        listing = self._listings.read(dialect.routes["retention_list"], values, dialect.claim)
        claims = [read_claim(claim_id, items, dialect) for claim_id, items in listing.items()]
        return claims, [_survey(dialect.claim, list(chain(*listing.values())))]

    def keyword_requests(self, record_id: int) -> dict[str, str]:
        mark = self._request("mark", routes.for_mark(record_id))
        return {"clear": self._request("clear", {}), "mark": mark}

    def retention_requests(self, ids: list[int], audit_user: str) -> dict[str, str]:
        return {"mark": self._request("retention_mark", routes.for_retention_mark(ids, audit_user))}

    def _request(self, name: str, values: Values) -> str:
        request = self._client.prepare(self._dialect.routes[name], values)
        body = f"the body {request.body}" if request.body else "no body"
        return f"{request.route.method} {request.url.raw_path.decode()} with {body}"


def _survey(names: Names, items: list[dict[str, Any]], optional: Iterable[str] = ()) -> FieldSurvey:
    wanted = [name for name in names.selectors if name not in optional] if items else []
    came: dict[str, None] = {}
    for item in items:
        came |= dict.fromkeys(item)
        if wanted:
            fields = Fields(item, names, [])
            wanted = [name for name in wanted if not _has(fields, name)]
    read = set[str]().union(*(selector.names for selector in names.selectors.values()))
    # $id, @odata.etag and their like are the serializer's own.
    unknown = [name for name in came if name.lower() not in read and name[:1] not in ("$", "@")]
    never_got = {f"{names.setting}.{name}": names[name] for name in wanted}
    return FieldSurvey(names.kind, len(items), unknown, never_got)


def _has(fields: Fields, name: str) -> bool:
    value = fields.raw(name)
    if name == "Queued":
        return queued_time(value) is not None
    return value is not MISSING and value is not UNREADABLE
