"""`select` decides which listed claims may be archived. Every guard on a deletion is in it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from domain import rules
from domain.errors import RuleError
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.brake import Brake, Limit
from domain.retention.claims import DueClaim
from domain.retention.holds import LegalHolds
from domain.text import canonical


@dataclass(frozen=True)
class RetentionRequest:
    """A request has today's date and the options that a retention run was given."""

    today: date
    given_date: date | None = None
    approved: int | None = None
    catch_up: bool = False
    keep_going: bool = False

    @property
    def day(self) -> date:
        return self.given_date or self.today

    def require_due(self) -> None:
        if self.day > self.today:
            cause = f"{self.day} is in the future, so it would delete early"
            raise RuleError(cause, rules.FUTURE_DATE)


@dataclass
class Due:
    """This sorts one date's listed claims. One that was archived before is in none of the lists."""

    day: date
    listed: int
    in_doubt: list[DueClaim] = field(default_factory=list)
    under_legal_hold: list[DueClaim] = field(default_factory=list)
    # Still to archive, including the unsafe ones.
    waiting: list[DueClaim] = field(default_factory=list)

    @property
    def need_no_batch(self) -> int:
        return self.listed - len(self.waiting)


@dataclass(frozen=True)
class Selected:
    """A selection has the dates that a run will archive, and the other dates that it listed."""

    to_run: list[Due]  # in the order in which they are run
    looked_at: list[Due]
    dangers: Mapping[str, RuleError]  # why a claim must not be sent, by its canonical number
    limit: Limit

    def danger_in(self, claims: Iterable[DueClaim]) -> RuleError | None:
        dangers = (self.dangers.get(canonical(claim.number)) for claim in claims)
        return next(filter(None, dangers), None)

    def count_safe(self, dates: Iterable[Due]) -> int:
        """How many claim numbers OnBase would be sent for these dates."""
        numbers = ({canonical(claim.number) for claim in due.waiting} for due in dates)
        return sum(len(each.difference(self.dangers)) for each in numbers)

    def count_once_corrected(self, dates: Sequence[Due]) -> int:
        """Counts each unsafe row as one more claim, as it may be once Imaging has corrected it."""
        unsafe = sum(bool(self.danger_in([claim])) for due in dates for claim in due.waiting)
        return self.count_safe(dates) + unsafe

    @cached_property
    def to_archive(self) -> int:
        return self.count_safe(self.to_run)

    @property
    def is_braked(self) -> bool:
        return self.to_archive > self.limit.claims


def select(
    request: RetentionRequest,
    listings: Mapping[date, Sequence[DueClaim]],
    begun: Collection[date],
    batches: Sequence[RetentionBatch],
    purged_ids: Collection[int],
    holds: LegalHolds,
    brake: Brake,
) -> Selected:
    """Sorts the listed claims by what may be done with them, and chooses the dates to run.

    `listings` has the request's date and earlier ones, with each claim in only one of them. `begun`
    has the dates that an earlier run began and did not complete. `batches` has the unfinished
    batches, and all that contain a listed id. `purged_ids` has the listed ids that were archived in
    a batch which has since been purged.

    Raises RuleError for a date in the future (DEP-007).
    """
    request.require_due()
    archived = {claim.identity for batch in batches if batch.is_archived for claim in batch.claims}
    in_doubt_claims = [
        c for batch in batches if batch.status is BatchStatus.IN_DOUBT for c in batch.claims
    ]
    in_doubt_ids = {claim.id for claim in in_doubt_claims}
    in_doubt_numbers = {canonical(claim.number) for claim in in_doubt_claims}

    dates: list[Due] = []
    dangers: dict[str, RuleError] = {}
    for day, claims in sorted(listings.items()):
        dates.append(due := Due(day, len(claims)))
        for claim in claims:
            number = canonical(claim.number)
            if claim.identity in archived:  # DEP-003
                continue
            if claim.id in in_doubt_ids or number in in_doubt_numbers:  # DEP-009
                due.in_doubt.append(claim)
            elif holds.covering(number):  # DEP-012
                due.under_legal_hold.append(claim)
            else:
                due.waiting.append(claim)
                # OnBase deletes by claim number, so one unsafe row stops every row with that number
                # (DEP-008, DEP-011).
                danger = _archived_before(claim) if claim.id in purged_ids else claim.danger_on(day)
                if danger:
                    dangers.setdefault(number, danger)

    def is_run(due: Due) -> bool:  # DEP-013
        is_resumed = request.given_date is None and due.day in begun and bool(due.waiting)
        return request.catch_up or due.day == request.day or is_resumed

    def would_block_today(due: Due) -> bool:
        is_unsafe = any(canonical(claim.number) in dangers for claim in due.waiting)
        return due.day != request.day and not request.catch_up and is_unsafe

    # Dates run oldest first. But an earlier date with an unsafe claim goes last, so that it does
    # not stop today's claims.
    to_run = sorted(filter(is_run, dates), key=would_block_today)
    looked_at = [due for due in dates if not is_run(due)]
    return Selected(to_run, looked_at, dangers, brake.limit(request.approved))  # DEP-010


def _archived_before(claim: DueClaim) -> RuleError:
    """Refuses a claim whose id was archived in a batch that has been purged.

    The id is not marked either. If it now belongs to another claim, a mark would keep that claim
    from retention for ever.
    """
    return RuleError(
        f"retention id {claim.id} was sent for deletion before, in a batch that has been purged, "
        f"so the journal cannot tell whether that was claim {claim.number}. If it was, the id must "
        "be marked; if not, the claim needs a new id",
        rules.PURGE,
    )
