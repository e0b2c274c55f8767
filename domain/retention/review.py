"""This part of `replay` checks that each archive was allowed, by what the journal held at the time.

It objects to a claim that was archived twice, under a legal hold, before it closed, or past the
brake.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from domain.claim_numbers import normalised_claim_number
from domain.journal.history import Event
from domain.journal.purge import Purged
from domain.journal.run import Job, Started, Upgraded
from domain.retention.batch import Archived, BatchAttempted, Resolved, RetentionBatch
from domain.retention.brake import RUNS_REMEMBERED, Brake
from domain.retention.dates import Approved
from domain.retention.holds import AnyHoldEvent, LegalHolds, Placed


@dataclass
class _Run:
    """This is what the review remembers of one retention run."""

    name: str
    # None if the run's brake and close dates are not checked: release 1 had neither check, and a
    # purge may have removed the earlier runs that set the limit.
    brake: Brake | None
    # Before release 3, an ambiguous close date was read as the earlier one, and a hold covered only
    # its own number.
    has_narrower_rules: bool = False
    approved: int | None = None
    archived: int = 0  # claims that OnBase confirmed to the run
    found_archived: int = 0  # claims in doubt that an operator later found archived

    @property
    def unapproved(self) -> int:
        return 0 if self.approved is not None else self.archived


class ArchiveReview:
    """The review is given every event in order. `purge` is the journal's newest purge, if any."""

    def __init__(self, purge: Purged | None) -> None:
        self._has_purged_archives = purge is not None and purge.has_removed_archives
        self._purged_counts = purge.brake_counts if purge else {}
        self._holds = LegalHolds()
        self._runs: deque[_Run] = deque(maxlen=RUNS_REMEMBERED)
        self._run = _Run("", None)
        self._has_brake = False
        self._attempts: dict[str, tuple[_Run, list[Placed]]] = {}  # with the holds then in force
        self._archived: set[int] = set()  # hashes of the archived claims, to save memory
        self._documents: dict[int | None, str] = {}

    def note(self, event: Event, renumbered: Iterable[str], *, is_before_cut: bool) -> None:
        """`renumbered` has the old and new claim numbers, if the event tells of a renumbering."""
        if renumbered:
            self._holds.connected.connect(renumbered)
        match event:
            case Upgraded():
                self._has_brake = True
            case Started(job=Job.RETENTION):
                self._start(event, is_before_cut=is_before_cut)
            case Approved():
                self._run.approved = event.limit
            case BatchAttempted():
                self._attempts[event.batch] = self._run, list(self._holds_on(event.claim_numbers))
            case _ if isinstance(event, AnyHoldEvent):
                self._holds.apply(event)

    def objection(self, batch: RetentionBatch, event: Archived | Resolved) -> str | None:
        """Returns why the batch should not have been archived. The event is already applied."""
        run, holds = self._attempts.pop(batch.name, (self._run, []))
        if not batch.is_archived:
            return None
        if isinstance(event, Archived):
            run.archived += len(batch.numbers)
        else:
            run.found_archived += len(batch.numbers)
        return (
            self._archived_twice(batch)
            or self._shares_a_document(batch)
            or self._under_hold(holds)
            or _too_early_or_too_many(batch, run)
        )

    def _holds_on(self, numbers: Iterable[str]) -> Iterator[Placed]:
        for number in numbers:
            for hold in self._holds.covering(number):
                is_own = normalised_claim_number(hold.number) == normalised_claim_number(number)
                if is_own or not self._run.has_narrower_rules:
                    yield from hold.placements

    def _start(self, event: Started, *, is_before_cut: bool) -> None:
        settings = event.settings.get("retention")
        settings = settings if isinstance(settings, dict) else {}
        self._has_brake |= "max_claims" in settings
        most = settings.get("max_claims")
        recent = [self._purged_counts.get(run.name, run.unapproved) for run in self._runs]
        has_archived = bool(self._archived) or self._has_purged_archives
        brake = Brake(has_archived, most if isinstance(most, int) else None, recent)
        # Before a purge's cut, the runs that set the brake may be gone.
        is_judged = self._has_brake and not is_before_cut
        self._run = _Run(event.run, brake if is_judged else None, event.identity.release < 3)
        self._runs.append(self._run)

    def _archived_twice(self, batch: RetentionBatch) -> str | None:
        claims = {hash(claim.identity): claim for claim in batch.claims}
        again = [claim.number for key, claim in claims.items() if key in self._archived]
        self._archived.update(claims)
        return f"an earlier batch has archived {', '.join(again)}" if again else None

    def _shares_a_document(self, batch: RetentionBatch) -> str | None:
        owner = self._documents.setdefault(batch.document_id, batch.name)
        return (
            None
            if owner == batch.name
            else f"document {batch.document_id} is that of batch {owner}"
        )

    def _under_hold(self, at_attempt: list[Placed]) -> str | None:
        """Objects to each hold that was in force both at the attempt and at its outcome.

        A run reads the holds again just before it sends, so it may rightly have sent a claim whose
        hold was lifted in between.
        """
        held = [p.number for p in at_attempt if p in self._holds.of(p.number).placements]
        return f"a legal hold was in force on {', '.join(dict.fromkeys(held))}" if held else None


def _too_early_or_too_many(batch: RetentionBatch, run: _Run) -> str | None:
    if run.brake is None:
        return None
    reading = min if run.has_narrower_rules else max  # 12/01/2026 can be read as two dates
    closing = {c.number: reading(c.possible_close_dates, default=date.min) for c in batch.claims}
    if early := [number for number, closes in closing.items() if closes > batch.day]:
        return f"{', '.join(early)} had not closed by {batch.day}"
    total, limit = run.archived + run.found_archived, run.brake.limit(run.approved)
    if total > limit.claims:
        return f"it brings its run's claims to {total:,}, past the brake of {limit.claims:,}"
    return None
