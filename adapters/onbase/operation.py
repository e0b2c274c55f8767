"""This module makes one SOAP operation callable, from the site's own WSDL.

zeep builds the request. The reply is read here, because the jobs must know whether a failed call
certainly did nothing or may have taken effect, and zeep's errors do not tell the two apart.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import httpx
from lxml import etree
from zeep import exceptions, ns
from zeep.exceptions import DTDForbidden, EntitiesForbidden
from zeep.settings import Settings
from zeep.transports import Transport
from zeep.wsdl import Document
from zeep.wsdl.bindings import Soap11Binding
from zeep.wsse.username import UsernameToken

from adapters.http.channel import origin_of
from adapters.http.connection import Connection
from adapters.http.remote import shown
from adapters.http.reply import Reply, sign_in_refused
from application.errors import (
    CallError,
    RejectedError,
    SettingsError,
    SyncError,
)
from application.ports.remotes import Pace
from application.retries import Retries
from domain.journal.history import Delivery

Payload = dict[str, Any]

_BODY = f"{{{ns.SOAP_ENV_11}}}Body"
_FAULT = f"{{{ns.SOAP_ENV_11}}}Fault"
_ARRAYS = "http://schemas.microsoft.com/2003/10/Serialization/Arrays"
_LONGEST_FAULT = 1000
_LARGEST_REPLY_MB = 1  # a reply is one number or one fault, and 16 may be in memory at once
_SIGN_IN_FAULTS = ("FailedAuthentication", "InvalidSecurity", "InvalidSecurityToken")  # WS-Security

_NO_ENTITIES = Settings(forbid_dtd=True)  # type: ignore[call-arg, unused-ignore]

# A working SOAP endpoint may answer a GET with nearly any error, but not with one of these.
_UNAVAILABLE_STATUSES = (301, 302, 303, 307, 308, 401, 403, 404, 502, 503, 504)


@dataclass(frozen=True)
class SoapRequest:
    """This is a request that has been built, and is ready to post."""

    headers: dict[str, str]
    body: bytes = field(repr=False)  # may hold a password


def strings(*values: str) -> Payload:
    """Wraps values as a SOAP string array. Given a plain list, zeep would send only the first."""
    return {"string": list(values)}


class SoapOperation:
    """This builds and posts the requests of one operation.

    It posts to the URL in the settings, and never to the address in the WSDL.
    """

    def __init__(
        self, name: str, wsdl: Path | str, connection: Connection, retries: Retries
    ) -> None:
        self._name = name
        self._connection = connection
        sign_in = connection.remote.sign_in
        self._uses_wsse = sign_in is not None and sign_in.method == "wsse"
        self._url = httpx.URL(connection.remote.url)
        self._operation = _load_operation(name, wsdl, connection, retries)
        self.wsdl_label = _label_of(wsdl, connection)
        parameters = self._operation.input.body.type.elements
        if len(parameters) != 1:
            raise SettingsError(f"{self.wsdl_label}: {name} must take one parameter.")
        self._parameter, self._root = parameters[0]

    def fields(self, *path: str) -> list[str]:
        """Returns the names that the WSDL allows under a path.

        Raises SettingsError if the WSDL does not have the path.
        """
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

    def require_fit(self, example: Payload) -> None:
        """Raises SettingsError unless the WSDL can carry a payload of this shape."""
        self._require_fields(example, ())
        try:
            self.build(example)
        except (exceptions.Error, TypeError, ValueError) as error:
            raise SettingsError(f"{self.wsdl_label} does not fit {self._name}: {error}.") from error

    def build(self, payload: Payload) -> SoapRequest:
        # zeep's client is bypassed: it adds WS-Addressing headers, which BasicHttpBinding lacks.
        message = self._operation.create(**{self._parameter: payload})
        envelope, headers = message.content, message.headers
        sign_in = self._connection.remote.sign_in
        if sign_in and self._uses_wsse:
            UsernameToken(sign_in.username, sign_in.secret).apply(envelope, headers)
        # Declare the namespace once, not on each claim number, since WCF limits a message's size.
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
        """Only a fault that blames the client proves that OnBase did nothing."""
        text = self._text_of_fault(fault)
        code = (fault.findtext("{*}faultcode") or "").strip().rpartition(":")[2].partition(".")[0]
        if code in _SIGN_IN_FAULTS:
            return sign_in_refused(self._connection.remote, text)
        # WCF labels every declared fault "Client" by default, so Hyland's own detail overrules it.
        if fault.find(".//{*}HylandServerException") is None and (
            code == "Client" or fault.find(".//{*}HylandClientException") is not None
        ):
            return RejectedError(f"OnBase refused {self._name}: {text}")
        return CallError(f"OnBase failed during {self._name}: {text}", Delivery.IN_DOUBT)

    def _text_of_fault(self, fault: etree._Element) -> str:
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


# Loading the WSDL


def _load_operation(name: str, wsdl: Path | str, connection: Connection, retries: Retries) -> Any:
    label = _label_of(wsdl, connection)
    transport = _WsdlTransport(wsdl, connection, retries)
    try:
        document = Document(str(wsdl), transport, settings=_NO_ENTITIES)  # type: ignore[arg-type]
    except SyncError:
        raise
    except (DTDForbidden, EntitiesForbidden) as error:
        raise SettingsError(f"{label} declares a DTD or entities, which are refused.") from error
    except Exception as error:  # zeep fails on a foreign document in many ways
        raise SettingsError(f"{label} cannot be read as a WSDL: {error}.") from error

    for binding in document.bindings.values():
        if isinstance(binding, Soap11Binding) and name in binding.all():
            return binding.get(name)
    raise SettingsError(f"{label} has no SOAP 1.1 operation {name}.")


def _label_of(wsdl: Path | str, connection: Connection) -> str:
    return f"{connection.remote.section}.wsdl ({wsdl if isinstance(wsdl, Path) else shown(wsdl)})"


class _WsdlTransport(Transport):
    """This fetches a WSDL and its imports for zeep.

    A WSDL is not trusted to choose what else is read, so it may import only from the hosts that the
    settings name, and never from a local file.
    """

    def __init__(self, wsdl: Path | str, connection: Connection, retries: Retries) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._wsdl = wsdl
        self._connection = connection
        self._retries = retries
        urls = [url for url in (connection.remote.url, wsdl) if isinstance(url, str)]
        self._origins = {origin_of(httpx.URL(url)) for url in urls}

    def load(self, url: str) -> bytes:
        label = _label_of(self._wsdl, self._connection)
        if isinstance(self._wsdl, Path) and url == str(self._wsdl):
            try:
                return self._wsdl.read_bytes()
            except OSError as error:
                raise SettingsError(f"{label} cannot be read: {error.strerror}.") from error
        if origin_of(httpx.URL(url)) not in self._origins:
            raise SettingsError(
                f"{label} imports {url}, which is a local file or on another host. Use the "
                "service's ?singleWsdl, which has no imports."
            )
        return self._retries.repeatable(partial(self._download, url))

    def _download(self, url: str) -> bytes:
        what = "the request for its WSDL"
        reply = self._connection.request("GET", url, what, limit_mb=8)
        reply.require_success(what)
        if reply.is_web_page:
            raise reply.unexpected(what, "a WSDL")
        return reply.body


# Checking the service


def probe_service(connection: Connection) -> None:
    """Checks that the service is up and accepts our sign-in, which a local WSDL does not show."""
    what = "a GET of its address"
    reply = connection.request("GET", connection.remote.url, what)
    if reply.status in _UNAVAILABLE_STATUSES:
        reply.require_success(what)
