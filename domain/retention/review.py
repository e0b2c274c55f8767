"""Whether each archive in a history was allowed, by what that history held at the time."""

from collections import deque
from dataclasses import dataclass
from datetime import date

from domain.journal.history import Event
from domain.journal.run import Job, Started, Upgraded
from domain.retention.batch import RetentionBatch
from domain.retention.brake import RUNS_REMEMBERED, Brake
from domain.retention.dates import Approved
from domain.retention.events import Archived, Attempted, Resolved
from domain.retention.holds import AnyHoldEvent, LegalHolds, Placed


@dataclass
class _Run:
    brake: Brake | None  # release 1 had none, and did not read close dates
    is_before_format_3: bool = False
    approved: int | None = None
    archived: int = 0  # as OnBase's answers told the run
    found_archived: int = 0  # as an operator found later


class ArchiveReview:
    """Is shown every event, in order."""

    def __init__(self) -> None:
        self._holds = LegalHolds()
        self._runs: deque[_Run] = deque(maxlen=RUNS_REMEMBERED)
        self._run = _Run(None)
        self._is_guarded = False
        self._attempts: dict[str, tuple[_Run, list[Placed]]] = {}  # with the holds then in force
        self._archived: set[int] = set()  # hashes of claims, to keep them small
        self._documents: dict[int | None, str] = {}

    def note(self, event: Event) -> None:
        match event:
            case Upgraded():
                self._is_guarded = True
            case Started(job=Job.RETENTION):
                self._start(event)
            case Approved():
                self._run.approved = event.limit
            case Attempted():
                holds = (h for number in event.claim_numbers for h in self._holds.covering(number))
                self._attempts[event.batch] = self._run, [hold.placements[0] for hold in holds]
            case _ if isinstance(event, AnyHoldEvent):
                self._holds.apply(event)

    def objection(self, batch: RetentionBatch, event: Archived | Resolved) -> str | None:
        """To the event that has just been applied to the batch."""
        run, holds = self._attempts.pop(batch.name, (self._run, []))
        if not batch.is_archived:
            return None
        if isinstance(event, Archived):
            run.archived += len(batch.numbers)
        else:
            run.found_archived += len(batch.numbers)
        return (
            self._twice(batch)
            or self._shared(batch)
            or self._under_hold(holds)
            or _unguarded(batch, run)
        )

    def _start(self, event: Started) -> None:
        settings = event.settings.get("retention")
        settings = settings if isinstance(settings, dict) else {}
        self._is_guarded |= "max_claims" in settings
        most = settings.get("max_claims")
        recent = [0 if run.approved is not None else run.archived for run in self._runs]
        brake = Brake(bool(self._archived), most if isinstance(most, int) else None, recent)
        is_before_format_3 = event.identity.version.startswith(("1.", "2."))
        self._run = _Run(brake if self._is_guarded else None, is_before_format_3)
        self._runs.append(self._run)

    def _twice(self, batch: RetentionBatch) -> str | None:
        claims = {hash(claim.identity): claim for claim in batch.claims}
        again = [claim.number for key, claim in claims.items() if key in self._archived]
        self._archived.update(claims)
        return f"an earlier batch has archived {', '.join(again)}" if again else None

    def _shared(self, batch: RetentionBatch) -> str | None:
        owner = self._documents.setdefault(batch.document_id, batch.name)
        return (
            None
            if owner == batch.name
            else f"document {batch.document_id} is that of batch {owner}"
        )

    def _under_hold(self, at_attempt: list[Placed]) -> str | None:
        """A run reads the holds once more after its attempt, so one lifted by then is no bar."""
        held = [p.number for p in at_attempt if p in self._holds.of(p.number).placements]
        return f"a legal hold was in force on {', '.join(held)}" if held else None


def _unguarded(batch: RetentionBatch, run: _Run) -> str | None:
    if run.brake is None:
        return None
    reading = min if run.is_before_format_3 else max  # of a date such as 12/01/2026
    closing = {c.number: reading(c.possible_close_dates, default=date.min) for c in batch.claims}
    if early := [number for number, closes in closing.items() if closes > batch.day]:
        return f"{', '.join(early)} had not closed by {batch.day}"
    total, limit = run.archived + run.found_archived, run.brake.limit(run.approved)
    if total > limit.claims:
        return f"it brings its run's claims to {total:,}, past the brake of {limit.claims:,}"
    return None
