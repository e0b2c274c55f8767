"""One `confirm`: read what is due and, if asked, repair what is lost and read that back too."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from application.errors import DifferenceError, ErrorLine, StoppedError, SyncError
from application.keywords.confirm.due import OLDEST, AcceptedCall, DueCalls
from application.keywords.confirm.lookup import bar_to
from application.keywords.confirm.reader import Reader
from application.keywords.resend import LostCalls, Resend
from application.ports.documents import OpenDocuments
from application.ports.journal import JournalReader, OpenReader, Search
from application.ports.system import Clock, Log, Shutdown
from application.runs import ActiveRun, Runs
from application.wording import counted
from domain.journal.run import Job
from domain.keywords.events import Sent
from domain.keywords.instruction import Instruction
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.finding import Finding
from domain.keywords.readback.repair import MOST_REPAIRS, Bar

_DIFFERENCES = (Finding.LOST, Finding.DOUBLED, Finding.CHANGED)
_MOST_ROUNDS = 2 * MOST_REPAIRS  # for a change of key, then for the calls that needed it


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
            reader = Reader(run, self.open_documents, self.log, self.shutdown)
            lost = self._read_what_is_due(run, reader)
            had_its_turn: set[AcceptedCall] = set()  # a repair is a new call
            for _ in range(_MOST_ROUNDS):
                if not (resend and self._repair(run, reader, resend, lost, had_its_turn)):
                    break
                self._wait_for_the_workflow(run)
                lost = [c for c in self._read_what_is_due(run, reader) if c not in had_its_turn]
            _raise_what_was_found(run.journal, reader)

    def _read_what_is_due(self, run: ActiveRun, reader: Reader) -> list[AcceptedCall]:
        due = DueCalls(run.journal, self.clock.now(), timedelta(seconds=self.after_s))
        later = f"; {len(due.too_recent):,} too recent" if due.too_recent else ""
        self.log.info(f"Calls to read back: {len(due.unread):,}{later}", run=run.name)
        if due.too_old:
            old = counted(due.too_old, "call")
            self.log.warning(f"Never read back, and now over {OLDEST.days} days old: {old}.")
        for lost, newer_record in due.replaced:
            lost.replace(run.name, newer_record)
            run.save_with_next(lost)
        try:
            return reader.read(due.unread, due.note_read)
        finally:
            run.history.read_up_to(due.read_up_to)
            run.save(run.history)

    def _repair(
        self,
        run: ActiveRun,
        reader: Reader,
        resend: Resend,
        lost: list[AcceptedCall],
        had_its_turn: set[AcceptedCall],
    ) -> bool:
        """Returns whether OnBase accepted anything."""
        free = []
        for call in lost:
            read_back = run.journal.load(ReadBack(call.record_id, call.instruction))
            bar = bar_to(run.journal, read_back)
            if bar is not Bar.KEY_IS_LOST:
                had_its_turn.add(call)
            if bar:
                message = f"Record {call.record_id} is not repaired for {call.instruction.key}"
                self.log.info(f"{message}: {bar}.", record=call.record_id)
            else:
                free.append(call)
        # A long reading leaves people time to change the documents, so look once more.
        if not (free := reader.read(free, lambda _: None)):
            return False
        since = Search(kinds=(Sent,), first_position=run.journal.last_position() + 1)
        resend.repair(partial(_by_record, free), f"found lost by run {run.name}")
        return run.journal.count(since) > 0

    def _wait_for_the_workflow(self, run: ActiveRun) -> None:
        if self.after_s:
            message = f"Waiting {self.after_s:g} s for OnBase to apply the repair."
            self.log.info(message, run=run.name)
            self.shutdown.sleep(self.after_s)
        if self.shutdown.requested:
            raise StoppedError


def _by_record(calls: list[AcceptedCall], _: JournalReader) -> LostCalls:
    by_record: defaultdict[int, list[Instruction]] = defaultdict(list)
    for call in calls:
        by_record[call.record_id].append(call.instruction)
    return by_record


def _raise_what_was_found(journal: JournalReader, reader: Reader) -> None:
    problems = []
    if found := [f"{len(reader.found[f]):,} {f}" for f in _DIFFERENCES if reader.found[f]]:
        text = f"the documents differed from calls that OnBase accepted: {', '.join(found)}."
        if still_lost := len(journal.outstanding_read_backs()):
            text += f" Still lost: {still_lost:,}. onbase-sync status says what to do."
        elif reader.found[Finding.LOST]:
            text += " None is lost any longer."
        problems.append(ErrorLine(text, "not-applied"))
    if reader.merged:
        merged = counted(len(reader.merged), "call")
        text = f"{merged} may be lost among the documents of a changed key. Check them by hand."
        problems.append(ErrorLine(text, "not-applied"))
    if reader.unreadable:
        unread = counted(len(reader.unreadable), "call")
        text = f"{unread} could not be read back. The next confirm tries again."
        raise SyncError(ErrorLine(text, "not-read-back"), *problems)
    if problems:
        raise DifferenceError(*problems)


def _summary(counts: Counter[str]) -> str:
    return "new findings: " + ", ".join(f"{counts[finding]:,} {finding}" for finding in Finding)
