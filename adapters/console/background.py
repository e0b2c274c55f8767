"""Work that a page does not wait for. Reading a large journal whole takes a minute.

A page shows such work in one of two ways. It may be sent gradually, with `Background.progress`, and
then the work ends when the visitor leaves. Or, if the work makes a file, the page is given a ticket
by `Preparations`, and reloads itself until the file is ready.
"""

import secrets
import threading
import weakref
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import BinaryIO, Generic, TypeVar, cast

from flask import Response, abort, stream_template

from application.errors import StoppedError, SyncError, as_error
from application.ports.journal import JournalInspector, OpenReader
from application.ports.system import Advance

T = TypeVar("T")
Make = Callable[[JournalInspector, BinaryIO, Advance], T]

_MOMENT_S = 0.3
_FILES_KEPT = 3
_GONE = f"The console keeps only the last {_FILES_KEPT} of these. Ask for it again."


class Background(Generic[T]):
    """One reading of the journal, in a thread of its own. It ends with a result or an error."""

    def __init__(
        self, open_journal: OpenReader, read: Callable[[JournalInspector, Advance], T]
    ) -> None:
        self.started = datetime.now(UTC)
        self.checked = 0
        self.result: T | None = None
        self.error: SyncError | None = None
        self._is_abandoned = False
        self._thread = threading.Thread(target=self._run, args=(open_journal, read), daemon=True)
        self._thread.start()
        self._thread.join(_MOMENT_S)  # a small journal's result is on the very next page

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def progress(self) -> Iterator[int]:
        """Gives the number of events read so far, every second until the reading ends."""
        while self.is_running:
            yield self.checked
            self._thread.join(1)

    def shown_by(self, template: str, **values: object) -> Response:
        """Sends the page's start at once, and its end with the result. It gets this as `work`."""
        page = Response(stream_template(template, work=self, **values))
        page.call_on_close(self.abandon)
        return page

    def abandon(self) -> None:
        """Stops the reading soon, for when nobody will look at its result."""
        self._is_abandoned = True

    def _run(
        self, open_journal: OpenReader, read: Callable[[JournalInspector, Advance], T]
    ) -> None:
        try:
            with open_journal() as journal:
                self.result = read(journal, self._advance)
        except Exception as error:  # noqa: BLE001  (the page shows it)
            self.error = as_error(error)

    def _advance(self, events: int) -> None:
        if self._is_abandoned:
            raise StoppedError
        self.checked += events


class Prepared(Background[T]):
    """A reading that also makes a file. The file has no name on disk, so none is left behind."""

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
    """The last few files. Each request has its own ticket, so no page shows another's answer."""

    def __init__(self, open_journal: OpenReader) -> None:
        self._open_journal = open_journal
        self._kept: dict[str, Prepared[T]] = {}
        self._turn = threading.Lock()

    def start(self, name: str, make: Make[T]) -> str:
        """Returns the ticket. `name` is what the browser will call the file."""
        ticket, prepared = secrets.token_hex(4), Prepared(self._open_journal, name, make)
        with self._turn:
            self._kept[ticket] = prepared
            if len(self._kept) > _FILES_KEPT:
                self._kept.pop(next(iter(self._kept))).abandon()
        return ticket

    def __getitem__(self, ticket: str) -> Prepared[T]:
        return self._kept.get(ticket) or abort(404, _GONE)
