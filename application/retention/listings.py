"""Everything that a run asks Imaging before it acts."""

from collections.abc import Callable, Iterable
from datetime import date

from application.errors import CallError, ErrorLine, StoppedError
from application.ports.system import Shutdown
from application.retention import problems
from domain.retention.claims import DueClaim
from domain.retention.earlier import ListedNow

DueClaims = Callable[[date], list[DueClaim]]


class Listings:
    """The run's own date must be listed. Trouble with an earlier one does not hold it up."""

    def __init__(self, due_claims: DueClaims, day: date, shutdown: Shutdown) -> None:
        self.listed = ListedNow()
        self.by_date = {day: self.listed.add(day, due_claims(day))}  # BR-OB3P-001
        self.failures: list[ErrorLine] = []
        self._due_claims = due_claims
        self._shutdown = shutdown

    def add_missed(self, days: Iterable[date]) -> None:
        """Each keeps only the claims that no listing before it held."""
        self.by_date |= self._list(days)

    def add_for_batches(self, days: Iterable[date]) -> None:
        """To see what became of earlier batches. Nothing is archived on the strength of these."""
        self._list(sorted(set(days) - self.listed.days))

    def _list(self, days: Iterable[date]) -> dict[date, list[DueClaim]]:
        found = {}
        for day in days:
            if self._shutdown.requested:
                raise StoppedError
            try:
                found[day] = self.listed.add(day, self._due_claims(day))
            except CallError as error:
                self.failures.append(problems.not_listed(day, error))
                if not problems.concerns_one_call(error):
                    break
        return found
