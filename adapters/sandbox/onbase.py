"""This module stands in for OnBase's keyword and retention services.

Each service serves its WSDL and checks every request against that WSDL's schema, as WCF does. They
can be told to refuse a call, to lose it, or to drop its reply.
"""

import itertools
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from lxml import etree

from adapters.sandbox.documents import SandboxDocuments
from adapters.sandbox.server import ReceivedRequest, Response, sleep_until

MESSAGE_LIMIT = 65_536  # WCF's default

_XML = "text/xml; charset=utf-8"
_SCHEMA = "{http://www.w3.org/2001/XMLSchema}"
_SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
_ENVELOPE = f'<s:Envelope xmlns:s="{_SOAP}"><s:Body>{{}}</s:Body></s:Envelope>'

KEYWORD_SERVICE = "/KeywordUpdate_Integration/SoapService.svc"
RETENTION_SERVICE = "/Retention_Integration/SoapService.svc"


# SOAP


class FaultError(Exception):
    """The service refuses a request with a SOAP fault that blames the client."""

    def response(self) -> Response:
        fault = (
            f"<s:Fault><faultcode>s:Client</faultcode><faultstring>{escape(str(self))}"
            "</faultstring><detail><HylandClientException/></detail></s:Fault>"
        )
        return Response(500, _ENVELOPE.format(fault).encode(), _XML)


class Service:
    """This is one WCF service with one operation, as its WSDL describes it."""

    def __init__(self, operation: str, wsdl: bytes) -> None:
        self.operation = operation
        self.wsdl = Response(body=wsdl, content_type=_XML)
        root = etree.fromstring(wsdl)
        self._namespace = root.get("targetNamespace")
        binding = root.find(f"{{*}}binding/{{*}}operation[@name='{operation}']/{{*}}operation")
        self._action = f'"{None if binding is None else binding.get("soapAction")}"'
        self._schema = _schema_of(root)
        self._validating = threading.Lock()

    def accept(self, request: ReceivedRequest) -> etree._Element:
        """Returns the body's element. Raises FaultError."""
        if request.headers.get("SOAPAction") != self._action:
            raise FaultError("The message's action cannot be processed at the receiver.")
        try:
            envelope = etree.fromstring(request.body, etree.XMLParser(resolve_entities=False))
            call = envelope.find(f"{{{_SOAP}}}Body/{{{self._namespace}}}{self.operation}")
            if call is None:
                raise FaultError(f"The message is not a {self.operation} request.")
            with self._validating:
                self._schema.assertValid(call)
        except etree.LxmlError as error:
            raise FaultError(f"The request does not match the schema: {error}") from error
        return call

    def result(self, value: int) -> Response:
        name = self.operation
        result = f"<{name}Result>{value}</{name}Result>"
        body = f'<{name}Response xmlns="{self._namespace}">{result}</{name}Response>'
        return Response(body=_ENVELOPE.format(body).encode(), content_type=_XML)


def _schema_of(wsdl: etree._Element) -> etree.XMLSchema:
    """Compiles a WSDL's schemas. They import each other by namespace, but libxml2 needs files."""
    schemas = {s.get("targetNamespace"): s for s in wsdl.iter(f"{_SCHEMA}schema")}
    with TemporaryDirectory() as folder:
        files = {namespace: Path(folder, f"{n}.xsd") for n, namespace in enumerate(schemas)}
        for namespace, schema in schemas.items():
            for link in schema.iter(f"{_SCHEMA}import"):
                link.set("schemaLocation", files[link.get("namespace")].name)
            files[namespace].write_bytes(etree.tostring(schema))
        return etree.XMLSchema(file=str(files[wsdl.get("targetNamespace")]))


# The two services


@dataclass
class ReceivedCall:
    """This is an accepted call. `fields` has each innermost element's text, with None for nil."""

    fields: dict[str, list[str | None]]
    result: int
    arrived: float
    answered: float = 0.0
    lost: bool = False

    def one(self, name: str) -> str | None:
        return self.fields.get(name, [None])[0]


class OnBase:
    """This answers both services, and records each call that it accepts."""

    def __init__(self, documents: SandboxDocuments) -> None:
        self.documents = documents
        self.latency_s = 0.0
        # A lost keyword call is answered as usual, and never applied.
        self.min_gap_s = 0.0  # lose a call that follows the previous one sooner than this
        self.lose_every = 0  # lose each Nth call
        self.lose_on: set[str] = set()  # lose the first call for each of these keys
        # These two hold keys or claim numbers, and apply to both services.
        self.fault_on: set[str] = set()  # refuse every call
        self.drop_reply_on: set[str] = set()  # carry out the first call, and send no reply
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
                self._carry_out(service, call, keys)
                is_dropped = not self.drop_reply_on.isdisjoint(keys)
                self.drop_reply_on -= keys
        except FaultError as fault:
            return fault.response()
        sleep_until(request.arrived + self.latency_s)
        call.answered = time.perf_counter()
        return None if is_dropped else service.result(call.result)

    def _carry_out(self, service: Service, call: ReceivedCall, keys: set[str | None]) -> None:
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
