"""This module sends finished records again, as a keyword run would, without a mark (OPS-015)."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from application.dry_run import DRY_RUN
from application.errors import ErrorLine, SyncError
from application.keywords.dispatch import Dispatcher
from application.keywords.failures import Failures
from application.keywords.log import KeywordLog, summary
from application.keywords.newer_calls import NewerCalls
from application.keywords.plan import KeywordPlan, PendingRecords, show_plan
from application.keywords.resend_plan import Resending, ResendPlan, whole_resend, why_not_resend
from application.ports.journal import JournalReader, OpenReader, Search
from application.ports.remotes import KeywordService
from application.ports.system import Log
from application.remedies import resend_command
from application.runs import ActiveRun, Runs
from application.wording import counted, sentence
from domain import rules
from domain.errors import RuleError
from domain.journal.run import Job, Run
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.events import Attempted, Decided, Processed
from domain.keywords.instruction import Instruction
from domain.keywords.sync import KeywordSync
from domain.masking import Masking

LostCalls = Mapping[int, Sequence[Instruction]]  # by record id

_MOST_SUGGESTIONS = 20  # left-out records that get a suggested resend, which is costly to find


class _Choice(NamedTuple):
    """A choice says which of the records that were asked for will go."""

    going: list[KeywordSync]
    left_out: list[ErrorLine]  # those that should have gone, and cannot
    notes: list[str]  # lines for the log, about those that need no sending or need care


@dataclass(frozen=True)
class Resend:
    """This is the `resend` command, its dry run, and the sending half of `confirm --repair`.

    All the records are reopened in one write. If the resend is then cut short, the next keyword run
    sends the rest.
    """

    runs: Runs
    open_journal: OpenReader
    masking_for: Callable[[JournalReader], Masking]
    connect_onbase: Callable[[], KeywordService]
    dispatcher: Dispatcher
    decision_settings: DecisionSettings
    settings: dict[str, Any]
    log: Log

    def __call__(self, records: Sequence[int], of_run: str | None, reason: str) -> None:
        choose = partial(self._choose, records=records, of_run=of_run)
        settings = self.settings | {"records": list(records), "of_run": of_run, "reason": reason}
        with self.runs.start_after_trying(Job.RESEND, choose, settings, summary) as run:
            onbase, pending = self.connect_onbase(), self._pending_records(run)
            failures = Failures(keep_going=True)
            syncs = self._reopen(choose(run.journal), run.name, reason, failures)
            self._send(run, onbase, pending, syncs, failures)

    def preview(self, records: Sequence[int], of_run: str | None, reason: str) -> None:
        self.log.info("Dry run: nothing is sent or journaled.")
        failures = Failures(keep_going=True, is_dry_run=True)
        with self.open_journal() as journal:
            log = KeywordLog(self.log, self.masking_for(journal))
            pending = PendingRecords(DRY_RUN, journal, lambda *_: None, log)
            choice = self._choose(journal, records, of_run)
            pending.note_reopened(self._reopen(choice, DRY_RUN, reason, failures))
            would = show_plan(
                KeywordPlan(pending, self.decision_settings, failures, log), self.connect_onbase()
            )
        self.log.info(
            f"Summary: a resend would send {counted(would['send'], 'call')}; "
            f"{would['fail']} would fail."
        )
        if lines := failures.error_lines():
            raise SyncError(*lines)

    def repair(self, lost_calls: LostCalls, reason: str) -> None:
        """Sends lost calls again, under the keyword job's lock.

        A call goes only if it is independent of every newer call, and its record is finished.
        """
        with self.runs.start(Job.REPAIR, self.settings | {"reason": reason}, summary) as run:
            onbase, pending = self.connect_onbase(), self._pending_records(run)
            newer, syncs = NewerCalls(run.journal), []
            for record_id, lost in lost_calls.items():
                sync = newer.record(record_id)
                unfinished = sync.why_not_reopen(lost)
                obstacles = {call: unfinished or newer.why_not_repair(sync, call) for call in lost}
                for cause in dict.fromkeys(filter(None, obstacles.values())):
                    self.log.warning(f"Record {record_id} is not repaired: {sentence(cause)}")
                if free := [call for call in lost if not obstacles[call]]:
                    sync.reopen(run.name, self.runs.identity.account, reason, free)
                    syncs.append(sync)
            self._send(run, onbase, pending, syncs, Failures(keep_going=True))

    def _pending_records(self, run: ActiveRun) -> PendingRecords:
        """Call this before loading any record, since it adds events to those of a killed run."""
        return PendingRecords(run.name, run.journal, run.save, KeywordLog(self.log, run.masking))

    def _send(
        self,
        run: ActiveRun,
        onbase: KeywordService,
        pending: PendingRecords,
        syncs: list[KeywordSync],
        failures: Failures,
    ) -> None:
        run.save(*syncs)
        pending.note_reopened(syncs)
        plan = KeywordPlan(pending, self.decision_settings, failures, pending.log)
        with (
            self.log.progress("Records", len(plan)) as advance,
            self.dispatcher.open(run, plan, onbase, None) as dispatch,
        ):
            for work in plan:
                if not dispatch.carry_out(work):
                    break
                advance(1)

    def _reopen(
        self, choice: _Choice, run: str, reason: str, failures: Failures
    ) -> list[KeywordSync]:
        for note in choice.notes:
            self.log.info(note)
        for line in choice.left_out:
            self.log.info(f"Leaving out record {line.record}, which cannot go. The error says why.")
        failures.left_out(choice.left_out)
        for sync in choice.going:
            sync.reopen(run, self.runs.identity.account, reason)
        return choice.going

    def _choose(
        self, journal: JournalReader, records: Sequence[int], of_run: str | None
    ) -> _Choice:
        """Raises SyncError if none can go, or if an id or a setting seems to be a mistake."""
        ids = sorted(_records_of(journal, of_run) if of_run else set(records))
        syncs = [KeywordSync(record_id) for record_id in ids]
        journal.load_each(syncs)
        newer = NewerCalls(journal, syncs)
        decided, notes = self._decide(newer, syncs, is_whole_run=bool(of_run))

        never = {sync.record_id: why_not_resend(newer, sync, calls) for sync, calls in decided}
        plan = ResendPlan.of(newer, [each for each in decided if not never[each[0].record_id]])
        choice, calls_of = _Choice([], [], notes), partial(self._calls_if_any, newer)
        for sync, _ in decided:
            if cause := never[sync.record_id]:
                choice.left_out.append(_left_out(sync, cause))
            elif ruling := plan.obstacle_to(sync.record_id):
                is_among_first = len(choice.left_out) < _MOST_SUGGESTIONS
                together = whole_resend(newer, sync, calls_of) if is_among_first else None
                choice.left_out.append(_left_out(sync, ruling.cause, together))
            else:
                choice.going.append(sync)
                if newer.predates_a_restore(sync):
                    notes.append(
                        f"Record {sync.record_id} is from before the journal's restore, so the "
                        "journal may lack a newer value. Check that Imaging still has this one."
                    )
        if not choice.going:
            nothing = ErrorLine(
                "none of those records has anything to send again.", "cannot-resend"
            )
            raise SyncError(*choice.left_out or [nothing])
        return choice

    def _decide(
        self, newer: NewerCalls, syncs: list[KeywordSync], *, is_whole_run: bool
    ) -> tuple[list[Resending], list[str]]:
        """Returns the records that have calls under today's settings, and notes on the others."""
        decided: list[Resending] = []
        notes, mistakes = [], []
        for sync in syncs:
            state, name = sync.state, f"record {sync.record_id}"
            is_processed = isinstance(state.ending, Processed) and not state.is_repair
            if is_whole_run and (state.dismissed or not is_processed):
                notes.append(f"Leaving out {name}, which is unfinished, dismissed or withdrawn.")
                continue
            try:
                calls = self._calls_of(newer, sync)
            except RuleError as error:
                text = f"cannot resend {name}: {sentence(str(error))} Nothing was sent."
                mistakes.append(ErrorLine(text, "cannot-resend", record=sync.record_id))
                continue
            if calls:
                decided.append((sync, calls))
            elif not is_whole_run:
                notes.append(f"Leaving out {name}, which has nothing to send.")
        if mistakes:
            raise SyncError(*mistakes)
        return decided, notes

    def _calls_if_any(self, newer: NewerCalls, sync: KeywordSync) -> Sequence[Instruction]:
        try:
            return self._calls_of(newer, sync)
        except RuleError:
            return ()

    def _calls_of(self, newer: NewerCalls, sync: KeywordSync) -> Sequence[Instruction]:
        if not sync.version and newer.is_barred_by_purge(sync.record_id):
            raise RuleError("it is not in the journal, and may have been purged", rules.PURGE)
        if objection := sync.why_not_reopen():
            raise RuleError(objection, rules.RESEND)
        record = sync.state.record
        assert record
        settings = self.decision_settings.with_changed_keys_of(record, newer.key_changes)
        return decide(record, settings).instructions


def _left_out(sync: KeywordSync, cause: str, together: list[int] | None = None) -> ErrorLine:
    remedy = "Where it is still right, set the keyword by hand."
    if together and together != [sync.record_id]:
        remedy = f"It can go with the newer records: {resend_command(together)}"
    text = f"record {sync.record_id} is left out: {sentence(cause)} {remedy}"
    return ErrorLine(text, "newer-value", record=sync.record_id)


def _records_of(journal: JournalReader, run: str) -> Iterable[int]:
    if journal.load(Run(run)).started is None:
        raise SyncError(ErrorLine(f"the journal has no run {run}.", "cannot-resend"))
    events = (event for _, event in journal.entries(Search(run=run)))
    return {event.record_id for event in events if isinstance(event, Decided | Attempted)}
