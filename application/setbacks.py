"""What has gone wrong in one keyword run, and whether the run may go on (OPS-003)."""

from collections import Counter

from application.errors import CallError, LockLostError, RejectedError
from application.wording import counted
from domain.conflicts import Blockers, Reach

OUTAGE = 5  # failures in a row of one remote system


class Setbacks:
    def __init__(self, *, keep_going: bool) -> None:
        self.ends_run = False
        self._keep_going = keep_going
        self._blockers = Blockers()
        self._messages: list[str] = []
        self._held = 0
        self._in_a_row: Counter[str] = Counter()
        self._outages: set[str] = set()

    def fail(self, record_id: int, reach: Reach, message: str) -> None:
        self._blockers.add(reach, record_id)
        self._messages.append(message)
        self.ends_run |= not self._keep_going

    def hold(self, reach: Reach) -> int | None:
        """Holds a record that conflicts with a failed or held one, and names the failed one."""
        behind = self._blockers.ahead_of(reach)
        if behind is not None:
            self._blockers.add(reach, behind)
            self._held += 1
        return behind

    def remote_answered(self, remote: str) -> None:
        self._in_a_row[remote] = 0

    def remote_failed(self, remote: str, error: CallError, earlier_cause: str | None) -> None:
        # Records that are rejected run after run gather at the head of the queue. Counted as an
        # outage, five of them would starve every record behind them.
        if not (isinstance(error, RejectedError) and str(error) == earlier_cause):
            self._in_a_row[remote] += 1
        if self._keep_going and self._in_a_row[remote] >= OUTAGE:
            self._outages.add(remote)
        self.ends_run |= self.is_down(remote) or isinstance(error, LockLostError)

    def is_down(self, remote: str) -> bool:
        return remote in self._outages

    def messages(self) -> list[str]:
        messages = [*self._messages]
        if self._held:
            held = counted(self._held, "later record")
            messages.append(f"{held} held behind a failed one. onbase-sync status lists them.")
        messages += [
            f"{remote} failed {OUTAGE} times in a row, so the run ended. Run again when it is back."
            for remote in sorted(self._outages)
        ]
        return messages
