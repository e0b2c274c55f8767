"""The report's Read-back sheet: the period's accepted calls, by what read-back found."""

from array import array
from bisect import bisect_left
from collections import Counter
from sys import intern

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Section, Table
from application.views.records import found_wrong_and_given_up
from domain.catalogue import outcome_of
from domain.keywords.readback.aggregate import ReadBack, ReadBackStatus
from domain.text import canonical

_NOTE = (
    "Each call counts once, so each row adds up to its calls accepted. Only a confirmed call is "
    "known to have been applied. One that cannot be checked has a masked keyword, or no "
    "documents. A repair is a call of its own."
)


class ReadBackCounts:
    """Follows each call that OnBase accepted in the period, up to the period's end."""

    def __init__(self) -> None:
        # One entry in each for every call, in the journal's order.
        self._positions = array("q")
        self._keywords: list[str] = []
        self._statuses: list[str] = []

    def add(self, dated: Dated) -> None:
        step = dated.step
        if isinstance(read_back := step.view, ReadBack):
            at = bisect_left(self._positions, read_back.sent_position or 0)
            if at < len(self._positions) and self._positions[at] == read_back.sent_position:
                wrong = found_wrong_and_given_up(read_back)
                status = read_back.status
                self._statuses[at] = intern(f"{wrong} and {status}") if wrong else status
        elif dated.place is Place.WITHIN and step.call and outcome_of(step.event) == "sent":
            self._positions.append(step.stored.position)
            self._keywords.append(intern(canonical(step.call.keyword)))
            self._statuses.append(ReadBackStatus.NOT_READ)

    def in_words(self) -> str:
        by_status = Counter(self._statuses).most_common()
        told = ", ".join(f"{count:,} {status}" for status, count in by_status)
        return f"{len(self._statuses):,} accepted by OnBase" + (f": {told}" if told else "")

    def part(self) -> Section:
        counts = Counter(zip(self._keywords, self._statuses, strict=True))
        always = ReadBackStatus.CONFIRMED, ReadBackStatus.NOT_READ
        found = {status for _, status in counts}
        shown: list[str] = [s for s in ReadBackStatus if s in always or s in found]
        shown += sorted(found.difference(shown))
        rows: list[tuple[Cell, ...]] = [
            (keyword, accepted, *(counts[keyword, status] for status in shown))
            for keyword, accepted in sorted(Counter(self._keywords).items())
        ]
        columns = ("Keyword", "Calls accepted", *(status.capitalize() for status in shown))
        return Section("Read-back", [Table("Read-back", _NOTE, columns, rows)])
