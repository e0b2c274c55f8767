"""What a retention run will do. The run, its dry run and `check` all take it from here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from application.errors import ErrorLine
from application.ports.journal import JournalReader
from application.ports.system import Shutdown
from application.remedies import retention_command
from application.retention import problems
from application.retention.listings import DueClaims, Listings
from application.retention.past import read_brake
from application.views.holds import CurrentHolds
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.brake import Brake
from domain.retention.claims import DueClaim
from domain.retention.dates import LOOK_BACK, Braked, missed_dates
from domain.retention.earlier import OwedMark, owed_marks
from domain.retention.selection import Request, Selected, select


@dataclass(frozen=True)
class Plan:
    request: Request
    listings: Listings
    selected: Selected
    brake: Brake
    was_braked: bool  # and not released since
    holds: CurrentHolds
    owed: list[OwedMark]
    in_doubt: list[RetentionBatch]
    returned: dict[tuple[DueClaim, ...], RetentionBatch]  # by their claims

    @property
    def has_claims(self) -> bool:
        return any(due.listed for due in self.selected.to_run)

    def command_for(self, day: date) -> str:
        """The command that takes up a date where this run left it."""
        claims = self.selected.count_once_corrected(self.selected.to_run)
        return retention_command(day, approve=self.brake.approval_for(claims))

    def standing_problems(self, done: Mapping[date, int] | None = None) -> Iterator[ErrorLine]:
        """What is wrong, however well the run's own calls go. `done` counts its claims by date."""
        selected = self.selected
        if selected.is_braked:
            yield problems.braked(self.request, selected.to_archive, selected.limit)
        yield from map(problems.in_doubt, self.in_doubt)
        yield from self.missed_problems(done)

    def missed_problems(self, done: Mapping[date, int] | None = None) -> Iterator[ErrorLine]:
        selected, done = self.selected, done or {}
        missed = [due for due in selected.looked_at if due.waiting]
        if missed and self.request.given_date is None:
            # Catching up also takes whatever is left of today.
            left = [due for due in selected.to_run if done.get(due.day, 0) < len(due.waiting)]
            claims = selected.count_safe([*missed, *left])
            yield problems.missed(missed, self.brake.approval_for(claims))
        yield from self.listings.failures


@dataclass(frozen=True)
class Planner:
    max_claims: int | None
    shutdown: Shutdown

    def __call__(
        self, request: Request, due_claims: DueClaims, journal: JournalReader | None, run: str
    ) -> Plan:
        unfinished = journal.open_batches() if journal else []
        open_dates = journal.open_dates() if journal else []

        def that_are(state: BatchStatus) -> list[RetentionBatch]:
            return [batch for batch in unfinished if batch.status is state]

        braked = sorted(each.day for each in open_dates if isinstance(each.stop, Braked))
        listings = Listings(due_claims, request.day, self.shutdown)
        if request.given_date is None:
            completed = journal.completed_dates(request.today - LOOK_BACK) if journal else set()
            listings.add_missed(
                missed_dates(request.today, completed, [each.day for each in open_dates])
            )
            listings.add_for_batches(batch.day for batch in that_are(BatchStatus.RETURNED))
        else:  # this date's claims may be those that another was stopped for
            listings.add_missed(d for d in braked if d != request.day and d <= request.today)
        listings.add_for_batches(batch.day for batch in that_are(BatchStatus.ARCHIVED))

        bearing = journal.batches_with_ids(listings.listed.day_of) if journal else []
        batches = list({batch.name: batch for batch in (*unfinished, *bearing)}.values())
        holds, brake = CurrentHolds(journal), read_brake(journal, self.max_claims, run)
        return Plan(
            request,
            listings,
            select(request, listings.by_date, batches, holds(), brake),
            brake,
            bool(braked),
            holds,
            owed_marks(batches, listings.listed),
            that_are(BatchStatus.IN_DOUBT),
            {batch.claims: batch for batch in that_are(BatchStatus.RETURNED)},
        )
