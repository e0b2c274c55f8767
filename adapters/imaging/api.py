"""Both of Imaging's queues."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from adapters.imaging import routes
from adapters.imaging.claims import read_claim
from adapters.imaging.client import ImagingClient
from adapters.imaging.dialect import Dialect
from adapters.imaging.listing import Listings
from adapters.imaging.records import read_record
from domain.keywords.records import Record
from domain.retention.claims import DueClaim


class ImagingApi:
    def __init__(self, client: ImagingClient, listings: Listings, dialect: Dialect) -> None:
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
