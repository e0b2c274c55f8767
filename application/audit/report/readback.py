"""The calls that OnBase accepted, beside what reading its documents back found."""

from collections import Counter, defaultdict

from application.audit.period.dating import Dated, Place
from application.audit.report.tables import Cell, Part, Table
from domain.keywords.events import Sent
from domain.keywords.readback import events
from domain.text import canonical

_NOTE = (
    "Only a confirmed call is known to have been applied. Findings count in the period in which "
    "they were made, and of several calls for the same documents only the newest is read. Each "
    "lost, doubled or changed call is among the exceptions."
)
_COUNTED = {
    Sent: "Calls accepted",
    events.Confirmed: "Confirmed",
    events.Lost: "Lost",
    events.Doubled: "Doubled",
    events.Changed: "Changed by others",
    events.Unknown: "Unknown",
    events.Replaced: "Lost, then replaced",
    events.Waived: "Lost, then waived",
}


class ReadBackCounts:
    def __init__(self) -> None:
        self._counts: defaultdict[str, Counter[type]] = defaultdict(Counter)

    def add(self, dated: Dated) -> None:
        event, _, place = dated
        if place is Place.WITHIN and isinstance(event, Sent | events.ReadBackEvent):
            self._counts[canonical(event.instruction.keyword)][type(event)] += 1

    def part(self) -> Part:
        rows: list[tuple[Cell, ...]] = [
            (keyword, *(counts[kind] for kind in _COUNTED))
            for keyword, counts in sorted(self._counts.items())
        ]
        return Part("Read-back", [Table("Read-back", _NOTE, ("Keyword", *_COUNTED.values()), rows)])
