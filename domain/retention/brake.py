"""The brake limits how many claims one run may archive without an operator's approval (DEP-010).

A fault in Imaging could list far too many claims as due, and a deletion cannot be undone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

LEAST_LIMIT = 500
GROWTH = 3
RUNS_REMEMBERED = 60


class LimitBasis(StrEnum):
    """This says where a limit came from."""

    APPROVAL = "approval"
    NEW_JOURNAL = "new journal"
    SETTING = "setting"
    RECENT_RUNS = "recent runs"


@dataclass(frozen=True, slots=True)
class Limit:
    """A limit is the most claims that a run may archive."""

    claims: int
    basis: LimitBasis


@dataclass(frozen=True)
class Brake:
    """The brake works out a run's limit from the settings and the earlier runs.

    `recent` has the number of claims that each of the last runs archived. An approved run counts as
    0, so that one large approval does not raise the limit of later runs.
    """

    has_archived: bool
    max_claims: int | None
    recent: Sequence[int]

    def approval_for(self, claims: int) -> int | None:
        """Returns the number to give `--approve` for so many claims, or None if none is needed."""
        return claims if claims > self.limit().claims else None

    def limit(self, approved: int | None = None) -> Limit:
        if approved is not None:
            return Limit(approved, LimitBasis.APPROVAL)
        if not self.has_archived:  # a new journal may have replaced one that was lost
            return Limit(0, LimitBasis.NEW_JOURNAL)
        if self.max_claims is not None:
            return Limit(self.max_claims, LimitBasis.SETTING)
        return Limit(max(LEAST_LIMIT, GROWTH * max(self.recent, default=0)), LimitBasis.RECENT_RUNS)
