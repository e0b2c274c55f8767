"""An export is the selected events, with a summary that shows that they are complete."""

import hashlib
import heapq
import secrets
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from application.audit.evidence import Evidence, UnverifiedError
from application.audit.filters import Filters
from application.audit.history import EventRow, rows
from application.audit.key_standing import KeyStanding, standing_of_key
from application.audit.period import Dating, Period, Place, RollForward, WorkKind, work_kind_of
from application.errors import ArgumentError, DamagedJournalError
from application.ports.journal import JournalInspector, JournalReader, Search
from application.ports.system import Advance, Clock
from application.verification.seals import Anchors
from application.views.fold import Fold, Transition
from application.views.gaps import Gap, gaps_in, refuse_a_purged_period
from application.wording import utc
from domain.keywords.readback.aggregate import ReadBack


class Format(StrEnum):
    """The kinds of file that an export can be written as."""

    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


@dataclass(frozen=True)
class Sample:
    """A request for a random sample of records and batches, which anyone can draw again.

    The sample is the `size` of them for which the SHA-256 of "<seed> record 7" or the like is
    lowest.
    """

    size: int
    seed: int

    @staticmethod
    def asked(size: int | None, seed: int | None) -> "Sample | None":
        """Returns None if no sample was asked for. A missing seed is chosen at random."""
        if not size and (size, seed) != (None, None):
            raise ArgumentError("a sample needs a size of 1 or more.")
        return Sample(size, secrets.randbelow(10**6) if seed is None else seed) if size else None

    def draw(self, population: set[str]) -> set[str]:
        def rank(name: str) -> bytes:
            return hashlib.sha256(f"{self.seed} {name}".encode()).digest()

        return set(heapq.nsmallest(self.size, population, key=rank))


class Export:
    """One export in the making.

    Read `rows` to its end before you ask for the summary. It raises UnverifiedError if the journal
    fails verification.
    """

    def __init__(
        self,
        journal: JournalInspector,
        filters: Filters,
        sample: Sample | None,
        clock: Clock,
        anchors: Anchors | None = None,
    ) -> None:
        refuse_a_purged_period(journal, filters.period())
        self.roll_forward = RollForward()
        self._filters = filters
        self._draw = sample and _Draw(sample)
        self._made = clock.now()
        self._evidence = Evidence(journal, anchors)
        self._rows = 0
        self._gaps: list[Gap] = []
        self._standing: KeyStanding | None = None

    def rows(self, advance: Advance) -> Iterator[EventRow]:
        journal = self._evidence.journal
        try:
            for row in rows(journal, self._selected(advance), self._filters):
                self._rows += 1
                yield row
            self._gaps = gaps_in(journal, self._filters.period_that_matters())
            self._standing = standing_of_key(journal, self._filters)
        except DamagedJournalError as damage:
            raise UnverifiedError(str(damage)) from damage
        self._evidence.require_look_ups_verified()

    def summary(self) -> dict[str, Any]:
        draw = self._draw
        return {
            "caveats": self._caveats(),
            "exported": self._made.isoformat(timespec="seconds"),
            "filters": self._filters.given(),
            "standing": self._standing and self._standing.lines(),
            "sample": draw and {**draw.as_json(), "roll_forward": self._as_json(draw.roll_forward)},
            "events": self._rows,
            "last_seal": self._evidence.last_seal,
            "unsealed_events": self._evidence.unsealed,
            "verification": self._evidence.verdict,
            "roll_forward": self._as_json(self.roll_forward),
        }

    def summary_lines(self) -> list[tuple[str, str]]:
        filters = ", ".join(f"{name} = {value}" for name, value in self._filters.given().items())
        draw, caveats = self._draw, self._caveats()
        standing = self._standing.lines() if self._standing else []
        return [
            *(("Note", caveat) for caveat in caveats),
            ("Exported", utc(self._made)),
            ("Filters", filters or "none"),
            *(("Standing", line) for line in standing if line not in caveats),
            ("Sample", str(draw) if draw else "none: every matching event"),
            *((f"Sampled {k}", str(draw.roll_forward.balance(k))) for k in self._kinds if draw),
            ("Events", f"{self._rows:,}"),
            *self._evidence.summary_lines(),
            *((kind.title(), str(self.roll_forward.balance(kind))) for kind in self._kinds),
        ]

    def _caveats(self) -> list[str]:
        is_empty = not self._rows and self._filters.given()
        return [*map(str, self._gaps), *([self._filters.why_nothing_matches()] if is_empty else [])]

    @property
    def _kinds(self) -> list[WorkKind]:
        """One key has no roll-forward, since its records may have calls for other keys only."""
        return [] if self._filters.key else list(WorkKind)

    def _selected(self, advance: Advance) -> Iterator[Transition]:
        journal, draw = self._evidence.journal, self._draw
        scope = _Scope(journal, self._filters)
        if draw:
            draw.make(journal, scope)
        dating = Dating(scope.period)
        for step in self._evidence.steps(advance):
            if scope.follows(step):
                self.roll_forward.add(dated := dating(step))
                if draw and draw.holds(step):
                    draw.roll_forward.add(dated)
            if draw.holds(step) if draw else scope.selects(step):
                yield step

    def _as_json(self, roll_forward: RollForward) -> dict[str, Any] | None:
        return {kind.value: roll_forward.balance(kind).as_json() for kind in self._kinds} or None


