"""The keyword job's dry run. It is given no way to clear, mark or journal, and makes no call."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import SyncError
from application.keywords.backlog import PendingRecords
from application.keywords.failures import Failures
from application.keywords.log import KeywordLog
from application.keywords.plan import KeywordPlan
from application.ports.journal import JournalReader, OpenReader
from application.ports.remotes import KeywordService
from application.ports.system import Log
from application.retries import Retries
from application.wording import counted
from domain.keywords.decision import DecisionSettings
from domain.keywords.records import Record
from domain.masking import Masking


@dataclass(frozen=True)
class PreviewKeywords:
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
            backlog = PendingRecords(DRY_RUN, journal, lambda *_: None, log)
            backlog.note_listing(records, self.decision_settings.flags)
            log.listed(len(records))
            plan = KeywordPlan(backlog, self.decision_settings, failures, log, self.urgent, limit)
            would = show_plan(plan, onbase)

        self.log.info(
            f"Summary: a run would send {counted(would['send'], 'call')} and mark "
            f"{counted(would['mark'], 'record')}; {would['fail']} would fail. "
            "It would first clear any records of unknown persons."
        )
        if problems := failures.problems():
            raise SyncError(*problems)


def show_plan(plan: KeywordPlan, onbase: KeywordService) -> Counter[str]:
    """Builds and logs each call. Counts what would be sent, be marked, and fail."""
    would: Counter[str] = Counter()
    for work in plan:
        for instruction in plan.calls_for(work):
            onbase.prepare(instruction)
            plan.log.would_send(work.record.id, instruction)
            would["send"] += 1
        plan.log.end(work.record.id)
        would["fail"] += work.has_failed
        would["mark"] += not (work.has_failed or work.is_held or work.sync.state.reopened)
    return would
