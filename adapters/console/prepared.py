"""Evidence that the console makes in the background, and keeps for a while to be fetched."""

import secrets
import threading
import weakref
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import BinaryIO, Generic, TypeVar, cast

from flask import Response, abort

from adapters.console.background import Background
from application.ports.journal import JournalInspector, OpenReader
from application.ports.system import Advance

T = TypeVar("T")
Make = Callable[[JournalInspector, BinaryIO, Advance], T]

_KEPT = 3
_GONE = f"The console keeps only the last {_KEPT} of these. Ask for it again."


class Prepared(Background[T]):
    """Its file has no name on disk, so that none is left behind, however the console ends."""

    def __init__(self, open_journal: OpenReader, name: str, make: Make[T]) -> None:
        self.name = name
        # It lives as long as this object. On Windows it is a wrapper with the methods of a file.
        self._file = file = cast(BinaryIO, TemporaryFile())  # noqa: SIM115
        self._turn = threading.Lock()
        weakref.finalize(self, file.close)
        super().__init__(open_journal, lambda journal, advance: make(journal, file, advance))

    def download(self) -> Response:
        if self.result is None:
            abort(404, "There is no file: it is not ready, or it could not be made.")
        headers = {"Content-Disposition": f'attachment; filename="{self.name}"'}
        return Response(self._chunks(), headers=headers, mimetype="application/octet-stream")

    def _chunks(self) -> Iterator[bytes]:
        offset = 0
        while True:
            with self._turn:  # two downloads may share the file
                self._file.seek(offset)
                chunk = self._file.read(2**16)
            if not chunk:
                return
            offset += len(chunk)
            yield chunk


class Preparations(Generic[T]):
    """Each request has a ticket of its own, so no page can show the answer to another."""

    def __init__(self, open_journal: OpenReader) -> None:
        self._open_journal = open_journal
        self._kept: dict[str, Prepared[T]] = {}
        self._turn = threading.Lock()

    def start(self, name: str, make: Make[T]) -> str:
        ticket, prepared = secrets.token_hex(4), Prepared(self._open_journal, name, make)
        with self._turn:
            self._kept[ticket] = prepared
            if len(self._kept) > _KEPT:
                self._kept.pop(next(iter(self._kept))).abandon()
        return ticket

    def __getitem__(self, ticket: str) -> Prepared[T]:
        return self._kept.get(ticket) or abort(404, _GONE)
