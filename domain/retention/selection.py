"""Which of the listed claims may be archived. Every guard on a deletion is in `select`."""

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
    """What a run is asked to do."""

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
    """One date's claims. Those that were archived before are in none of the lists."""

    day: date
    listed: int
    in_doubt: list[DueClaim] = field(default_factory=list)
    under_legal_hold: list[DueClaim] = field(default_factory=list)
    waiting: list[DueClaim] = field(default_factory=list)  # safe or not

    @property
    def need_no_batch(self) -> int:
        return self.listed - len(self.waiting)


@dataclass(frozen=True)
class Selected:
    """The dates whose waiting claims a run archives, and the others that it has listed."""

    to_run: list[Due]  # in the order in which they are run
    looked_at: list[Due]
    dangers: Mapping[str, RuleError]  # by canonical claim number
    limit: Limit

    def danger_in(self, claims: Iterable[DueClaim]) -> RuleError | None:
        dangers = (self.dangers.get(canonical(claim.number)) for claim in claims)
        return next(filter(None, dangers), None)

    def count_safe(self, dates: Iterable[Due]) -> int:
        """How many claim numbers OnBase would be sent for these dates."""
        numbers = ({canonical(claim.number) for claim in due.waiting} for due in dates)
        return sum(len(each.difference(self.dangers)) for each in numbers)

    def count_once_corrected(self, dates: Sequence[Due]) -> int:
        """The most that they can come to: each unsafe row may turn out to be a claim of its own."""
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
    """Raises RuleError for a date in the future (DEP-007).

    `listings` has the request's date and earlier ones, with each claim in only one of them.
    `begun` are the dates that an earlier run began and did not complete.
    `batches` are the unfinished ones, and all that bear a listed id.
    `purged_ids` are the listed ids that were archived in a batch which has since been purged.
    """
    request.require_due()
    archived = {claim.identity for batch in batches if batch.is_archived for claim in batch.claims}
    doubtful = [
        c for batch in batches if batch.status is BatchStatus.IN_DOUBT for c in batch.claims
    ]
    doubtful_ids = {claim.id for claim in doubtful}
    doubtful_numbers = {canonical(claim.number) for claim in doubtful}

    dates: list[Due] = []
    dangers: dict[str, RuleError] = {}
    for day, claims in sorted(listings.items()):
        dates.append(due := Due(day, len(claims)))
        for claim in claims:
            number = canonical(claim.number)
            if claim.identity in archived:  # DEP-003
                continue
            if claim.id in doubtful_ids or number in doubtful_numbers:  # DEP-009
                due.in_doubt.append(claim)
            elif holds.covering(number):  # DEP-012
                due.under_legal_hold.append(claim)
            else:
                due.waiting.append(claim)
                # DEP-008, DEP-011. OnBase deletes by number, so one unsafe row taints the others.
                danger = _archived_before(claim) if claim.id in purged_ids else claim.danger_on(day)
                if danger:
                    dangers.setdefault(number, danger)

    def is_run(due: Due) -> bool:  # DEP-013
        is_finished_now = request.given_date is None and due.day in begun and bool(due.waiting)
        return request.catch_up or due.day == request.day or is_finished_now

    def would_block_today(due: Due) -> bool:
        is_unsafe = any(canonical(claim.number) in dangers for claim in due.waiting)
        return due.day != request.day and not request.catch_up and is_unsafe

    to_run = sorted(filter(is_run, dates), key=would_block_today)  # and otherwise oldest first
    looked_at = [due for due in dates if not is_run(due)]
    return Selected(to_run, looked_at, dangers, brake.limit(request.approved))  # DEP-010


def _archived_before(claim: DueClaim) -> RuleError:
    """It is not marked either, since a mark would keep another claim from retention for ever."""
    return RuleError(
        f"retention id {claim.id} was sent for deletion before, in a batch that has been purged, "
        f"so the journal cannot tell whether that was claim {claim.number}. If it was, the id must "
        "be marked; if not, the claim needs a new id",
        rules.PURGE,
    )
