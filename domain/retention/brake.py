"""The most claims that one run may archive (DEP-010)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

LEAST_LIMIT = 500
GROWTH = 3
RUNS_REMEMBERED = 60


class LimitBasis(StrEnum):
    APPROVAL = "approval"
    NEW_JOURNAL = "new journal"
    SETTING = "setting"
    RECENT_RUNS = "recent runs"


@dataclass(frozen=True, slots=True)
class Limit:
    claims: int
    basis: LimitBasis


@dataclass(frozen=True)
class Brake:
    """`recent` is what each of the last runs archived; for an approved run, nothing."""

    has_archived: bool
    max_claims: int | None
    recent: Sequence[int]

    def approval_for(self, claims: int) -> int | None:
        """The approval that a run of so many claims needs, if any."""
        return claims if claims > self.limit().claims else None

    def limit(self, approved: int | None = None) -> Limit:
        if approved is not None:
            return Limit(approved, LimitBasis.APPROVAL)
        if not self.has_archived:  # it may stand in for a journal that was lost
            return Limit(0, LimitBasis.NEW_JOURNAL)
        if self.max_claims is not None:
            return Limit(self.max_claims, LimitBasis.SETTING)
        return Limit(max(LEAST_LIMIT, GROWTH * max(self.recent, default=0)), LimitBasis.RECENT_RUNS)
