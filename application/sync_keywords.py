"""The keyword job (OP-003): clear, list, and for each record in order decide, send and mark."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any

from application.errors import STOPPED, CallError, RejectedError, SyncError
from application.keyword_log import KeywordLog, call_remedy, summary, undecidable_message
from application.lanes import Lanes
from application.ports.remotes import KeywordQueue, KeywordService
from application.ports.system import Log, Shutdown
from application.runs import ActiveRun, Runs
from application.setbacks import Setbacks
from application.throttle import Throttle
from application.wording import sentence
from domain.conflicts import Reach, reach_of, reach_of_call
from domain.decision import Policy
from domain.errors import RuleError
from domain.instruction import Instruction
from domain.keyword_sync import KeywordSync
from domain.records import Record
from domain.run import Job

ONBASE, IMAGING = "OnBase", "Imaging"


@dataclass(frozen=True)
class Pacing:
    asynchronous: bool
    sleep_ms: int
    max_in_flight: int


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
            _KeywordRun(self, run, keep_going=keep_going).work(limit)


@dataclass(frozen=True)
class _Turn:
    """One record on its way through the run."""

    sync: KeywordSync
    record: Record
    reach: Reach
    is_listed: bool
    earlier_cause: str | None


class _KeywordRun:
    def __init__(self, job: SyncKeywords, run: ActiveRun, *, keep_going: bool) -> None:
        self._job = job
        self._run = run
        self._onbase = job.connect_onbase()  # first: a WSDL that does not fit changes nothing
        self._log = KeywordLog(job.log)
        self._setbacks = Setbacks(keep_going=keep_going)
        self._unfinished: dict[int, KeywordSync] = {}
        self._sent_earlier: dict[int, Reach] = {}
        self._cut_short = False
        pacing = job.pacing
        self._lanes = Lanes(
            run,
            Throttle(pacing.sleep_ms, asynchronous=pacing.asynchronous),
            pacing.max_in_flight if pacing.asynchronous else 1,
            lambda: self._setbacks.ends_run or job.shutdown.requested,
            keep_going=keep_going,
        )

    def work(self, limit: int | None) -> None:
        self._clear_invalid_persons()  # BR-OBKS-002
        listed = self._list_unprocessed()
        backlog = listed | self._recover(listed)

        taken = 0
        with self._job.log.progress("Records", len(backlog)) as advance, self._lanes:
            for record_id, record in sorted(backlog.items()):  # BR-OBKS-003
                if taken == limit:
                    break
                reach = reach_of(record)
                if not self._lanes.admit_record(reach):
                    self._cut_short = True
                    break
                taken += self._take_up(record, reach, is_listed=record_id in listed)
                advance(1)

        problems = self._setbacks.messages()
        if self._cut_short and self._job.shutdown.requested:
            problems.append(STOPPED)
        if problems:
            raise SyncError(*problems)

    def _clear_invalid_persons(self) -> None:
        syncs = []
        for record in self._run.call(self._job.imaging.clear_invalid_persons):
            self._log.cleared(record)
            sync = self._run.journal.recall(KeywordSync(record.id))
            sync.clear(self._run.name, record.keys)
            syncs.append(sync)
        self._run.save(*syncs)

    def _list_unprocessed(self) -> dict[int, Record]:
        counting = self._job.policy.count_documents
        listing = partial(self._job.imaging.unprocessed, count_documents=counting)
        records = self._run.call_repeatable(listing)
        self._log.listed(len(records))
        return {record.id: record for record in records}

    def _recover(self, listed: dict[int, Record]) -> dict[int, Record]:
        """Takes over earlier runs' unfinished work. Returns the unlisted records owed a mark."""
        owed = {}
        for sync in self._run.journal.unfinished(KeywordSync):
            record_id = sync.record_id
            if record_id not in listed and not (sync.is_settled and sync.record):
                self._withdraw(sync)
                continue
            self._unfinished[record_id] = sync
            if sync.record and record_id not in listed:
                owed[record_id] = sync.record
            elif sync.record and sync.sent and not sync.dismissed:
                self._sent_earlier[record_id] = reach_of(sync.record)
        return owed

    def _take_up(self, record: Record, reach: Reach, *, is_listed: bool) -> bool:
        """Returns whether the record counts towards --limit: held and unlisted ones do not."""
        sync = self._unfinished.pop(record.id, None) or self._run.journal.recall(
            KeywordSync(record.id)
        )
        self._sent_earlier.pop(record.id, None)
        turn = _Turn(sync, record, reach, is_listed, sync.failure.cause if sync.failure else None)

        may_be_held = is_listed and not sync.is_dismissed_as(record)
        behind = self._setbacks.hold(reach) if may_be_held else None
        if behind is not None:
            sync.hold(self._run.name, record, behind)
            self._log.held(record, behind)
        elif sync.needs_only_mark(record):
            self._log.only_mark(sync, record)
        else:
            self._decide_and_send(turn)
        self._run.save(sync)

        self._lanes.when_answered(record.id, partial(self._mark, turn, is_held=behind is not None))
        return is_listed and behind is None

    def _decide_and_send(self, turn: _Turn) -> None:
        sync, record = turn.sync, turn.record
        try:
            decision = sync.decide(self._run.name, record, self._job.policy)  # OP-004
        except RuleError as error:
            self._log.undecidable(record, str(error))
            self._setbacks.fail(record.id, turn.reach, undecidable_message(record.id, str(error)))
            return
        self._log.decided(sync, record, decision)

        calls = [(instruction, self._onbase.prepare(instruction)) for instruction in sync.unsent]
        for instruction, call in calls:  # OP-005
            reach = reach_of_call(instruction)
            if not self._lanes.admit_call(reach) or sync.failure:
                self._cut_short |= not sync.failure
                return
            sync.attempt(self._run.name, instruction)
            self._run.save(sync, *self._overtaken_by(record.id, reach))
            on_reply = partial(self._on_call_reply, turn, instruction)
            self._lanes.send(record.id, turn.reach, reach, call, on_reply)

    def _overtaken_by(self, record_id: int, reach: Reach) -> list[KeywordSync]:
        """Later records, sent in an earlier run, whose value this call may overwrite."""
        overtaken = [i for i, later in self._sent_earlier.items() if later.must_follow(reach)]
        for later_id in overtaken:
            del self._sent_earlier[later_id]
            self._unfinished[later_id].give_way(self._run.name, record_id)
        return [self._unfinished[later_id] for later_id in overtaken]

    def _on_call_reply(
        self, turn: _Turn, instruction: Instruction, reply: Future[int | None]
    ) -> None:
        sync = turn.sync
        try:
            handle = reply.result()
        except CallError as error:
            self._log.call_failed(sync.record_id, instruction, str(error))
            sync.fail_call(self._run.name, instruction, str(error), error.delivery)
            self._fail(turn, ONBASE, error, call_remedy(sync.record_id, instruction, error))
        else:
            self._log.sent(sync.record_id, instruction, handle)
            sync.confirm_sent(self._run.name, instruction, handle)
            self._setbacks.remote_answered(ONBASE)
        self._run.save(sync)

    def _mark(self, turn: _Turn, *, is_held: bool) -> None:
        record_id = turn.record.id
        self._log.end(record_id)
        if turn.sync.is_settled and not is_held:  # BR-OBKS-010
            call = partial(self._job.imaging.mark_processed, record_id)
            self._lanes.mark(record_id, turn.reach, call, partial(self._on_mark_reply, turn))

    def _on_mark_reply(self, turn: _Turn, error: CallError | None) -> None:
        sync = turn.sync
        if error is None:
            sync.confirm_marked(self._run.name)
            self._setbacks.remote_answered(IMAGING)
        elif isinstance(error, RejectedError) and not turn.is_listed:
            self._withdraw(sync)
        else:
            sync.fail_mark(self._run.name, str(error), error.delivery)
            self._fail(turn, IMAGING, error, "The next run marks it without sending it again.")
            if self._setbacks.is_down(IMAGING):
                self._lanes.close_marks()
        self._run.save(sync)

    def _withdraw(self, sync: KeywordSync) -> None:
        self._log.withdrawn(sync.record_id)
        sync.withdraw(self._run.name)
        self._run.save(sync)

    def _fail(self, turn: _Turn, remote: str, error: CallError, remedy: str) -> None:
        message = f"record {turn.record.id}: {sentence(str(error))} {remedy}"
        self._setbacks.fail(turn.record.id, turn.reach, message)
        self._setbacks.remote_failed(remote, error, turn.earlier_cause)
