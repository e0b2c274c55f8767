"""Loads one operation from a site's WSDL, which is not trusted to name what else gets read."""

from functools import partial
from pathlib import Path
from typing import Any

import httpx
from zeep.exceptions import DTDForbidden, EntitiesForbidden
from zeep.settings import Settings
from zeep.transports import Transport
from zeep.wsdl import Document
from zeep.wsdl.bindings import Soap11Binding

from adapters.http.channel import origin_of
from adapters.http.connection import Connection
from adapters.http.remote import shown
from application.errors import SettingsError, SyncError
from application.retries import Retries

_NO_ENTITIES = Settings(forbid_dtd=True)  # type: ignore[call-arg, unused-ignore]


def load_operation(name: str, wsdl: Path | str, connection: Connection, retries: Retries) -> Any:
    label = describe(wsdl, connection)
    transport = _Transport(wsdl, connection, retries)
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


def describe(wsdl: Path | str, connection: Connection) -> str:
    return f"{connection.remote.section}.wsdl ({wsdl if isinstance(wsdl, Path) else shown(wsdl)})"


class _Transport(Transport):
    """Reads the WSDL itself, and imports from the hosts named in the settings. Nothing else."""

    def __init__(self, wsdl: Path | str, connection: Connection, retries: Retries) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._wsdl = wsdl
        self._connection = connection
        self._retries = retries
        urls = [url for url in (connection.remote.url, wsdl) if isinstance(url, str)]
        self._origins = {origin_of(httpx.URL(url)) for url in urls}

    def load(self, url: str) -> bytes:
        label = describe(self._wsdl, self._connection)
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
