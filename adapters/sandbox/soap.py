"""One published WCF service: serves its WSDL, and holds each request to that WSDL's schema."""

import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from lxml import etree

from adapters.sandbox.server import ReceivedRequest, Response

MESSAGE_LIMIT = 65_536  # WCF's default

_XML = "text/xml; charset=utf-8"
_SCHEMA = "{http://www.w3.org/2001/XMLSchema}"
_SOAP = "http://schemas.xmlsoap.org/soap/envelope/"
_ENVELOPE = f'<s:Envelope xmlns:s="{_SOAP}"><s:Body>{{}}</s:Body></s:Envelope>'


class FaultError(Exception):
    def response(self) -> Response:
        fault = (
            f"<s:Fault><faultcode>s:Client</faultcode><faultstring>{escape(str(self))}"
            "</faultstring><detail><HylandClientException/></detail></s:Fault>"
        )
        return Response(500, _ENVELOPE.format(fault).encode(), _XML)


class Service:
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
    """A WSDL's schemas import each other by namespace alone; libxml2 wants files."""
    schemas = {s.get("targetNamespace"): s for s in wsdl.iter(f"{_SCHEMA}schema")}
    with TemporaryDirectory() as folder:
        files = {namespace: Path(folder, f"{n}.xsd") for n, namespace in enumerate(schemas)}
        for namespace, schema in schemas.items():
            for link in schema.iter(f"{_SCHEMA}import"):
                link.set("schemaLocation", files[link.get("namespace")].name)
            files[namespace].write_bytes(etree.tostring(schema))
        return etree.XMLSchema(file=str(files[wsdl.get("targetNamespace")]))
