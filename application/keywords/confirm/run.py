"""This module runs `confirm`: it reads calls back and, if asked, sends the lost ones again.

`DueCalls` finds the calls to read, `CallReader` reads and journals each one, and `Confirm` takes
them through the run and reports what is left.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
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
from application.keywords.confirm.lookup import CallLookup
from application.keywords.documents import read
from application.keywords.resend import Resend
from application.ports.journal import JournalReader, OpenReader
from application.ports.remotes import Documents, OpenDocuments
from application.ports.system import Clock, Log, Shutdown
from application.runs import ActiveRun, Runs
from application.sentences.readback import describe
from application.views.readback import calls_to_take_on
from application.wording import counted
from domain.journal.run import Job
from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import AcceptedCall, ReadBack, ReadBackCause
from domain.keywords.readback.events import AnyReadBackEvent, Confirmed, FindingEvent, Replaced
from domain.keywords.readback.judge import Finding
from domain.keywords.readback.reading import Reading, combined
from domain.keywords.relation import Effect

_SAVE_EVERY = 200  # routine events. After a crash, those calls are only read again.

Due = tuple[AcceptedCall, ReadBack]


class DueCalls:
    """These are the calls that read-back has left open, or has not read yet (OPS-020).

    Only the journal's tail is searched, so the cost does not grow with the journal. A call that was
    accepted less than `after` ago is too recent, since OnBase may still be applying it.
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


class CallReader:
    """This reads one call back at a time, and journals and logs the finding (OPS-020, OPS-025).

    Give it the calls in the order of their records, so that a key change comes before the calls
    that depend on it.
    """

    def __init__(self, run: ActiveRun, documents: Documents, log: Log) -> None:
        self._run = run
        self._documents = documents
        self._log = log
        self._lookup = CallLookup(run.journal)
        self._open_key_changes: defaultdict[Key, list[Effect]] = defaultdict(list)
        self._unsaved = 0

    def read_back(self, call: AcceptedCall, read_back: ReadBack) -> bool:
        """Returns whether the documents were seen just now to have lost the call."""
        version, was_a_problem = read_back.version, read_back.trouble is not None
        reading = self._examine(call, read_back)
        if read_back.is_open and (effect := self._lookup.effect_of(call)).key_change:
            for key in effect.key_change.keys:
                self._open_key_changes[key].append(effect)

        if read_back.version > version:
            event = read_back.pending_events[-1]
            assert isinstance(event, AnyReadBackEvent)
            self._report(read_back, event, was_a_problem=was_a_problem)
        elif reading and not reading.seen and read_back.status.is_wrong:
            why = self._run.masking.mask(reading.refusal or "none is visible", call.instruction)
            self._log.warning(
                f"Record {call.record_id} still counts as {read_back.status}, since none of its "
                f"documents can be read now ({why}).",
                record=call.record_id,
            )
        return bool(reading and reading.seen) and read_back.is_repairable

    def _examine(
        self, call: AcceptedCall, read_back: ReadBack, *, may_start_over: bool = True
    ) -> Reading | None:
        """Returns None if the call was not to be read."""
        if self._is_settled_or_postponed(call, read_back):
            return None
        circumstances = self._lookup.circumstances(call, read_back)
        reading = combined(
            [
                read(self._documents, replace(call.instruction, key=key), self._run.call_repeatable)
                for key in (call.instruction.key, *circumstances.further_keys)
            ]
        )
        value = call.instruction.value
        if not reading.seen or not all(seen.shows_exactly(value) for seen in reading.seen):
            # A keyword run may have sent a newer value just now. It journals each call before
            # sending it, so the journal explains the difference if so.
            if may_start_over and self._lookup.catch_up():
                return self._examine(call, read_back, may_start_over=False)
            circumstances = self._lookup.with_other_values(call, reading, circumstances)
        remedy = self._lookup.remedy(call, read_back, reading, circumstances)
        read_back.note_reading(self._run.name, call, reading, circumstances, remedy)
        return reading

    def _is_settled_or_postponed(self, call: AcceptedCall, read_back: ReadBack) -> bool:
        run, state = self._run.name, self._lookup.record_of(call).state
        is_corrected = state.calls[call.instruction].stray is not None
        if (newer_record := self._lookup.replacement_of(call)) is not None:
            read_back.replace(run, call, by=newer_record)
        elif is_corrected and state.is_open:  # Imaging may yet ask for the call again
            read_back.postpone(run, call, behind=call.record_id)
        elif is_corrected:
            read_back.note_corrected(run, call)
        elif change := self._open_key_change_before(self._lookup.effect_of(call)):
            read_back.postpone(run, call, behind=change.record_id)
        else:
            return False
        return True

    def _open_key_change_before(self, effect: Effect) -> Effect | None:
        """The same change, queued for another doc type group, does not count."""
        changes = self._open_key_changes.get(effect.key, ())
        earlier = (change for change in changes if change.record_id < effect.record_id)
        return next((change for change in earlier if not change.sets_the_same_as(effect)), None)

    def _report(self, read_back: ReadBack, event: AnyReadBackEvent, *, was_a_problem: bool) -> None:
        if isinstance(event, Confirmed | Replaced) and not was_a_problem:
            self._run.save_with_next(read_back)
            self._unsaved += 1
            if self._unsaved % _SAVE_EVERY == 0:
                self._run.save()
            return
        self._run.save(read_back)
        context = {"run": self._run.name, "record": event.record_id}
        if isinstance(event, FindingEvent):
            context["finding"] = event.FINDING
        say = self._log.warning if read_back.trouble else self._log.info
        shown = self._run.masking.mask(event, event.instruction)
        say(f"Record {event.record_id} ({read_back.status}): {describe(shown)}", **context)


@dataclass(frozen=True)
class Confirm:
    """This is the `confirm` command.

    It reads under a lock of its own, so the keyword job can run meanwhile. Only a repair takes the
    keyword job's lock, and only to send.
    """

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
            reader = CallReader(run, documents, self.log)
            with self.log.progress("Reading back", len(due.unread)) as advance:
                while due.unread:
                    if self._is_lost(reader, due.unread[0]) and is_for_repair:
                        lost.append(due.unread[0])
                    due.unread.popleft()
                    advance(1)
            run.save()
            # A long reading leaves people time to change the documents, so look once more.
            return [each[0] for each in lost if self._is_lost(reader, each)]

    def _is_lost(self, reader: CallReader, due: Due) -> bool:
        if self.shutdown.requested:
            raise StoppedError
        return reader.read_back(*due)

    def _repair(self, run: ActiveRun, resend: Resend, lost: list[AcceptedCall]) -> None:
        by_record: defaultdict[int, list[Instruction]] = defaultdict(list)
        for call in lost:
            by_record[call.record_id].append(call.instruction)
        try:
            resend.repair(by_record, f"found lost by run {run.name}")
        except AlreadyRunningError:
            self.log.warning(
                "The keyword job has the lock, so the next confirm --repair sends the "
                f"{counted(len(lost), 'lost call')}."
            )

    def _note_what_was_sent_again(self, run: ActiveRun) -> None:
        """Notes the problem calls that a repair or a resend has sent since they were last read."""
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
    lines = list(failure.lines) if failure else []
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
