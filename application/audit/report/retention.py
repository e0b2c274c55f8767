"""The report's sheets on claims: those sent for deletion, and those under a legal hold."""

from collections.abc import Iterator
from copy import copy
from datetime import date

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from application.wording import counted
from domain.retention import dates
from domain.retention.batch import BatchStatus, RetentionBatch
from domain.retention.holds import Exclusion, LegalHolds

_TOTALS = (
    "A claim under a legal hold counts in the period in which it was first left out. Of claims "
    "that no run has reached, the journal has only how many there are."
)
_SENT = (
    "Each claim that became known in the period to have gone for deletion, and each that was still "
    "in doubt at its end."
)
_SENT_COLUMNS = ("Claim", "Retention id", "Closed", "Due", "Sent", "Status", "Document", "Batch")
_HOLD_COLUMNS = ("Claim", "Since", "Placed by", "Reason")


class Claims:
    """Follows the retention batches through the period, and counts their claims."""

    def __init__(self, holds: LegalHolds) -> None:
        """The caller keeps `holds` up to date."""
        self._holds = holds
        self._sent: dict[str, RetentionBatch] = {}
        self._excluded = 0
        self._unbatched = _Unbatched()

    def add(self, dated: Dated) -> None:
        step, _, place = dated
        self._unbatched.add(dated)
        if isinstance(step.view, Exclusion):
            self._excluded += place is Place.WITHIN
        elif isinstance(step.view, RetentionBatch):
            batch = copy(step.view)  # events after the period go on changing the original
            if batch.status is BatchStatus.IN_DOUBT:
                self._sent[batch.name] = batch
            elif step.before.status is BatchStatus.IN_DOUBT:  # the answer, or an operator's word
                self._sent.pop(batch.name, None)
                if batch.is_archived and place is Place.WITHIN:
                    self._sent[batch.name] = batch
            elif batch.name in self._sent:
                self._sent[batch.name] = batch

    def in_words(self) -> str:
        in_doubt = self._count(is_archived=False)
        others = {"in doubt": in_doubt, "listed but in no batch": self._unbatched.total}
        more = "".join(f", and {count:,} {what}" for what, count in others.items() if count)
        return f"{self._count(is_archived=True):,} sent for deletion{more}"

    def holds_in_words(self) -> str:
        held = f"{counted(len(self._holds.in_force()), 'claim')} held at the end"
        late = sum(self._is_held(number) for b in self._sent.values() for number in b.numbers)
        if not late:
            return held
        return f"{held}. A hold came too late for {counted(late, 'claim')} sent in the period"

    def totals(self) -> Table:
        rows = [
            ("Sent for deletion", self._count(is_archived=True)),
            ("In doubt at the end", self._count(is_archived=False)),
            ("Left out under a legal hold", self._excluded),
            ("Listed, and in no batch at the end", self._unbatched.total),
        ]
        return Table("Claims", _TOTALS, ("In the period", "Claims"), rows)

    def sent_for_deletion(self) -> Section:
        rows = [row for batch in self._sent.values() for row in self._rows_of(batch)]
        return Section("Deletions", [Table("Claims sent for deletion", _SENT, _SENT_COLUMNS, rows)])

    def legal_holds(self, caveat: str) -> Section:
        rows: list[tuple[Cell, ...]] = [
            (Reference("key", hold.number), placed.timestamp, placed.account, placed.reason)
            for hold in self._holds.in_force()
            for placed in hold.placements
        ]
        table = Table("Legal holds in force at the end", caveat, _HOLD_COLUMNS, rows)
        return Section("Legal holds", [table])

    def _count(self, *, is_archived: bool) -> int:
        return sum(len(b.claims) for b in self._sent.values() if b.is_archived is is_archived)

    def _is_held(self, number: str) -> bool:
        return bool(self._holds.covering(number))

    def _rows_of(self, batch: RetentionBatch) -> Iterator[tuple[Cell, ...]]:
        sent = batch.attempted.timestamp if batch.attempted else None
        for claim in batch.claims:
            late = ", though under a legal hold" if self._is_held(claim.number) else ""
            of_claim = Reference("key", claim.number), claim.id, claim.close_date
            of_batch = str(batch.day), sent, f"{batch.status}{late}", batch.document_id
            yield (*of_claim, *of_batch, Reference("batch", batch.name))


class _Unbatched:
    """Counts the claims that Imaging listed and no batch took.

    The journal has only each date's total, so this takes from it what the same run then planned.
    """

    def __init__(self) -> None:
        self._claims: dict[date, int] = {}
        self._listed_by: dict[date, str] = {}

    @property
    def total(self) -> int:
        return sum(self._claims.values())

    def add(self, dated: Dated) -> None:
        step, run = dated.step, dated.step.event.run
        match step.view:
            case dates.RetentionDate(day=day) as view:
                self._forget(day)
                if view.is_open:
                    self._claims[day] = view.claims_to_batch
                if view.status is dates.DateStatus.BEGUN:
                    self._listed_by[day] = run
            case Exclusion(day=date() as day) if self._listed_by.get(day) == run:  # held since
                self._claims[day] -= 1
            case RetentionBatch(day=day) if step.before.status is BatchStatus.UNKNOWN:
                if self._listed_by.get(day) == run:
                    self._claims[day] -= len(step.view.claims)
                    # The run has noted again each earlier date that still has claims of its own.
                    for earlier, other in list(self._listed_by.items()):
                        if earlier < day and other != run:
                            self._forget(earlier)

    def _forget(self, day: date) -> None:
        self._claims.pop(day, None)
        self._listed_by.pop(day, None)
