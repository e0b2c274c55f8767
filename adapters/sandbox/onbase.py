"""OnBase's keyword and retention services, and the ways in which they can be told to misbehave."""

import itertools
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from adapters.sandbox.documents import SandboxDocuments
from adapters.sandbox.server import ReceivedRequest, Response, sleep_until
from adapters.sandbox.soap import MESSAGE_LIMIT, FaultError, Service

KEYWORD_SERVICE = "/KeywordUpdate_Integration/SoapService.svc"
RETENTION_SERVICE = "/Retention_Integration/SoapService.svc"


@dataclass
class ReceivedCall:
    """An accepted request: the text of each innermost element, by name. Nil is None."""

    fields: dict[str, list[str | None]]
    result: int
    arrived: float
    answered: float = 0.0
    lost: bool = False

    def one(self, name: str) -> str | None:
        return self.fields.get(name, [None])[0]


class OnBase:
    def __init__(self, documents: SandboxDocuments) -> None:
        self.documents = documents
        self.latency_s = 0.0
        self.min_gap_s = 0.0  # a keyword call that comes sooner is answered, and never applied
        self.lose_every = 0  # so is each Nth
        self.lose_on: set[str] = set()  # and the first for each of these keys
        self.fault_on: set[str] = set()  # keys and claim numbers
        self.drop_reply_on: set[str] = set()  # likewise; the call takes effect; once for each
        self.updates: list[ReceivedCall] = []
        self.archives: list[ReceivedCall] = []
        self.services = {
            KEYWORD_SERVICE: Service("KeywordUpdate", _bundled("keyword-update.wsdl")),
            RETENTION_SERVICE: Service("ArchiveDocument", _bundled("archive-document.wsdl")),
        }
        self._handles = itertools.count(900_001)
        self._lock = threading.Lock()

    def __call__(self, request: ReceivedRequest) -> Response | None:
        service = self.services.get(request.path.removesuffix("/SOAP11"))
        if service is None:
            return Response(404)
        if request.method == "GET":
            return service.wsdl if "singleWsdl" in request.query else Response(400)
        if len(request.body) > MESSAGE_LIMIT:
            return Response(413)
        try:
            call = ReceivedCall(
                _fields(service.accept(request)), next(self._handles), request.arrived
            )
            keys = {*call.fields.get("INS_QueryKeywordValue", ()), *claim_numbers(call)}
            with self._lock:
                self._take(service, call, keys)
                is_dropped = not self.drop_reply_on.isdisjoint(keys)
                self.drop_reply_on -= keys
        except FaultError as fault:
            return fault.response()
        sleep_until(request.arrived + self.latency_s)
        call.answered = time.perf_counter()
        return None if is_dropped else service.result(call.result)

    def _take(self, service: Service, call: ReceivedCall, keys: set[str | None]) -> None:
        if locked := self.fault_on.intersection(keys):
            raise FaultError(f"The documents of {min(locked)} are locked by another user.")
        if service.operation == "ArchiveDocument":
            self.archives.append(call)
            return

        query, key_type, key, keyword = (
            call.one(f"INS_{name}") or ""
            for name in ("CustomQuery", "QueryKeywordType", "QueryKeywordValue", "DataType")
        )
        if query not in self.documents.queries.values():
            raise FaultError(f"There is no custom query named '{query}'.")
        gap = call.arrived - self.updates[-1].arrived if self.updates else self.min_gap_s
        self.updates.append(call)
        is_too_soon = self.min_gap_s > 0 and gap < self.min_gap_s
        is_nth = self.lose_every > 0 and len(self.updates) % self.lose_every == 0
        call.lost = is_too_soon or is_nth or key in self.lose_on
        self.lose_on.discard(key)
        if not call.lost:
            value = None if call.one("INS_Action") == "DELETE" else call.one("INS_DataValue")
            self.documents.update(query, key_type, key, keyword, value)


def claim_numbers(call: ReceivedCall) -> list[str | None]:
    return call.fields.get("ClaimNumber_Collection", [])


def _fields(call: etree._Element) -> dict[str, list[str | None]]:
    fields: dict[str, list[str | None]] = {}
    for element in call.iter():
        if len(element) == 0:
            name = etree.QName(element).localname
            if name == "string" and (array := element.getparent()) is not None:
                name = etree.QName(array).localname
            fields.setdefault(name, []).append(element.text)
    return fields


def _bundled(name: str) -> bytes:
    return Path(__file__).with_name(name).read_bytes()
