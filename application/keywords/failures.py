"""This module tracks what has gone wrong in a keyword run, and whether it may go on (OPS-003)."""

from collections.abc import Callable, Iterable

from application.errors import (
    CallError,
    ErrorLine,
    LockLostError,
    NoReplyError,
    RejectedError,
    SignInRefusedError,
    UnavailableError,
)
from application.remedies import dismiss_command
from application.wording import counted, sentence
from domain import rules
from domain.errors import RuleError
from domain.keywords.instruction import Instruction
from domain.keywords.overtaking import Blockers, Footprint
from domain.keywords.sync import MARKS_HAD_NO_EFFECT

ID_REUSED = "its id is that of another change, which Imaging withdrew before it was sent in full"

# These end a run even under --keep-going. Without the lock, another run may be sending; and
# repeating a refused sign-in could lock the account out.
ENDS_THE_RUN = LockLostError, SignInRefusedError

_MARK_AGAIN = "The next run marks it without sending it again."


class Failures:
    """This collects a run's failures, each with the remedy that the operator is told.

    The first failure ends the run, unless it is to keep going. In that case a failed record that
    still has calls to send holds back the later ones that must not overtake it.
    """

    def __init__(self, *, keep_going: bool, is_dry_run: bool = False) -> None:
        self.ends_run = False
        self.keep_going = keep_going
        self._is_dry_run = is_dry_run
        self.blockers = Blockers()
        self._lines: list[ErrorLine] = []
        self._held = 0
        self.records: set[int] = set()

    def error_lines(self) -> list[ErrorLine]:
        if not self._held:
            return [*self._lines]
        held = f"{counted(self._held, 'later record')} held behind a failed one."
        return [*self._lines, ErrorLine(f"{held} onbase-sync status lists them.", "held")]

    def hold(self, footprint: Footprint) -> int | None:
        """Holds a record that must wait for a failed or held one, and names the failed one."""
        behind = self.blockers.ahead_of(footprint)
        if behind is not None:
            self.blockers.add(footprint, behind)
            self._held += 1
        return behind

    def undecidable(self, footprint: Footprint, error: RuleError) -> None:
        dismiss = dismiss_command(footprint.record_id)
        if error.rule == rules.NEWEST_WINS:
            code, remedy = "newer-value", "Where it is still right, set the keyword by hand"
            in_full = f"{remedy}; then: {dismiss}"
        else:
            code, remedy = "undecidable", "Correct the record or the settings and run again"
            in_full = f"{remedy}, or give it up with: {dismiss}"
        self._block(footprint, str(error), f"{remedy}." if self._is_dry_run else in_full, code)

    def id_reused(self, footprint: Footprint) -> None:
        dismiss = dismiss_command(footprint.record_id)
        remedy = f"See to that change, and this one goes after: {dismiss}"
        self._block(footprint, ID_REUSED, remedy, "id-reused")

    def call_failed(
        self, footprint: Footprint, call: Instruction, error: CallError, cause: str
    ) -> None:
        """`cause` is the error's text, with any sensitive value masked."""
        remedy = f"The next run repeats the call for {call.key} ({error.delivery})."
        if not isinstance(error, UnavailableError | LockLostError):
            remedy += f" To give the record up: {dismiss_command(footprint.record_id)}"
        self._block(footprint, cause, remedy, error.code)
        self.ends_run |= isinstance(error, ENDS_THE_RUN)

    def left_out(self, lines: Iterable[ErrorLine]) -> None:
        """Adds the errors of records that a resend did not reopen. They hold nothing back."""
        self._lines += lines

    def mark_failed(self, record_id: int, error: CallError, cause: str) -> None:
        remedy = _MARK_AGAIN + (self._keep_going_hint if isinstance(error, RejectedError) else "")
        self._add(record_id, cause, remedy, error.code)
        self.ends_run |= isinstance(error, ENDS_THE_RUN)

    def mark_ignored(self, record_id: int) -> None:
        remedy = "Check imaging.routes.mark, and Imaging's own log. It is not sent again."
        self._add(record_id, MARKS_HAD_NO_EFFECT, remedy + self._keep_going_hint, "mark-ignored")

    def outage(self, system: str, failures: int) -> None:
        text = f"{system} failed {failures} times in a row, so the run ended."
        self._lines.append(ErrorLine(f"{text} Run again when it is back.", "outage"))
        self.ends_run = True

    @property
    def _keep_going_hint(self) -> str:
        """A record that has been sent cannot be dismissed, so --keep-going is the only way on."""
        return "" if self.keep_going else " To let other records go meanwhile, add --keep-going."

    def _block(self, footprint: Footprint, cause: str, remedy: str, code: str) -> None:
        if footprint.record_id not in self.records:  # several of its calls may fail
            self.blockers.add(footprint, footprint.record_id)
        self._add(footprint.record_id, cause, remedy, code)

    def _add(self, record_id: int, cause: str, remedy: str, code: str) -> None:
        text = f"record {record_id}: {sentence(cause)} {remedy}"
        self._lines.append(ErrorLine(text, code, record=record_id))
        self.records.add(record_id)
        self.ends_run |= not self.keep_going


OUTAGE = 5  # so many records in a row must fail before a system counts as down


class OutageWatch:
    """This tells a system that is down from one that fails only on certain records.

    Stuck records gather at the head of the queue. If their timeouts were taken for an outage, no
    run would ever get past them. So after a series of timeouts it probes the system to find out.
    """

    def __init__(self, system: str, probe: Callable[[], object]) -> None:
        self.system = system
        self.is_down = False
        self._probe = probe
        self._unavailable: set[int] = set()
        self._unanswered: set[int] = set()

    def has_just_gone_down(self, record_id: int, error: CallError | None) -> bool:
        """Takes the outcome of each call in turn, and returns True once, when an outage begins."""
        if self.is_down:
            return False
        if isinstance(error, UnavailableError):
            self._unavailable.add(record_id)
        elif isinstance(error, NoReplyError):
            self._unanswered.add(record_id)
        else:  # any answer about the call itself, a refusal too, shows that the system is up
            self._start_again()
        if len(self._unavailable | self._unanswered) >= OUTAGE:
            self.is_down = len(self._unavailable) >= OUTAGE or not self._answers_a_probe()
            self._start_again()
        return self.is_down

    def _answers_a_probe(self) -> bool:
        try:
            self._probe()
        except CallError:
            return False
        return True

    def _start_again(self) -> None:
        self._unavailable.clear()
        self._unanswered.clear()
