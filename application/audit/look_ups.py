"""What an export reads beside its verified reading, held to the bytes that were verified."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from application.audit.evidence import UnverifiedError
from application.ports.journal import Entry, JournalReader, S, Selection
from domain.journal.seal import Stored

# These answer from the index, which the reading checks, and give nothing that an event holds.
_OF_THE_INDEX = ("position_of", "known_tags")


class LookUps:
    """A row names its run's account and its record's key, which other events hold.

    `journal` reads those, as they stood when the export began, and notes what it was given.
    """

    def __init__(self, journal: JournalReader) -> None:
        self.journal = cast(JournalReader, self)
        self._whole = journal
        self._last = journal.last_position()
        self._read, self._verified = _Fingerprints(), _Fingerprints()

    def last_position(self) -> int:
        return self._last

    def entries(self, selection: Selection, **order: Any) -> Iterator[Entry]:
        last = self._last if selection.last_position is None else selection.last_position
        selection = replace(selection, last_position=min(last, self._last))
        for entry in self._whole.entries(selection, **order):
            self._read.add(entry.stored)
            yield entry

    def load(self, blank: S, version: int | None = None) -> S:
        for _, event in self.entries(Selection(stream=blank.id), limit=version):
            event.apply(blank)
            blank.version = event.originator_version
        return blank

    def __getattr__(self, name: str) -> Any:
        if name not in _OF_THE_INDEX:
            raise AttributeError(f"an export cannot check what {name} reads")
        return getattr(self._whole, name)

    def note_verified(self, stored: Stored) -> None:
        """Takes each event, in order."""
        self._verified.add(stored)

    def require_verified(self) -> None:
        positions, hashes = self._verified.positions, self._verified.hashes
        for position, read in zip(self._read.positions, self._read.hashes, strict=True):
            at = bisect_left(positions, position)
            if at == len(hashes) or hashes[at] != read:
                raise UnverifiedError(f"Event {position} changed while the export was reading it.")


class _Fingerprints:
    """Python keys its hash of bytes afresh in each process, so nobody can prepare a match."""

    def __init__(self) -> None:
        self.positions, self.hashes = array("q"), array("q")

    def add(self, stored: Stored) -> None:
        self.positions.append(stored.position)
        self.hashes.append(hash(stored))
