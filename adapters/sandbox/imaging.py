"""This module stands in for the Imaging API."""

import json
import threading
from datetime import date, datetime
from typing import Any

from adapters.sandbox.backlog import (
    Backlog,
    Item,
    as_listed,
    due_date_of,
    id_of,
    updates_of,
    value_of,
)
from adapters.sandbox.server import ReceivedRequest, Response, json_response, sleep_until


class Imaging:
    """This serves Imaging's two queues: keyword changes, and claims that are due for retention.

    Nobody knows whether the real listing for a date includes earlier dates, so this can do both. A
    claim with no DueDate is due on any date, or only today if the listing is by exact date.
    """

    def __init__(self, backlog: Backlog) -> None:
        self.latency_s = 0.0
        self.lists_exact_date = False
        self.ignores_marks_of: set[int] = set()  # ids whose mark is accepted, and has no effect
        self.records: dict[int | None, list[Item]] = {}
        self.claims = list(backlog.claims)
        self.unknown_persons = {str(person) for person in backlog.unknown_persons}
        self.marks: list[int] = []
        self.last_mark_at = 0.0
        self.retention_marks: list[dict[str, Any]] = []
        self._retained: set[int] = set()
        self._lock = threading.Lock()
        for record in backlog.records:
            self.records.setdefault(id_of(record), []).append(record)

    def __call__(self, request: ReceivedRequest) -> Response:
        if "application/json" not in request.headers.get("Accept", ""):
            return Response(body=b"<ArrayOfImageKeywordSync/>", content_type="application/xml")
        with self._lock:
            response = self._answer(request)
        sleep_until(request.arrived + self.latency_s)
        return response

    def _answer(self, request: ReceivedRequest) -> Response:
        query = request.query
        match request.method, request.path.removeprefix("/api/"):
            case "POST", "ImageKeywordSyncs/ProcessInvalidPersonKeywordSyncs":
                return json_response(self._clear())
            case "GET", "ImageKeywordSyncs/Unprocessed":
                records = [record for copies in self.records.values() for record in copies]
                counts = query.get("getDocumentCount") == "true"
                return json_response(records if counts else list(map(_uncounted, records)))
            case "POST", "ImageKeywordSyncs/MarkProcessed" if query.get("id", "").isdecimal():
                return self._mark(int(query["id"]), request.arrived)
            case "GET", "ThirdPartyRetention/toProcess" if {"month", "day", "year"} <= set(query):
                return self._due(query)
            case "PUT", "ThirdPartyRetention/processed/mark":
                mark = json.loads(request.body)
                self.retention_marks.append(mark)
                self._retained.update(set(mark["Ids"]) - self.ignores_marks_of)
                return Response(204)
        return Response(404)

    def _clear(self) -> list[Item]:
        unknown = [
            record_id
            for record_id, copies in self.records.items()
            if str(value_of(copies[0], "PersonId")) in self.unknown_persons
        ]
        return [self.records.pop(record_id)[0] for record_id in unknown]

    def _due(self, query: dict[str, str]) -> Response:
        try:
            day = date(*(int(query[part]) for part in ("year", "month", "day")))
        except (ValueError, OverflowError):
            return Response(400)
        today = datetime.now().astimezone().date()

        def is_due(due: date | None) -> bool:
            return (due or today) == day if self.lists_exact_date else (due or day) <= day

        unmarked = (claim for claim in self.claims if id_of(claim) not in self._retained)
        return json_response([as_listed(c) for c in unmarked if is_due(due_date_of(c))])

    def _mark(self, record_id: int, arrived: float) -> Response:
        if record_id in self.ignores_marks_of:
            return json_response(True)
        if self.records.pop(record_id, None) is None and record_id not in self.marks:
            return Response(404)
        self.marks.append(record_id)
        self.last_mark_at = arrived
        return json_response(True)


def _uncounted(record: Item) -> Item:
    def zeroed(update: Item) -> Item:
        return {name: 0 if name.lower() == "documentcount" else v for name, v in update.items()}

    updates = [zeroed(update) for update in updates_of(record)]
    return {
        name: updates if name.lower() == "keywordupdates" and updates else value
        for name, value in record.items()
    }
