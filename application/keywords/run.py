"""This module runs the keyword job (OP-003), and its dry run.

A run takes these steps:

- It asks Imaging to clear the records of persons who do not exist, and to list the rest.
- `PendingRecords` compares that listing with what earlier runs left unfinished.
- `KeywordPlan` gives each record its turn, and says which calls it needs.
- `Dispatch` sends those calls to OnBase, and then marks the record processed in Imaging.
- `Failures` collects what went wrong, and says whether the run may go on.

The dry run follows the same plan, and only prints the calls.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import CallError, SyncError
from application.keywords.dispatch import Dispatcher
from application.keywords.failures import Failures
from application.keywords.log import KeywordLog, summary
from application.keywords.plan import KeywordPlan, PendingRecords, show_plan
from application.ports.journal import JournalReader, OpenReader
from application.ports.remotes import KeywordQueue, KeywordService
from application.ports.system import Log
from application.retries import Retries
from application.runs import ActiveRun, Runs
from application.wording import counted, sentence
from domain.journal.run import Job
from domain.keywords.decision import DecisionSettings
from domain.keywords.records import Record
from domain.masking import Masking

LIST_AGAIN_S = 30  # how often a long run looks for new urgent records


@dataclass(frozen=True)
class SyncKeywords:
    """This is the keyword job. Calling it makes one run, under the job's lock."""

    runs: Runs
    imaging: KeywordQueue
    connect_onbase: Callable[[], KeywordService]
    dispatcher: Dispatcher
    decision_settings: DecisionSettings
    urgent: Collection[str]
    settings: dict[str, Any]
    log: Log

    def __call__(self, *, limit: int | None = None, keep_going: bool = False) -> None:
        settings = self.settings | {"limit": limit, "keep_going": keep_going}
        with self.runs.start(Job.KEYWORDS, settings, summary) as run:
            log, clock = KeywordLog(self.log, run.masking), self.dispatcher.clock
            onbase = self.connect_onbase()  # first, so a WSDL that does not fit changes nothing
            pending = PendingRecords(run.name, run.journal, run.save, log)
            log.listed(self._clear_and_list(run, pending))
            failures = Failures(keep_going=keep_going)
            plan = KeywordPlan(pending, self.decision_settings, failures, log, self.urgent, limit)

            listed_at = clock.monotonic_s()
            with (
                self.log.progress("Records", len(plan)) as advance,
                self.dispatcher.open(run, plan, onbase, self.imaging) as dispatch,
            ):
                for work in plan:
                    if not dispatch.carry_out(work):
                        break
                    advance(1)
                    if plan.is_at_limit:
                        dispatch.drain()  # if a stuck record fails again, it does not count
                    if (
                        self.urgent
                        and len(plan)
                        and clock.monotonic_s() - listed_at >= LIST_AGAIN_S
                    ):
                        dispatch.drain()
                        self._list_again(run, plan)
                        listed_at = clock.monotonic_s()
                dispatch.drain()
                pending.note_replaced_strays()

    def _clear_and_list(self, run: ActiveRun, pending: PendingRecords) -> int:
        flags = self.decision_settings.flags
        run.history.ask_to_clear()  # BR-OBKS-002
        run.save(run.history)
        cleared = pending.note_cleared(
            run.call_while_unavailable(self.imaging.clear_invalid_persons), flags
        )
        run.history.confirm_cleared(len(cleared))
        run.save(*cleared, run.history)

        counting = self.decision_settings.count_documents
        records = run.call_repeatable(partial(self.imaging.unprocessed, count_documents=counting))
        pending.note_listing(records, flags)
        return len(records)

    def _list_again(self, run: ActiveRun, plan: KeywordPlan) -> None:
        """Looks for new urgent records (OPS-016). The run goes on even if that fails."""
        try:
            self._clear_and_list(run, plan.pending)
        except CallError as error:
            self.log.warning(f"Could not look for new urgent records: {sentence(str(error))}")
        plan.revise()


@dataclass(frozen=True)
class PreviewKeywords:
    """This is the dry run. It is given no way to clear, mark or journal, and it sends no call."""

    open_journal: OpenReader
    masking_for: Callable[[JournalReader | None], Masking]
    list_unprocessed: Callable[..., list[Record]]
    connect_onbase: Callable[[], KeywordService]
    decision_settings: DecisionSettings
    urgent: Collection[str]
    retries: Retries
    log: Log

    def __call__(self, *, limit: int | None = None, keep_going: bool = False) -> None:
        self.log.info("Dry run: nothing is cleared, sent, marked or journaled.")
        onbase, counting = self.connect_onbase(), self.decision_settings.count_documents
        records = self.retries.repeatable(partial(self.list_unprocessed, count_documents=counting))

        failures = Failures(keep_going=keep_going, is_dry_run=True)
        with journal_if_any(self.open_journal) as journal:
            log = KeywordLog(self.log, self.masking_for(journal))
            pending = PendingRecords(DRY_RUN, journal, lambda *_: None, log)
            pending.note_listing(records, self.decision_settings.flags)
            log.listed(len(records))
            plan = KeywordPlan(pending, self.decision_settings, failures, log, self.urgent, limit)
            would = show_plan(plan, onbase)

        self.log.info(
            f"Summary: a run would send {counted(would['send'], 'call')} and mark "
            f"{counted(would['mark'], 'record')}; {would['fail']} would fail. "
            "It would first clear any records of unknown persons."
        )
        if lines := failures.error_lines():
            raise SyncError(*lines)
