"""This check stops a run that would delete a held claim under a number that is still queued.

A hold follows the renumberings that the keyword job has journaled (DEP-012). While that job is
behind, Imaging may already list a held claim as due under its new number. Retention does not
journal the keyword job's records, so it waits for that job.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from application.errors import CallError, ErrorLine, SyncError
from application.ports.journal import JournalReader
from application.ports.remotes import KeywordQueue
from application.remedies import KEYWORDS_COMMAND
from application.retries import Retries
from application.wording import sentence
from domain.claim_numbers import ConnectedNumbers
from domain.renumberings import claims_renumbered_in
from domain.retention.claims import DueClaim
from domain.retention.holds import LegalHolds


@dataclass(frozen=True)
class QueuedRenumberings:
    """This reads the keyword queue, but only at a site that has legal holds and the keyword job."""

    imaging: KeywordQueue
    has_keyword_job: Callable[[], bool]
    retries: Retries

    def require_none_held(
        self, claims: Sequence[DueClaim], holds: LegalHolds, journal: JournalReader | None
    ) -> None:
        """Raises SyncError if a queued renumbering connects one of these claims with a hold."""
        if not (claims and holds.in_force() and self.has_keyword_job()):
            return
        queued = self._read()
        numbers = (number for renumbering in queued for number in renumbering)
        connected = journal.connected_numbers(numbers) if journal else ConnectedNumbers()
        for renumbering in queued:
            connected.connect(renumbering)

        errors = []
        for claim in claims:
            others = connected.others(claim.number)
            if covering := [hold for other in others for hold in holds.covering(other)]:
                errors.append(_held_by_another_number(claim.number, covering[0].number))
        if errors:
            raise SyncError(*errors)

    def _read(self) -> list[list[str]]:
        try:
            records = self.retries.repeatable(
                lambda: self.imaging.unprocessed(count_documents=False)
            )
        except CallError as error:
            text = (
                "nothing is sent or marked, since Imaging's keyword queue cannot be read to see "
                f"whether a held claim was renumbered: {sentence(str(error))}"
            )
            raise SyncError(ErrorLine(text, error.code)) from error
        return list(filter(None, map(claims_renumbered_in, records)))


def _held_by_another_number(claim: str, held: str) -> ErrorLine:
    text = (
        f"claim {claim} is due, and a renumbering that is still in Imaging's keyword queue puts it "
        f"under the legal hold on {held}. Nothing is sent or marked. Place a hold on {claim} too, "
        f"or let the keyword job list that renumbering first: {KEYWORDS_COMMAND}"
    )
    return ErrorLine(text, "queued-renumbering")
