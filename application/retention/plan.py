"""The plan says what a retention run will do. The run, its dry run and `check` all use it.

Planning asks Imaging for its listings and reads the journal, and changes neither. The rules on
which claims may go are in `domain.retention.selection`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from application.errors import CallError, ErrorLine, StoppedError
from application.ports.journal import JournalReader
from application.ports.system import Log, Shutdown
from application.remedies import retention_command
from application.retention import messages
from application.retention.brake import read_brake
from application.retention.queued_renumberings import QueuedRenumberings
from application.views.holds import CurrentHolds
from application.wording import counted
from domain.errors import RuleError
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.brake import Brake
from domain.retention.claims import DEFAULT_BATCH_SIZE, DueClaim, parse_batch_size, split
from domain.retention.dates import LOOK_BACK, DateStatus, EarlierDates, RetentionDate
from domain.retention.earlier_batches import ListedNow, OwedMark, owed_marks
from domain.retention.selection import RetentionRequest, Selected, select

DueClaims = Callable[[date], list[DueClaim]]


class DateListings:
    """This gathers every listing that a run needs from Imaging before it acts.

    The run fails if its own date cannot be listed. A failure for another date is only noted in
    `failures`.
    """

    def __init__(self, due_claims: DueClaims, day: date, shutdown: Shutdown) -> None:
        self.listed = ListedNow()
        self.by_date = {day: self.listed.add(day, due_claims(day))}  # BR-OB3P-001
        self.failures: list[ErrorLine] = []
        self._due_claims = due_claims
        self._shutdown = shutdown

    def add_dates(self, days: Iterable[date]) -> None:
        """Lists further dates. Each keeps only the claims that no earlier listing had."""
        self.by_date |= self._list(days)

    def add_for_batches(self, batches: Iterable[RetentionBatch]) -> None:
        """Lists these batches' dates, only to learn what became of them, and not to archive."""
        self._list(sorted({batch.day for batch in batches} - self.listed.days))

    def _list(self, days: Iterable[date]) -> dict[date, list[DueClaim]]:
        found = {}
        for day in days:
            if self._shutdown.requested:
                raise StoppedError
            try:
                found[day] = self.listed.add(day, self._due_claims(day))
            except CallError as error:
                self.failures.append(messages.not_listed(day, error))
                if error.is_outage:
                    break
        return found


class NextBatch(NamedTuple):
    """These claims go to OnBase together, unless `danger` says why they must not."""

    day: date
    size_limit: int
    claims: list[DueClaim]
    danger: RuleError | None


