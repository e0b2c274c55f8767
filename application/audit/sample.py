"""A sample for a test of controls, which anyone can draw again."""

import hashlib
import heapq
import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from application.audit.period.dating import Dating
from application.audit.period.movements import Move
from application.audit.period.roll_forward import RollForward
from application.audit.scope import Scope
from application.errors import ArgumentError
from application.ports.journal import JournalReader, Selection
from domain.journal.history import Event


@dataclass(frozen=True)
class Sample:
    """The `size` records and batches whose SHA-256 of "<seed> record 7" or the like is lowest."""

    size: int
    seed: int

    @staticmethod
    def asked(size: int | None, seed: int | None) -> "Sample | None":
        """Without a seed, one is drawn. The export records it."""
        if not size and (size, seed) != (None, None):
            raise ArgumentError("a sample needs a size of 1 or more.")
        return Sample(size, secrets.randbelow(10**6) if seed is None else seed) if size else None

    def draw(self, population: Iterable[str]) -> set[str]:
        def rank(name: str) -> bytes:
            return hashlib.sha256(f"{self.seed} {name}".encode()).digest()

        return set(heapq.nsmallest(self.size, population, key=rank))


class Draw:
    """A sample of what a period brought forward or found new, with totals of its own.

    A history begins before anyone can know that it will be drawn. So the draw takes a reading of
    its own.
    """

    def __init__(self, sample: Sample) -> None:
        self.roll_forward = RollForward()
        self._sample = sample
        self._drawn: set[str] = set()
        self._population = 0

    def make(self, journal: JournalReader, scope: Scope) -> None:
        dating, roll_forward, new = Dating(scope.period), RollForward(), set()
        for entry in filter(scope.follows, journal.entries(Selection())):
            if Move.NEW in roll_forward.add(dating(entry)):
                new.add(entry.event.subject)
        population = new | roll_forward.brought_forward()
        self._drawn, self._population = self._sample.draw(population), len(population)

    def holds(self, event: Event) -> bool:
        return event.subject in self._drawn

    def as_json(self) -> dict[str, int]:
        return {"size": len(self._drawn), "seed": self._sample.seed, "population": self._population}

    def __str__(self) -> str:
        return "{size} of {population} records and batches, seed {seed}".format(**self.as_json())
