"""What has gone wrong in one keyword run, and whether the run may go on (OPS-003)."""

from application.errors import CallError, ErrorLine, LockLostError, RejectedError, UnavailableError
from application.remedies import dismiss_command
from application.wording import counted, sentence
from domain import rules
from domain.errors import RuleError
from domain.keywords.conflicts import Blockers, Reach
from domain.keywords.instruction import Instruction
from domain.keywords.sync import MARKS_HAD_NO_EFFECT

ID_REUSED = "its id is that of another change, which Imaging withdrew before it was sent in full"

_MARK_AGAIN = "The next run marks it without sending it again."


class Failures:
    """A record that still has calls to send holds the later ones that conflict with it."""

    def __init__(self, *, keep_going: bool, is_dry_run: bool = False) -> None:
        self.ends_run = False
        self.keep_going = keep_going
        self._is_dry_run = is_dry_run
        self._blockers = Blockers()
        self._problems: list[ErrorLine] = []
        self._held = 0
        self.records: set[int] = set()

    def problems(self) -> list[ErrorLine]:
        if not self._held:
            return [*self._problems]
        held = f"{counted(self._held, 'later record')} held behind a failed one."
        return [*self._problems, ErrorLine(f"{held} onbase-sync status lists them.", "held")]

    def hold(self, reach: Reach) -> int | None:
        """Holds a record that conflicts with a failed or held one, and names the failed one."""
        behind = self._blockers.ahead_of(reach)
        if behind is not None:
            self._blockers.add(reach, behind)
            self._held += 1
        return behind

    def undecidable(
        self, record_id: int, reach: Reach, error: RuleError, *, is_resent_alone: bool
    ) -> None:
        if error.rule == rules.NEWEST_WINS:
            code, remedy = "newer-value", "Where it is still right, set the keyword by hand"
            give_up = f"{remedy}; then: {dismiss_command(record_id)}"
        else:
            code, remedy = "undecidable", "Correct the record or the settings and run again"
            give_up = f"{remedy}, or give it up with: {dismiss_command(record_id)}"
        advice = f"{remedy}." if self._is_dry_run else give_up
        if is_resent_alone:
            advice = f"If the newer record went wrong too, resend them together. {advice}"
        self._blockers.add(reach, record_id)
        self._add(record_id, str(error), advice, code)

    def id_reused(self, record_id: int, reach: Reach) -> None:
        remedy = f"See to that change, and this one goes after: {dismiss_command(record_id)}"
        self._blockers.add(reach, record_id)
        self._add(record_id, ID_REUSED, remedy, "id-reused")

    def call_failed(
        self, record_id: int, reach: Reach, call: Instruction, error: CallError
    ) -> None:
        remedy = f"The next run repeats the call for {call.key} ({error.delivery})."
        if not isinstance(error, UnavailableError | LockLostError):
            remedy += f" To give the record up: {dismiss_command(record_id)}"
        self._blockers.add(reach, record_id)
        self._add(record_id, str(error), remedy, error.code)
        self.ends_run |= isinstance(error, LockLostError)

    def mark_failed(self, record_id: int, error: CallError) -> None:
        remedy = _MARK_AGAIN + (self._way_past if isinstance(error, RejectedError) else "")
        self._add(record_id, str(error), remedy, error.code)
        self.ends_run |= isinstance(error, LockLostError)

    def returned(self, record_id: int) -> None:
        remedy = "Check imaging.routes.mark, and Imaging's own log. It is not sent again."
        self._add(record_id, MARKS_HAD_NO_EFFECT, remedy + self._way_past, "mark-ignored")

    def outage(self, system: str, failures: int) -> None:
        text = f"{system} failed {failures} times in a row, so the run ended."
        self._problems.append(ErrorLine(f"{text} Run again when it is back.", "outage"))
        self.ends_run = True

    @property
    def _way_past(self) -> str:
        """For a record that cannot be dismissed."""
        return "" if self.keep_going else " To let other records go meanwhile, add --keep-going."

    def _add(self, record_id: int, cause: str, remedy: str, code: str) -> None:
        text = f"record {record_id}: {sentence(cause)} {remedy}"
        self._problems.append(ErrorLine(text, code, record=record_id))
        self.records.add(record_id)
        self.ends_run |= not self.keep_going