@dataclass(frozen=True)
class RetentionPlan:
    """A plan has the claims to archive, the marks that are owed, and the batches in doubt."""

    request: RetentionRequest
    dates: EarlierDates
    listings: DateListings
    selected: Selected
    brake: Brake
    holds: CurrentHolds
    owed: list[OwedMark]
    in_doubt: list[RetentionBatch]
    returned: dict[tuple[DueClaim, ...], RetentionBatch]  # by their claims

    @property
    def has_claims(self) -> bool:
        return any(due.listed for due in self.selected.to_run)

    def command_for(self, day: date) -> str:
        """Returns the command that resumes a date where this run left it."""
        claims = self.selected.count_once_corrected(self.selected.to_run)
        return retention_command(day, approve=self.brake.approval_for(claims))

    def tell(self, log: Log) -> None:
        """Logs the claims that are due, and each that is left out."""
        to_run = self.selected.to_run
        for due in to_run:
            claims = self.listings.by_date[due.day]
            if claims and len(to_run) > 1:
                log.info(f"Due on {due.day}:")
            for claim in claims:  # BR-OB3P-003
                log.info(f"SAIF Claim Num: {claim.number} - Close Date: {claim.close_date}")
        if not self.has_claims:  # BR-OB3P-006
            log.info("No claims eligible for retention policy deletion.")
        if warning := messages.unreadable_close_dates(c for due in to_run for c in due.waiting):
            log.warning(warning)
        if in_doubt := sum(len(due.in_doubt) for due in to_run):
            log.info(f"Leaving out {counted(in_doubt, 'claim')} of batches in doubt.")
        holds = self.holds()
        for due in (*self.selected.looked_at, *to_run):
            for claim in due.under_legal_hold:
                log.info(messages.left_out(claim, holds))
        for owed in self.owed:
            for claim in owed.reassigned:
                log.warning(messages.reassigned(claim, owed.batch), batch=owed.batch.name)
        if self.dates.in_the_future:
            log.warning(messages.in_the_future(self.dates.in_the_future))

    def batches(self, batch_size: Callable[[], str], log: Log) -> list[NextBatch]:
        """Splits the claims into batches, in order (BR-OB3P-002).

        Without --keep-going, the list ends at the first unsafe batch (BR-OB3P-007).
        """
        if not self.has_claims:  # BR-OB3P-006: the size is not even read
            return []
        size = parse_batch_size(text := batch_size())
        if size is None:
            size = DEFAULT_BATCH_SIZE
            log.warning(f'The batch size "{text}" is not a positive integer: using {size}.')
        batches = list(self._split(size))
        count = sum(len(batch.claims) for batch in batches)
        log.info(f"Processing {count} claims in {len(batches)} batch(es) of up to {size}.")
        unsafe = next((place for place, batch in enumerate(batches) if batch.danger), None)
        return batches if unsafe is None or self.request.keep_going else batches[: unsafe + 1]

    def _split(self, size: int) -> Iterator[NextBatch]:
        danger_in = self.selected.danger_in
        for due in self.selected.to_run:
            if self.request.keep_going:  # DEP-014: each unsafe claim in a batch of its own
                unsafe = [claim for claim in due.waiting if danger_in([claim])]
                safe = [claim for claim in due.waiting if not danger_in([claim])]
                groups = split(unsafe, 1) + split(safe, size)
            else:
                groups = split(due.waiting, size)
            yield from (NextBatch(due.day, size, claims, danger_in(claims)) for claims in groups)

    def standing_errors(self, done: Mapping[date, int] | None = None) -> Iterator[ErrorLine]:
        """Yields the errors that remain even if all of the run's calls succeed.

        `done` counts, by date, the claims that the run has dealt with.
        """
        if self.selected.is_braked:
            yield messages.braked(self.request, self.selected)
        yield from map(messages.in_doubt, self.in_doubt)
        yield from self.errors_of_other_dates(done)

    def errors_of_other_dates(self, done: Mapping[date, int] | None = None) -> Iterator[ErrorLine]:
        selected, done = self.selected, done or {}
        missed = [due for due in selected.looked_at if due.waiting]
        if missed and self.request.given_date is None:
            # Catching up also takes whatever this run has left.
            left = [due for due in selected.to_run if done.get(due.day, 0) < len(due.waiting)]
            claims = selected.count_safe([*missed, *left])
            yield messages.missed(missed, self.brake.approval_for(claims))
        yield from self.listings.failures


@dataclass(frozen=True)
class Planner:
    """The planner makes the plan. `journal` is None for a dry run before the first real run."""

    max_claims: int | None
    queued_renumberings: QueuedRenumberings
    shutdown: Shutdown

    def __call__(
        self,
        request: RetentionRequest,
        due_claims: DueClaims,
        journal: JournalReader | None,
        holds: CurrentHolds,
        run: str,
    ) -> RetentionPlan:
        dates = _earlier_dates(journal, request.today)
        open_batches = journal.open_batches() if journal else []

        def that_are(status: BatchStatus) -> list[RetentionBatch]:
            return [batch for batch in open_batches if batch.status is status]

        listings = DateListings(due_claims, request.day, self.shutdown)
        if request.given_date is None:
            listings.add_dates(dates.not_completed)
            returned = that_are(BatchStatus.RETURNED)
            listings.add_for_batches(batch for batch in returned if batch.day <= request.today)
        else:
            listings.add_dates(day for day in dates.open if day != request.day)
        listings.add_for_batches(that_are(BatchStatus.ARCHIVED))

        with_listed_ids = journal.batches_with_ids(listings.listed.day_of) if journal else []
        batches = list({batch.name: batch for batch in (*open_batches, *with_listed_ids)}.values())
        purged = journal.purged_retention_ids(listings.listed.day_of) if journal else ()
        brake, begun = read_brake(journal, self.max_claims, run), dates.that_are(DateStatus.BEGUN)
        selected = select(request, listings.by_date, begun, batches, purged, holds(), brake)
        to_send = [claim for due in selected.to_run for claim in due.waiting]
        self.queued_renumberings.require_none_held(to_send, holds(), journal)
        return RetentionPlan(
            request,
            dates,
            listings,
            selected,
            brake,
            holds,
            owed_marks(batches, listings.listed),
            that_are(BatchStatus.IN_DOUBT),
            {batch.claims: batch for batch in that_are(BatchStatus.RETURNED)},
        )


def _earlier_dates(journal: JournalReader | None, today: date) -> EarlierDates:
    if journal is None:
        return EarlierDates(today, {})
    completed = [RetentionDate(day) for day in journal.completed_dates(today - LOOK_BACK)]
    journal.load_each(completed)
    # Release 1 completed its dates without giving them a history.
    statuses = {d.day: d.status if d.version else DateStatus.COMPLETED for d in completed}
    return EarlierDates(today, statuses | {each.day: each.status for each in journal.open_dates()})
