"""Sends finished records again, on the keyword job's own path, and marks nothing (OPS-015)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from application.dry_run import DRY_RUN
from application.errors import ErrorLine, SyncError
from application.keywords.backlog import Backlog
from application.keywords.dispatch import Dispatcher
from application.keywords.dry_run import show_plan
from application.keywords.failures import Failures
from application.keywords.log import KeywordLog, summary
from application.keywords.newer_changes import NewerChanges
from application.keywords.plan import Plan
from application.ports.journal import JournalReader, OpenReader, Search
from application.ports.remotes import KeywordService
from application.ports.system import Log
from application.runs import ActiveRun, Runs
from application.wording import counted, sentence
from domain.errors import ImpossibleHistoryError, RuleError
from domain.journal.run import Job, Run
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.events import Attempted, Decided, Processed
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import AFTER_A_RESTORE
from domain.keywords.sync import KeywordSync

LostCalls = Mapping[int, Sequence[Instruction]]  # by record id


@dataclass(frozen=True)
class Resend:
    """All the records are reopened in one write, so that the next keyword run finishes any rest."""

    runs: Runs
    open_journal: OpenReader
    connect_onbase: Callable[[], KeywordService]
    dispatcher: Dispatcher
    decision_settings: DecisionSettings
    settings: dict[str, Any]
    log: Log

    def __call__(self, records: Sequence[int], of_run: str | None, reason: str) -> None:
        with self.open_journal() as journal:  # a mistyped id leaves no trace
            self._reopen(journal, DRY_RUN, records, of_run, reason, say=lambda _: None)
        asked = {"records": list(records), "of_run": of_run, "reason": reason}
        with self.runs.start(Job.RESEND, self.settings | asked, summary) as run:
            onbase, backlog = self.connect_onbase(), self._backlog(run)
            syncs = self._reopen(run.journal, run.name, records, of_run, reason, say=self.log.info)
            self._send(run, onbase, backlog, syncs)

    def preview(self, records: Sequence[int], of_run: str | None, reason: str) -> None:
        self.log.info("Dry run: nothing is sent or journaled.")
        log, failures = KeywordLog(self.log), Failures(keep_going=True, is_dry_run=True)
        with self.open_journal() as journal:
            backlog = Backlog(DRY_RUN, journal, lambda *_: None, log)
            backlog.note_reopened(
                self._reopen(journal, DRY_RUN, records, of_run, reason, say=self.log.info)
            )
            would = show_plan(
                Plan(backlog, self.decision_settings, failures, log), self.connect_onbase()
            )
        self.log.info(
            f"Summary: a resend would send {counted(would['send'], 'call')}; "
            f"{would['fail']} would fail."
        )
        if problems := failures.problems():
            raise SyncError(*problems)

    def repair(self, find_lost: Callable[[JournalReader], LostCalls], reason: str) -> None:
        """`find_lost` is asked under the keyword job's lock.

        A call is left alone if the ordering rule stops it, or its record is not finished.
        """
        with self.runs.start(Job.REPAIR, self.settings | {"reason": reason}, summary) as run:
            onbase, backlog = self.connect_onbase(), self._backlog(run)
            newer, syncs = NewerChanges(run.journal), []
            for record_id, lost in find_lost(run.journal).items():
                sync = run.journal.load(KeywordSync(record_id))
                stopped = {ruling.call: ruling.cause for ruling in newer.rulings(sync, lost)}
                if newer.is_barred_by_restore(sync, lost):
                    stopped = dict.fromkeys(lost, AFTER_A_RESTORE)
                for cause in dict.fromkeys(stopped.values()):
                    self.log.warning(f"Record {record_id} is not repaired: {sentence(cause)}")
                try:
                    if free := [call for call in lost if call not in stopped]:
                        sync.reopen(run.name, self.runs.identity.account, reason, free)
                        syncs.append(sync)
                except ImpossibleHistoryError as objection:
                    self.log.warning(f"Record {record_id} is not repaired: {objection}.")
            self._send(run, onbase, backlog, syncs)

    def _backlog(self, run: ActiveRun) -> Backlog:
        """Before any record is read, since it adds to the histories of a killed run."""
        return Backlog(run.name, run.journal, run.save, KeywordLog(self.log))

    def _send(
        self, run: ActiveRun, onbase: KeywordService, backlog: Backlog, syncs: list[KeywordSync]
    ) -> None:
        run.save(*syncs)
        backlog.note_reopened(syncs)
        plan = Plan(backlog, self.decision_settings, Failures(keep_going=True), backlog.log)
        with (
            self.log.progress("Records", len(plan)) as advance,
            self.dispatcher.open(run, plan, onbase, None) as dispatch,
        ):
            for work in plan:
                if not dispatch.carry_out(work):
                    break
                advance(1)

    def _reopen(
        self,
        journal: JournalReader,
        run: str,
        records: Sequence[int],
        of_run: str | None,
        reason: str,
        say: Callable[[str], None],
    ) -> list[KeywordSync]:
        """All or none: an older record must not go again without the newer one that follows it."""
        syncs = [
            KeywordSync(i) for i in sorted(_records_of(journal, of_run) if of_run else set(records))
        ]
        journal.load_each(syncs)
        reopened, problems = [], []
        for sync in syncs:
            state, name = sync.state, f"record {sync.record_id}"
            if of_run and (
                state.is_repair or state.dismissed or not isinstance(state.ending, Processed)
            ):
                say(f"Leaving out {name}, which is unfinished, dismissed or withdrawn.")
                continue
            try:
                sync.reopen(run, self.runs.identity.account, reason)
                if state.record and decide(state.record, self.decision_settings).instructions:
                    reopened.append(sync)
                elif not of_run:
                    say(f"Leaving out {name}, which has nothing to send.")
            except (ImpossibleHistoryError, RuleError) as error:
                text = f"cannot resend {name}: {sentence(str(error))} Nothing was sent."
                problems.append(ErrorLine(text, "cannot-resend", record=sync.record_id))
        if problems or not reopened:
            nothing = ErrorLine(
                "none of those records has anything to send again.", "cannot-resend"
            )
            raise SyncError(*problems or [nothing])
        return reopened


def _records_of(journal: JournalReader, run: str) -> Iterable[int]:
    if journal.load(Run(run)).started is None:
        raise SyncError(ErrorLine(f"the journal has no run {run}.", "cannot-resend"))
    events = (event for _, event in journal.entries(Search(run=run)))
    return {event.record_id for event in events if isinstance(event, Decided | Attempted)}
