"""Both of Imaging's queues."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import httpx

from adapters.http.connection import Connection
from adapters.http.reply import Reply
from adapters.imaging.dates import close_date
from adapters.imaging.dialect import Dialect
from adapters.imaging.fields import Fields, parse_json
from adapters.imaging.records import read_record
from adapters.imaging.refusals import says_no
from application.errors import CallError, RejectedError
from domain.journal.history import Delivery
from domain.keywords.records import Record
from domain.retention.claims import DueClaim

Items = dict[int, list[dict[str, Any]]]  # each id's appearances, in the listing's order


class ImagingApi:
    def __init__(self, connection: Connection, dialect: Dialect) -> None:
        self._connection = connection
        self._dialect = dialect
        base, _, self._base_query = connection.remote.url.partition("?")
        self._base = base.rstrip("/") + "/"

    def clear_invalid_persons(self) -> list[Record]:
        cleared = self._list(
            "POST", self._dialect.route("clear"), "the clearing of unknown persons"
        )
        records = (
            read_record(i, items, self._dialect, count_documents=False)
            for i, items in cleared.items()
        )
        return [replace(record, defect=None) for record in records]  # nothing is decided from them

    def unprocessed(self, *, count_documents: bool) -> list[Record]:
        route = self._dialect.route("unprocessed", count_documents=str(count_documents).lower())
        return [
            read_record(record_id, items, self._dialect, count_documents=count_documents)
            for record_id, items in self._list("GET", route, "the listing").items()
        ]

    def mark_processed(self, record_id: int) -> None:
        _require_marked(
            self._request("POST", self._dialect.route("mark", id=record_id), "the mark")
        )

    def due_claims(self, day: date) -> list[DueClaim]:
        route = self._dialect.route("retention_list", month=day.month, day=day.day, year=day.year)
        listing = self._list("GET", route, "the retention listing")
        return [self._due_claim(claim_id, items) for claim_id, items in listing.items()]

    def mark_retained(self, ids: Sequence[int], audit_user: str) -> None:
        names = self._dialect.fields
        body = json.dumps({names["Ids"]: list(ids), names["User"]: audit_user}).encode()
        _require_marked(
            self._request("PUT", self._dialect.route("retention_mark"), "the mark", body)
        )

    def _due_claim(self, claim_id: int, items: list[dict[str, Any]]) -> DueClaim:
        rows = [self._fields(item) for item in items]
        # A row whose number cannot be told is given a blank one, which fails its own batch.
        numbers = {row.key("ClaimNumber") or "" for row in rows}
        if len(numbers) > 1:
            message = f"Imaging listed retention id {claim_id} twice, with different claim numbers"
            raise CallError(message, Delivery.IN_DOUBT)
        number = "" if any(row.problems for row in rows) else numbers.pop()
        return DueClaim(claim_id, number, close_date(rows[0].raw("CloseDate")))

    def _list(self, method: str, route: str, what: str) -> Items:
        reply = self._request(method, route, what)
        reply.require_success(what)
        try:
            listing = None if reply.status == httpx.codes.NO_CONTENT else parse_json(reply.body)
        except ValueError:
            raise reply.unexpected(what, "a JSON list") from None
        if not isinstance(listing, list | None):
            raise reply.unexpected(what, "a JSON list")

        by_id: Items = {}
        for position, item in enumerate(listing or (), start=1):
            item_id = self._fields(item).integer("Id") if isinstance(item, dict) else None
            if item_id is None:  # it has no place in the order, so nothing may go ahead of it
                raise CallError(
                    f"entry {position} of Imaging's answer to {what} has no whole number in "
                    f"{self._dialect.fields['Id']}. Check [imaging.fields]",
                    Delivery.IN_DOUBT,
                )
            by_id.setdefault(item_id, []).append(item)
        return by_id

    def _fields(self, item: dict[str, Any]) -> Fields:
        return Fields(item, self._dialect.fields, [])

    def _request(self, method: str, route: str, what: str, body: bytes | None = None) -> Reply:
        url = self._base + route.lstrip("/")
        if self._base_query:
            url += ("&" if "?" in route else "?") + self._base_query
        headers = {"Accept": "application/json"}
        if body:
            headers["Content-Type"] = "application/json"
        return self._connection.request(method, url, what, headers=headers, body=body)


def _require_marked(reply: Reply) -> None:
    if reply.status == httpx.codes.NOT_FOUND:
        raise RejectedError("Imaging answered the mark with 404 Not Found")
    reply.require_success("the mark")
    try:
        answer = parse_json(reply.body) if reply.body.strip() else None
    except ValueError:
        raise reply.unexpected("the mark", "JSON") from None
    if says_no(answer):
        raise RejectedError("Imaging said no to the mark")