class _Scope:
    """Decides which events of the verified reading the filters select.

    The index only suggests where to look, and the reading checks the index too. Events that are
    stored while the export is being made are left out.
    """

    def __init__(self, journal: JournalReader, filters: Filters) -> None:
        search, self._last = filters.search(journal), journal.last_position()
        self.period = Period(search.since, search.before, last_position=self._last)
        self.is_of_an_outcome = filters.outcome is not None
        self._positions = array("q")
        self._subjects: set[str] | None = None  # None if only dates are given

        if filters.given().keys() - {"since", "until"}:
            self._subjects, at_any_time = set(), replace(search, since=None, before=None)
            for step in filters.matching(journal, journal.entries(at_any_time)):
                self._positions.append(step.stored.position)
                self._subjects.add(step.event.subject)
        if search.run and self._positions:  # a run is a period of its own
            of_run = Search(run=search.run)
            ends = (journal.entries(of_run, newest_first=end, limit=1) for end in (False, True))
            first, last = (entry.stored.position for end in ends for entry in end)
            self.period = replace(self.period, first_position=first, last_position=last)

    def selects(self, step: Transition) -> bool:
        """Whether to export the event. Its own time counts, as it does in `history`."""
        position = step.stored.position
        if self.period.place(position, step.event.timestamp) is not Place.WITHIN:
            return False
        if self._subjects is None:
            return True
        at = bisect_left(self._positions, position)
        return at < len(self._positions) and self._positions[at] == position

    def follows(self, step: Transition) -> bool:
        """Whether it is about a record or batch that the filters match, at any time."""
        is_matched = self._subjects is None or step.event.subject in self._subjects
        return is_matched and step.stored.position <= self._last


class _Draw:
    """The drawing of a sample from the work that a period brought forward or began.

    It has a roll-forward of its own. The sample is known only once the whole period has been seen,
    and the export needs each history from its start, so the draw reads the journal beforehand.
    """

    def __init__(self, sample: Sample) -> None:
        self.roll_forward = RollForward()
        self._sample = sample
        self._drawn: set[str] = set()
        self._population = 0

    def make(self, journal: JournalReader, scope: _Scope) -> None:
        dating, roll_forward, population = Dating(scope.period), RollForward(), set[str]()
        for step in filter(scope.follows, map(Fold.over(journal), journal.entries(Search()))):
            roll_forward.add(dated := dating(step))
            is_new = work_kind_of(step) and step.has_opened and dated.place is Place.WITHIN
            # A call can be found lost in one period, though its record closed in an earlier one.
            is_finding = isinstance(step.view, ReadBack) and scope.is_of_an_outcome
            if is_new or (is_finding and scope.selects(step)):
                population.add(step.event.subject)
        population |= roll_forward.brought_forward()
        self._drawn, self._population = self._sample.draw(population), len(population)

    def holds(self, step: Transition) -> bool:
        return step.event.subject in self._drawn

    def as_json(self) -> dict[str, int]:
        return {"size": len(self._drawn), "seed": self._sample.seed, "population": self._population}

    def __str__(self) -> str:
        return "{size} of {population} records and batches, seed {seed}".format(**self.as_json())
