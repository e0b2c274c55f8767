"""The keyword job's dry run. It is given no way to clear, mark or journal, and makes no call."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from application.dry_run import DRY_RUN, journal_if_any
from application.errors import SyncError
from application.keywords.leftovers import Leftovers
from application.keywords.log import KeywordLog
from application.keywords.setbacks import Setbacks, Turn
from application.ports.journal import OpenReader
from application.ports.remotes import KeywordService
from application.ports.system import Log
from application.retries import Retries
from application.wording import counted
from domain.errors import RuleError
from domain.keywords.conflicts import reach_of
from domain.keywords.decision import Policy
from domain.keywords.records import Record


@dataclass(frozen=True)
class PreviewKeywords:
    open_journal: OpenReader
    list_unprocessed: Callable[..., list[Record]]
    connect_onbase: Callable[[], KeywordService]
    policy: Policy
    retries: Retries
    log: Log

    def __call__(self, *, limit: int | None = None, keep_going: bool = False) -> None:
        self.log.info("Dry run: nothing is cleared, sent, marked or journaled.")
        onbase = self.connect_onbase()
        listing = partial(self.list_unprocessed, count_documents=self.policy.count_documents)
        records = sorted(self.retries.repeatable(listing), key=lambda record: record.id)

        log, setbacks = KeywordLog(self.log), Setbacks(keep_going=keep_going)
        would: Counter[str] = Counter()
        log.listed(len(records))
        with journal_if_any(self.open_journal) as journal:
            leftovers = Leftovers(journal, {record.id for record in records})
            for record in records:
                if setbacks.ends_run or would["mark"] + would["fail"] == limit:
                    break
                turn = Turn(leftovers.take(record.id), record, reach_of(record))
                would += self._preview(turn, leftovers, onbase, log, setbacks)
                log.end(record.id)

        self.log.info(
            f"Summary: a run would send {counted(would['send'], 'call')} and mark "
            f"{counted(would['mark'], 'record')}; {would['fail']} would fail. "
            "It would first clear any records of unknown persons."
        )
        if problems := setbacks.messages():
            raise SyncError(*problems)

    def _preview(
        self,
        turn: Turn,
        leftovers: Leftovers,
        onbase: KeywordService,
        log: KeywordLog,
        setbacks: Setbacks,
    ) -> Counter[str]:
        sync, record = turn.sync, turn.record
        if (behind := setbacks.hold(turn)) is not None:
            log.held(record, behind)
            return Counter()
        if sync.needs_only_mark(record):
            log.only_mark(sync, record)
            return Counter(mark=1)
        try:
            decision = sync.decide(DRY_RUN, record, self.policy)
            sync.yield_to(DRY_RUN, leftovers.went_ahead_of(sync))
        except RuleError as error:
            log.undecidable(record, str(error))
            setbacks.undecidable(turn, error, can_dismiss=False)
            return Counter(fail=1)
        log.decided(sync, record, decision)
        for instruction in sync.unsent:
            onbase.prepare(instruction)
            log.would_send(record.id, instruction)
        return Counter(mark=1, send=len(sync.unsent))
