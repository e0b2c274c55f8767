"""One SOAP operation: its request, built by zeep, and what its reply proves."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from lxml import etree
from zeep import exceptions, ns
from zeep.wsse.username import UsernameToken

from adapters.http.connection import Connection
from adapters.http.reply import Reply, sign_in_refused
from adapters.onbase.wsdl import describe, load_operation
from application.errors import (
    CallError,
    RejectedError,
    SettingsError,
)
from application.ports.remotes import Pace
from application.retries import Retries
from domain.journal.history import Delivery

Payload = dict[str, Any]

_BODY = f"{{{ns.SOAP_ENV_11}}}Body"
_FAULT = f"{{{ns.SOAP_ENV_11}}}Fault"
_ARRAYS = "http://schemas.microsoft.com/2003/10/Serialization/Arrays"
_LONGEST_FAULT = 1000
_LARGEST_REPLY_MB = 1  # a result or a fault, and 16 may be in memory at once
_SIGN_IN_FAULTS = ("FailedAuthentication", "InvalidSecurity", "InvalidSecurityToken")  # WS-Security


@dataclass(frozen=True)
class SoapRequest:
    headers: dict[str, str]
    body: bytes = field(repr=False)  # may hold a password


def strings(*values: str) -> Payload:
    """A wrapped string array. Given a plain list, zeep would send only its first item."""
    return {"string": list(values)}


class Operation:
    """Posts to the configured URL, never to the address in the WSDL."""

    def __init__(
        self, name: str, wsdl: Path | str, connection: Connection, retries: Retries
    ) -> None:
        self._name = name
        self._connection = connection
        sign_in = connection.remote.sign_in
        self._uses_wsse = sign_in is not None and sign_in.method == "wsse"
        self._url = httpx.URL(connection.remote.url)
        self._operation = load_operation(name, wsdl, connection, retries)
        self.wsdl_label = describe(wsdl, connection)
        parameters = self._operation.input.body.type.elements
        if len(parameters) != 1:
            raise SettingsError(f"{self.wsdl_label}: {name} must take one parameter.")
        self._parameter, self._root = parameters[0]

    def fields(self, *path: str) -> list[str]:
        """The names that the WSDL allows under a path, which it must have."""
        element = self._root
        for depth, name in enumerate(path):
            children = _children(element)
            if name not in children:
                raise SettingsError(
                    f"{self.wsdl_label} lacks the field {'/'.join(path[: depth + 1])}, which "
                    f"{self._name} must send. It has: {', '.join(children) or 'nothing there'}."
                )
            element = children[name]
        return list(_children(element))

    def require(self, example: Payload) -> None:
        """Raises SettingsError unless the WSDL can carry a payload of this shape."""
        self._require_fields(example, ())
        try:
            self.build(example)
        except (exceptions.Error, TypeError, ValueError) as error:
            raise SettingsError(f"{self.wsdl_label} does not fit {self._name}: {error}.") from error

    def build(self, payload: Payload) -> SoapRequest:
        # Not through zeep's client, which adds WS-Addressing headers that BasicHttpBinding lacks.
        message = self._operation.create(**{self._parameter: payload})
        envelope, headers = message.content, message.headers
        sign_in = self._connection.remote.sign_in
        if sign_in and self._uses_wsse:
            UsernameToken(sign_in.username, sign_in.secret).apply(envelope, headers)
        # Declared once, not on each claim number, since WCF limits a message's size.
        etree.cleanup_namespaces(envelope, top_nsmap={"a": _ARRAYS})
        body = etree.tostring(envelope, encoding="utf-8", xml_declaration=True)
        return SoapRequest({**headers, "Content-Type": "text/xml; charset=utf-8"}, body)

    def post(
        self, request: SoapRequest, pace: Pace | None = None, *, max_idle_s: float
    ) -> str | None:
        """Returns the result's text, if any, from a well-formed response with no fault."""
        reply = self._connection.request(
            "POST",
            self._url,
            self._name,
            headers=request.headers,
            body=request.body,
            pace=pace,
            limit_mb=_LARGEST_REPLY_MB,
            max_idle_s=max_idle_s,
            check_sign_in=self._require_signed_in if self._uses_wsse else None,
        )
        body = _soap_body(reply)
        self._require_success(reply, body)
        response = None if body is None else body.find(self._operation.output.body.qname.text)
        if response is None:
            raise reply.unexpected(self._name, "its SOAP response")
        return response.findtext(f"{{*}}{self._name}Result")

    def document_id(self, result: str | None) -> int:
        number = re.fullmatch(r"\s*([+-]?[0-9]{1,19})\s*", result or "")
        if number is None or int(number[1]) < 1:
            found = f"the result {number[1]}" if number else "no result"
            message = f"OnBase answered {self._name} with {found}, not a document handle"
            raise CallError(message, Delivery.IN_DOUBT)
        return int(number[1])

    def _require_success(self, reply: Reply, body: etree._Element | None) -> None:
        if body is not None and (fault := body.find(_FAULT)) is not None:
            raise self._error_of(fault)
        reply.require_success(self._name)

    def _require_signed_in(self, reply: Reply) -> None:
        self._require_success(reply, _soap_body(reply))

    def _require_fields(self, value: object, path: tuple[str, ...]) -> None:
        if isinstance(value, list):
            self._require_fields(value[0], path)
        elif isinstance(value, dict):
            for name, child in value.items():
                self._require_fields(child, (*path, name))
        else:
            self.fields(*path)

    def _error_of(self, fault: etree._Element) -> CallError:
        """Only a client fault proves that nothing was done."""
        text = self._fault_text(fault)
        code = (fault.findtext("{*}faultcode") or "").strip().rpartition(":")[2].partition(".")[0]
        if code in _SIGN_IN_FAULTS:
            return sign_in_refused(self._connection.remote, text)
        # WCF labels any declared fault "Client" by default, so Hyland's word comes first.
        if fault.find(".//{*}HylandServerException") is None and (
            code == "Client" or fault.find(".//{*}HylandClientException") is not None
        ):
            return RejectedError(f"OnBase refused {self._name}: {text}")
        return CallError(f"OnBase failed during {self._name}: {text}", Delivery.IN_DOUBT)

    def _fault_text(self, fault: etree._Element) -> str:
        text = fault.findtext("{*}faultstring") or "a fault with no text"
        if (detail := fault.find("{*}detail/*")) is not None:
            text = f"{text.rstrip('. ')} ({etree.QName(detail).localname})"
        sign_in = self._connection.remote.sign_in
        if sign_in and sign_in.secret:  # a server may quote the request back
            text = text.replace(sign_in.secret, "[secret]")
        return " ".join(text.split())[:_LONGEST_FAULT]


def _children(element: Any) -> dict[str, Any]:
    return dict(getattr(element.type, "elements", ()))


def _soap_body(reply: Reply) -> etree._Element | None:
    """Returns None for a reply that is not a SOAP envelope, which may not have a DTD."""
    try:
        parser = etree.XMLParser(
            encoding=reply.charset, resolve_entities=False, remove_comments=True
        )
        envelope = etree.fromstring(reply.body, parser)
    except (etree.XMLSyntaxError, LookupError):
        return None
    return None if envelope.getroottree().docinfo.internalDTD else envelope.find(_BODY)
