"""The claims that Imaging listed and no batch took. The journal has only their number."""

from datetime import date

from domain.catalogue import AnyEvent
from domain.retention import dates
from domain.retention.events import Planned
from domain.retention.holds import Excluded


class Unbatched:
    def __init__(self) -> None:
        self._claims: dict[date, int] = {}
        self._listed_by: dict[date, str] = {}

    @property
    def total(self) -> int:
        return sum(self._claims.values())

    def add(self, event: AnyEvent) -> None:
        match event:
            case dates.Listed():
                self._claims[event.day] = event.claims - event.need_no_batch
                self._listed_by[event.day] = event.run
            case dates.Braked():  # its count stands until a run notes another
                self._listed_by.pop(event.day, None)
            case dates.Missed():
                self._forget(event.day)
                self._claims[event.day] = event.claims
            case dates.Completed():
                self._forget(event.day)
            case Excluded() if self._listed_by.get(event.day) == event.run:  # held since
                self._claims[event.day] -= 1
            case Planned() if self._listed_by.get(event.day) == event.run:
                self._claims[event.day] -= len(event.claims)
                # The run has noted again each earlier date that still has claims of its own.
                for day, run in list(self._listed_by.items()):
                    if day < event.day and run != event.run:
                        self._forget(day)

    def _forget(self, day: date) -> None:
        self._claims.pop(day, None)
        self._listed_by.pop(day, None)
