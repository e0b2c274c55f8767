"""The keyword job (OP-003): clear, list, and for each record in order decide, send and mark."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from application.errors import CallError, RejectedError, StoppedError, SyncError
from application.keywords.lanes import Flight, Lanes, Pacing
from application.keywords.leftovers import Leftovers
from application.keywords.log import KeywordLog, summary
from application.keywords.setbacks import IMAGING, ONBASE, Setbacks, Turn
from application.ports.remotes import KeywordQueue, KeywordService
from application.ports.system import Log, Shutdown
from application.runs import ActiveRun, Runs
from domain.errors import RuleError
from domain.journal.run import Job
from domain.keywords.conflicts import Reach, reach_of, reach_of_call
from domain.keywords.decision import Policy
from domain.keywords.instruction import Instruction
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync


@dataclass(frozen=True)
class SyncKeywords:
    runs: Runs
    imaging: KeywordQueue
    connect_onbase: Callable[[], KeywordService]
    policy: Policy
    pacing: Pacing
    settings: dict[str, Any]
    log: Log
    shutdown: Shutdown

    def __call__(self, *, limit: int | None = None, keep_going: bool = False) -> None:
        settings = self.settings | {"limit": limit, "keep_going": keep_going}
        with self.runs.start(Job.KEYWORDS, settings, summary) as run:
            onbase = self.connect_onbase()  # first, so a WSDL that does not fit changes nothing
            self._clear_invalid_persons(run)  # BR-OBKS-002
            listing = partial(self.imaging.unprocessed, count_documents=self.policy.count_documents)
            listed = {record.id: record for record in run.call_repeatable(listing)}
            _Backlog(self, run, onbase, listed, keep_going=keep_going).work_through(limit)

    def _clear_invalid_persons(self, run: ActiveRun) -> None:
        log = KeywordLog(self.log)
        for record in run.call(self.imaging.clear_invalid_persons):
            log.cleared(record)
            sync = run.journal.recall(KeywordSync(record.id))
            sync.clear(run.name, record.keys)
            run.save_with_next(sync)
        run.save()


class _Backlog:
    def __init__(
        self,
        job: SyncKeywords,
        run: ActiveRun,
        onbase: KeywordService,
        listed: dict[int, Record],
        *,
        keep_going: bool,
    ) -> None:
        self._job = job
        self._run = run
        self._onbase = onbase
        self._listed = listed
        self._leftovers = Leftovers(run.journal, listed)
        self._log = KeywordLog(job.log)
        self._setbacks = Setbacks(keep_going=keep_going)
        self._lanes = Lanes(
            run,
            job.pacing,
            is_stopping=lambda: self._setbacks.ends_run or job.shutdown.requested,
            keep_going=keep_going,
        )

    def work_through(self, limit: int | None) -> None:
        for sync in self._leftovers.vanished:
            self._withdraw(sync)
        self._log.listed(len(self._listed))
        records = self._listed | self._leftovers.owed_a_mark

        taken = 0
        with self._job.log.progress("Records", len(records)) as advance, self._lanes:
            for _, record in sorted(records.items()):  # BR-OBKS-003
                reach = reach_of(record)
                if taken == limit or not self._lanes.admit_record(reach):
                    break
                taken += self._take_up(record, reach)
                advance(1)

        problems = self._setbacks.messages()
        if self._lanes.turned_work_away and self._job.shutdown.requested:
            problems += StoppedError().messages
        if problems:
            raise SyncError(*problems)

    def _take_up(self, record: Record, reach: Reach) -> bool:
        """Returns whether the record counts towards the limit: held and unlisted ones do not."""
        sync, is_listed = self._leftovers.take(record.id), record.id in self._listed
        turn = Turn(sync, record, reach)

        behind = self._setbacks.hold(turn) if is_listed else None
        if behind is not None:
            sync.hold(self._run.name, record, behind)
            self._log.held(record, behind)
        elif sync.needs_only_mark(record):
            self._log.only_mark(sync, record)
        elif self._decide(turn):
            self._send(turn)
        self._run.save(sync)

        self._lanes.when_answered(record.id, partial(self._mark, turn, is_held=behind is not None))
        return is_listed and behind is None

    def _decide(self, turn: Turn) -> bool:
        """OP-004."""
        try:
            decision = turn.sync.decide(self._run.name, turn.record, self._job.policy)
            turn.sync.yield_to(self._run.name, self._leftovers.went_ahead_of(turn.sync))
        except RuleError as error:
            self._log.undecidable(turn.record, str(error))
            self._setbacks.undecidable(turn, error)
            return False
        self._log.decided(turn.sync, turn.record, decision)
        return True

    def _send(self, turn: Turn) -> None:
        """OP-005. Every request is built before the first is sent."""
        sync = turn.sync
        for instruction, call in [(i, self._onbase.prepare(i)) for i in sync.unsent]:
            reach = reach_of_call(instruction)
            if not self._lanes.admit_call(reach) or sync.failure:
                return
            overtaken = self._leftovers.overtaken_by(reach)
            for later in overtaken:
                later.give_way(self._run.name, sync.record_id)
            sync.attempt(self._run.name, instruction)
            self._run.save(*overtaken, sync)
            on_reply = partial(self._on_call_reply, turn, instruction)
            self._lanes.send(Flight(sync.record_id, turn.reach, reach, call, on_reply))

    def _on_call_reply(
        self, turn: Turn, instruction: Instruction, reply: Future[int | None]
    ) -> None:
        sync = turn.sync
        try:
            handle = reply.result()
        except CallError as error:
            self._log.call_failed(sync.record_id, instruction, str(error))
            self._setbacks.call_failed(turn, instruction, error)
            sync.fail_call(self._run.name, instruction, str(error), error.delivery)
        else:
            self._log.sent(sync.record_id, instruction, handle)
            self._setbacks.answered(ONBASE)
            sync.confirm_sent(self._run.name, instruction, handle)
        self._run.save(sync)

    def _mark(self, turn: Turn, *, is_held: bool) -> None:
        """BR-OBKS-010."""
        record_id = turn.record.id
        self._log.end(record_id)
        if turn.sync.is_settled and not is_held:
            call = partial(self._job.imaging.mark_processed, record_id)
            self._lanes.mark(record_id, turn.reach, call, partial(self._on_mark_reply, turn))

    def _on_mark_reply(self, turn: Turn, reply: Future[None]) -> None:
        sync = turn.sync
        try:
            reply.result()
        except CallError as error:
            if isinstance(error, RejectedError) and sync.record_id not in self._listed:
                self._withdraw(sync)
                return
            self._setbacks.mark_failed(turn, error)
            sync.fail_mark(self._run.name, str(error), error.delivery)
            if self._setbacks.is_down(IMAGING):
                self._lanes.close_marks()
        else:
            self._setbacks.answered(IMAGING)
            sync.confirm_marked(self._run.name)
        self._run.save_with_next(sync)

    def _withdraw(self, sync: KeywordSync) -> None:
        self._log.withdrawn(sync.record_id)
        sync.withdraw(self._run.name)
        self._run.save(sync)
