"""Which calls are due to be read back (OPS-020)."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from application.ports.journal import JournalReader, Search
from domain.keywords.events import Sent
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import ReadBack, Target, target_of
from domain.keywords.readback.key_changes import Eras, key_given_by

OLDEST = timedelta(days=7)

Aim = tuple[Target, int]  # in one era of its key


@dataclass(frozen=True, slots=True)
class AcceptedCall:
    position: int
    record_id: int
    instruction: Instruction
    is_key_given_since: bool = field(default=False, compare=False)  # by a later call


class DueCalls:
    """The newest call for each aim since the last read-back, and those known to be lost.

    Only the journal's tail is read, so the cost does not grow with the week's calls.
    """

    def __init__(self, journal: JournalReader, now: datetime, after: timedelta) -> None:
        self.too_recent: list[AcceptedCall] = []
        self.too_old = 0
        self.replaced: list[tuple[ReadBack, int]] = []  # a lost call, and the newer record
        self._start, self._end = journal.read_back_up_to(), journal.last_position()
        self._unread: dict[int, AcceptedCall] = {}
        self._eras = Eras()

        newest = self._newest_calls(journal, now)
        for call, accepted_at in newest.values():
            # A call from the far future was stamped by a wrong clock, and must not wait for it.
            if abs(now - accepted_at) < after:
                self.too_recent.append(call)
            elif now - accepted_at > OLDEST:
                self.too_old += 1
            else:
                is_given = self._eras.is_key_given_since(call.position, call.instruction)
                self._unread[call.position] = replace(call, is_key_given_since=is_given)

        for read_back in journal.outstanding_read_backs():
            if loss := read_back.loss:
                lost = AcceptedCall(loss.sent_position, loss.record_id, loss.instruction)
                latest, _ = newest.get(self._aim_of(lost), (lost, None))
                if latest.position > lost.position and latest.record_id == lost.record_id:
                    continue  # a repair, to be read in its turn
                if latest.position > lost.position and not loss.known.renumbering:
                    self.replaced.append((read_back, latest.record_id))
                else:
                    self._unread[lost.position] = lost

    @property
    def unread(self) -> list[AcceptedCall]:
        """Changes of a key come first, since the findings of other calls depend on theirs."""
        return sorted(
            self._unread.values(),
            key=lambda c: (0, c.record_id) if key_given_by(c.instruction) else (1, c.position),
        )

    def note_read(self, call: AcceptedCall) -> None:
        self._unread.pop(call.position, None)

    @property
    def read_up_to(self) -> int:
        """Where the next read-back may begin."""
        left = [*self._unread, *(call.position for call in self.too_recent)]
        return min((position - 1 for position in left if position > self._start), default=self._end)

    def _newest_calls(
        self, journal: JournalReader, now: datetime
    ) -> dict[Aim, tuple[AcceptedCall, datetime]]:
        tail = Search(
            kinds=(Sent,),
            since=None if self._start else now - OLDEST,
            first_position=self._start + 1,
            last_position=self._end,
        )
        newest = {}
        for stored, sent in journal.entries(tail):
            if isinstance(sent, Sent):
                call = AcceptedCall(stored.position, sent.record_id, sent.instruction)
                newest[self._aim_of(call)] = call, sent.timestamp
                self._eras.note(call.position, call.instruction)
        return newest

    def _aim_of(self, call: AcceptedCall) -> Aim:
        return target_of(call.instruction), self._eras.of(call.position, call.instruction)
