"""These rules finish the batches of earlier runs, by what Imaging lists now.

A batch that was archived may still need its mark. One that was not can be closed once each of its
claims is accounted for.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from domain.retention.batch import BatchStatus, Fates, RetentionBatch
from domain.retention.claims import DueClaim
from domain.retention.holds import LegalHolds
from domain.text import canonical


class ListedNow:
    """This collects every row that Imaging listed for this run, and the dates asked for."""

    def __init__(self) -> None:
        self.days: set[date] = set()
        self.day_of: dict[int, date] = {}  # a date whose listing has the id
        self._numbers: dict[int, tuple[str, ...]] = {}  # more than one, if two listings disagree

    def add(self, day: date, claims: Iterable[DueClaim]) -> list[DueClaim]:
        """Adds one date's listing, and returns the claims that were in no earlier listing."""
        self.days.add(day)
        new = [claim for claim in claims if claim not in self]
        for claim in new:
            self._numbers[claim.id] = (*self._numbers.get(claim.id, ()), canonical(claim.number))
            self.day_of[claim.id] = day
        return new

    def __contains__(self, claim: DueClaim) -> bool:
        return canonical(claim.number) in self._numbers.get(claim.id, ())

    def names_another(self, claim: DueClaim) -> bool:
        """Whether Imaging gives this claim's id to another claim number."""
        return any(number != canonical(claim.number) for number in self._numbers.get(claim.id, ()))


@dataclass(frozen=True)
class OwedMark:
    """An archived batch still needs these claims marked. If there are none, it is withdrawn."""

    batch: RetentionBatch
    claims: list[DueClaim]
    reassigned: list[DueClaim]  # their ids now name other claims
    listed_on: date | None


def owed_marks(batches: Iterable[RetentionBatch], listed: ListedNow) -> list[OwedMark]:
    """Returns the archived batches that need a mark, or that can be withdrawn.

    A mark names only an id, so it is made only if Imaging still lists that id with the same claim
    number. An id that is not listed needs no mark. It may by now belong to a claim that is not yet
    due, which a mark would keep from retention for ever (DEP-015).
    """
    owed = []
    for batch in (batch for batch in batches if batch.is_archived):
        claims = [c for c in batch.claims if c in listed and not listed.names_another(c)]
        if claims or (batch.status is BatchStatus.ARCHIVED and batch.day in listed.days):
            reassigned = list(filter(listed.names_another, batch.claims))
            listed_on = listed.day_of[claims[0].id] if claims else None
            owed.append(OwedMark(batch, claims, reassigned, listed_on))
    return owed


def fates_of(
    returned: RetentionBatch,
    batches: Sequence[RetentionBatch],
    listed: ListedNow,
    holds: LegalHolds,
    today: date,
) -> Fates | None:
    """Returns what became of each claim of an unarchived batch, or None while any still waits.

    `batches` has every batch that shares an id with it, itself included, in the order of planning.
    """
    place = [batch.name for batch in batches].index(returned.name)
    taken = {
        claim.identity
        for position, batch in enumerate(batches)
        if batch.is_archived or (position > place and batch.is_open)
        for claim in batch.claims
    }
    taken_over, under_legal_hold, unlisted, not_yet_due = [], [], [], []
    for claim in returned.claims:
        if claim.identity in taken:
            taken_over.append(claim.id)
        elif claim in listed and holds.covering(claim.number):
            under_legal_hold.append(claim.id)
        elif claim not in listed and (returned.day in listed.days or claim.id in listed.day_of):
            unlisted.append(claim.id)
        elif claim not in listed and returned.day > today:  # it was planned under a wrong clock
            not_yet_due.append(claim.id)
        else:
            return None
    return Fates(*map(tuple, (taken_over, under_legal_hold, unlisted, not_yet_due)))
