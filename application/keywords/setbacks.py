"""What has gone wrong in one keyword run, and whether the run may go on (OPS-003)."""

from collections import Counter

from application.errors import CallError, LockLostError, RejectedError
from application.remedies import dismiss_command
from application.wording import counted, sentence
from domain.errors import RuleError
from domain.keywords.conflicts import Blockers, Reach
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync

ONBASE, IMAGING = "OnBase", "Imaging"
OUTAGE = 5  # failures in a row of one of them


class Turn:
    """One record on its way through a run."""

    def __init__(self, sync: KeywordSync, record: Record, reach: Reach) -> None:
        self.sync = sync
        self.record = record
        self.reach = reach
        self.earlier_cause = sync.failure.cause if sync.failure else None


class Setbacks:
    def __init__(self, *, keep_going: bool) -> None:
        self.ends_run = False
        self._keep_going = keep_going
        self._blockers = Blockers()
        self._messages: list[str] = []
        self._held = 0
        self._in_a_row: Counter[str] = Counter()
        self._outages: set[str] = set()

    def hold(self, turn: Turn) -> int | None:
        """Holds a record that conflicts with a failed or held one, and names the failed one."""
        if turn.sync.is_dismissed_as(turn.record):  # it sends nothing, so it overtakes nothing
            return None
        behind = self._blockers.ahead_of(turn.reach)
        if behind is not None:
            self._blockers.add(turn.reach, behind)
            self._held += 1
        return behind

    def undecidable(self, turn: Turn, error: RuleError, *, can_dismiss: bool = True) -> None:
        otherwise = (
            f", or give it up with: {dismiss_command(turn.record.id)}" if can_dismiss else "."
        )
        self._fail(turn, error, f"Correct the record or the settings and run again{otherwise}")

    def call_failed(self, turn: Turn, instruction: Instruction, error: CallError) -> None:
        remedy = f"The next run repeats the call for {instruction.key} ({error.delivery})."
        if isinstance(error, RejectedError):
            remedy += f" To give the record up: {dismiss_command(turn.record.id)}"
        self._fail(turn, error, remedy)
        self._count_against(ONBASE, turn, error)

    def mark_failed(self, turn: Turn, error: CallError) -> None:
        self._fail(turn, error, "The next run marks it without sending it again.")
        self._count_against(IMAGING, turn, error)

    def answered(self, remote: str) -> None:
        self._in_a_row[remote] = 0

    def is_down(self, remote: str) -> bool:
        return remote in self._outages

    def messages(self) -> list[str]:
        messages = [*self._messages]
        if self._held:
            held = counted(self._held, "later record")
            messages.append(f"{held} held behind a failed one. onbase-sync status lists them.")
        return messages + [
            f"{remote} failed {OUTAGE} times in a row, so the run ended. Run again when it is back."
            for remote in sorted(self._outages)
        ]

    def _fail(self, turn: Turn, error: Exception, remedy: str) -> None:
        self._blockers.add(turn.reach, turn.record.id)
        self._messages.append(f"record {turn.record.id}: {sentence(str(error))} {remedy}")
        self.ends_run |= not self._keep_going

    def _count_against(self, remote: str, turn: Turn, error: CallError) -> None:
        # Records that are rejected run after run gather at the head of the queue. Counted as an
        # outage, five of them would starve every record behind them.
        if not (isinstance(error, RejectedError) and str(error) == turn.earlier_cause):
            self._in_a_row[remote] += 1
        if self._keep_going and self._in_a_row[remote] >= OUTAGE:
            self._outages.add(remote)
        self.ends_run |= self.is_down(remote) or isinstance(error, LockLostError)
