"""One `confirm`: it reads the calls that are due and, if asked, sends the lost ones again."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from application.errors import (
    AlreadyRunningError,
    DifferenceError,
    ErrorLine,
    JournalError,
    StoppedError,
    SyncError,
)
from application.keywords.confirm.reader import Reader
from application.keywords.resend import Resend
from application.ports.documents import OpenDocuments
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Clock, Log, Shutdown
from application.runs import ActiveRun, Runs
from application.views.readback import calls_to_take_on
from application.wording import counted
from domain.journal.run import Job
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import AcceptedCall, ReadBack, ReadBackCause
from domain.keywords.readback.judge import Finding

Due = tuple[AcceptedCall, ReadBack]


class DueCalls:
    """The calls that read-back has left open, and those that it has not taken on yet (OPS-020).

    Only the journal's tail is searched, so the cost does not grow with the journal.
    """

    def __init__(self, journal: JournalReader, now: datetime, after: timedelta) -> None:
        self._end = journal.last_position()
        read_backs = {each.id: each for each in journal.outstanding_read_backs()}
        calls = {id_: each.call for id_, each in read_backs.items()}
        self._accepted_at: dict[int, datetime] = {}  # for those in the tail, by position
        for call, time in calls_to_take_on(journal, now, self._end):
            id_ = ReadBack.create_id(call.record_id, call.instruction)
            if id_ not in calls or calls[id_].position <= call.position:
                calls[id_], self._accepted_at[call.position] = call, time
        blanks: dict[UUID, ReadBack] = {
            id_: ReadBack(call.record_id, call.instruction)
            for id_, call in calls.items()
            if id_ not in read_backs
        }
        journal.load_each(list(blanks.values()))
        read_backs |= blanks

        self.too_recent: list[Due] = []
        self.unread: deque[Due] = deque()
        for id_, call in sorted(calls.items(), key=lambda item: item[1][:2]):
            if not read_backs[id_].is_done_with(call.position):
                at = self._accepted_at.get(call.position)
                # A call from the far future was stamped by a wrong clock, and must not wait for it.
                is_recent = at is not None and abs(now - at) < after
                (self.too_recent if is_recent else self.unread).append((call, read_backs[id_]))

    def __iter__(self) -> Iterator[Due]:
        yield from self.too_recent
        yield from self.unread

    @property
    def read_up_to(self) -> int:
        """Every call up to this position is closed, or has a history that keeps it open."""
        waiting = (call.position for call, _ in self if call.position in self._accepted_at)
        return min(waiting, default=self._end + 1) - 1


@dataclass(frozen=True)
class Confirm:
    """Reads under a lock of its own. Only a repair takes the keyword job's, and only to send."""

    runs: Runs
    open_journal: OpenReader
    open_documents: OpenDocuments
    resend: Callable[[], Resend]
    after_s: float
    settings: dict[str, Any]
    log: Log
    clock: Clock
    shutdown: Shutdown

    def __call__(self, *, repair: bool = False) -> None:
        resend = self.resend() if repair else None
        with self.open_journal():  # a wrong path must not pass for a journal with nothing lost
            pass
        with self.runs.start(Job.CONFIRM, self.settings | {"repair": repair}, _summary) as run:
            due, failure = self._due_calls(run), None
            later = f"; {len(due.too_recent):,} too recent" if due.too_recent else ""
            self.log.info(f"Calls to read back: {len(due.unread):,}{later}", run=run.name)
            try:
                lost = self._read(run, due, is_for_repair=repair) if due.unread else []
                if resend and lost:
                    self._repair(run, resend, lost)
            except JournalError:
                raise  # findings may be missing, so the run must not say how far it has read
            except SyncError as error:
                failure = error
            run.history.read_up_to(due.read_up_to)
            run.save(run.history)
            self._note_what_was_sent_again(run)
            _raise_what_is_left(run.journal.outstanding_read_backs(), failure)

    def _due_calls(self, run: ActiveRun) -> DueCalls:
        return DueCalls(run.journal, self.clock.now(), timedelta(seconds=self.after_s))

    def _read(self, run: ActiveRun, due: DueCalls, *, is_for_repair: bool) -> list[AcceptedCall]:
        """Returns the calls that a repair may send, if one is to follow."""
        lost: list[Due] = []
        with self.open_documents() as documents:
            reader = Reader(run, documents, self.log)
            with self.log.progress("Reading back", len(due.unread)) as advance:
                while due.unread:
                    if self._is_lost(reader, due.unread[0]) and is_for_repair:
                        lost.append(due.unread[0])
                    due.unread.popleft()
                    advance(1)
            run.save()
            # A long reading leaves people time to change the documents, so look once more.
            return [each[0] for each in lost if self._is_lost(reader, each)]

    def _is_lost(self, reader: Reader, due: Due) -> bool:
        if self.shutdown.requested:
            raise StoppedError
        return reader.read_back(*due)

    def _repair(self, run: ActiveRun, resend: Resend, lost: list[AcceptedCall]) -> None:
        by_record: defaultdict[int, list[Instruction]] = defaultdict(list)
        for call in lost:
            by_record[call.record_id].append(call.instruction)
        try:
            resend.repair(lambda _: by_record, f"found lost by run {run.name}")
        except AlreadyRunningError:
            self.log.warning(
                "The keyword job has the lock, so the next confirm --repair sends the "
                f"{counted(len(lost), 'lost call')}."
            )

    def _note_what_was_sent_again(self, run: ActiveRun) -> None:
        """By this run's repair, or by an earlier repair or resend that is too recent to read."""
        again = [
            (call, read_back)
            for call, read_back in self._due_calls(run)
            if read_back.trouble and call.position != read_back.sent_position
        ]
        for call, read_back in again:
            read_back.note_sent_again(run.name, call)
        run.save(*(read_back for _, read_back in again))


def _raise_what_is_left(still_open: list[ReadBack], failure: SyncError | None) -> None:
    if isinstance(failure, StoppedError):
        raise failure
    lines = list(failure.problems) if failure else []
    causes = [read_back.cause for read_back in still_open if read_back.cause]
    lost, for_a_person = causes.count(ReadBackCause.LOST), sum(c.needs_person for c in causes)
    if lost or for_a_person:
        counts = {"lost and not sent again": lost, "for a person to settle": for_a_person}
        left = ", and ".join(f"{counted(n, 'call')} {what}" for what, n in counts.items() if n)
        text = f"read-back has left {left}. onbase-sync status says what to do."
        lines.append(ErrorLine(text, "not-applied"))
    if unread := causes.count(ReadBackCause.UNREAD):
        text = f"{counted(unread, 'call')} could not be read back. The next confirm tries again."
        lines.append(ErrorLine(text, "not-read-back"))
    if lines:
        raise (DifferenceError if lost or for_a_person else SyncError)(*lines) from failure


def _summary(counts: Counter[str]) -> str:
    """A run counts its events by their names."""
    names = {Finding.CANNOT_BE_CHECKED: "uncheckable"}
    found = ", ".join(f"{counts[names.get(finding, finding)]:,} {finding}" for finding in Finding)
    again = f"; {counted(counts['sentagain'], 'call')} sent again" if counts["sentagain"] else ""
    return f"new findings: {found}{again}"
