"""What an export's filters pick out of the verified reading."""

from array import array
from bisect import bisect_left
from dataclasses import replace

from application.audit.filters import Filters
from application.audit.period.dating import Period, Place
from application.ports.journal import Entry, JournalReader, Selection


class Scope:
    """The index only says where to look, and the reading checks it. Later events are left out."""

    def __init__(self, journal: JournalReader, filters: Filters) -> None:
        selection, self._last = filters.selection(), journal.last_position()
        self.period = Period(selection.since, selection.before, last_position=self._last)
        self._positions = array("q")
        self._streams: set[str] | None = None

        at_any_time = replace(selection, since=None, before=None)
        if filters.given().keys() - {"since", "until"}:
            self._streams = set()
            for stored, _ in filters.matching(journal, journal.entries(at_any_time)):
                self._positions.append(stored.position)
                self._streams.add(stored.stream)
        if selection.run and self._positions:  # a run is a period of its own
            of_run = Selection(run=selection.run)
            ends = (journal.entries(of_run, newest_first=end, limit=1) for end in (False, True))
            first, last = (entry.stored.position for end in ends for entry in end)
            self.period = replace(self.period, first_position=first, last_position=last)

    def selects(self, entry: Entry) -> bool:
        """By the event's own time, as `history` does."""
        position = entry.stored.position
        if self.period.place(position, entry.event.timestamp) is not Place.WITHIN:
            return False
        if self._streams is None:
            return True
        at = bisect_left(self._positions, position)
        return at < len(self._positions) and self._positions[at] == position

    def follows(self, entry: Entry) -> bool:
        """Whether it is in a history that the filters match, at any time."""
        is_matched = self._streams is None or entry.stored.stream in self._streams
        return is_matched and entry.stored.position <= self._last
