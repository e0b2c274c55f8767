"""These commands record an operator's decision: `dismiss`, `resolve`, `waive` and `adopt`.

None calls Imaging or OnBase. Each is a run of its own, with the operator's account and reason. The
first three go through `Runs.act`, so a mistaken argument leaves nothing in the journal.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from application.errors import ErrorLine, SyncError
from application.ports.journal import JournalReader
from application.ports.system import Log
from application.remedies import retention_command
from application.runs import Runs
from application.trust.stop import LOST_HOLDS_ADVICE
from application.trust.trust import Trust
from domain.errors import ImpossibleHistoryError
from domain.journal.run import Job
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.sync import KeywordSync
from domain.masking import Masking
from domain.retention.batch import RetentionBatch
from domain.text import is_blank


@dataclass(frozen=True)
class Dismiss:
    """`dismiss` gives up records that the keyword job cannot finish (OPS-004)."""

    runs: Runs
    log: Log

    def __call__(self, record_ids: Iterable[int], reason: str) -> None:
        """Dismisses all of the records, or none."""
        ids = sorted(set(record_ids))
        dismiss = partial(self._dismiss, ids, reason)
        # While a keyword run is trying a failed record again, that record does not look stuck.
        with self.runs.act(Job.DISMISS, dismiss, skip_trial_if_locked=True) as (run, dismissed):
            as_stored = _load(run.journal, ids)
            lines = {sync.record_id: _what_is_dismissed(sync, run.masking) for sync in as_stored}
            run.save(*dismissed)
        for record_id, its_lines in lines.items():
            self.log.info(*its_lines, record=record_id)

    def _dismiss(
        self, ids: list[int], reason: str, journal: JournalReader, run: str
    ) -> list[KeywordSync]:
        syncs, errors = _load(journal, ids), []
        for sync in syncs:
            try:
                sync.dismiss(run, self.runs.identity.account, reason)
            except ImpossibleHistoryError as objection:
                text = (
                    f"cannot dismiss record {sync.record_id}: {objection}. Nothing was dismissed. "
                    "onbase-sync status lists what is stuck."
                )
                errors.append(ErrorLine(text, "cannot-dismiss", record=sync.record_id))
        if errors:
            raise SyncError(*errors)
        return syncs


def _load(journal: JournalReader, ids: list[int]) -> list[KeywordSync]:
    syncs = [KeywordSync(record_id) for record_id in ids]
    journal.load_each(syncs)
    return syncs


def _what_is_dismissed(sync: KeywordSync, masking: Masking) -> list[str]:
    state, name = sync.state, f"Record {sync.record_id}"
    if strays := state.calls.open_strays:
        rest = " Its corrected change is not given up." if sync.is_open else ""
        heading = f"{name}: the calls that it no longer asks for are dismissed.{rest}"
        return [
            heading,
            *(f"  Seen to: the call to {masking.mask_change(call)}" for call in strays),
        ]
    rest = " The next run marks it without sending." if state.ending is None else ""
    return [f"{name} is dismissed.{rest}", *_left_unsent(sync, masking)]


def _left_unsent(sync: KeywordSync, masking: Masking) -> list[str]:
    """Lists the changes that will never be sent, which the operator may have to make by hand."""
    record = masking.mask_change(sync.state.record)
    if record is None:
        return []
    keyword = record.keyword or "an unnamed keyword"
    value = sync.state.resolve(record.new_value)
    if record.defect:
        change = f"a change of {keyword} that cannot be read"
    else:
        change = f"deleting {keyword}" if is_blank(value) else f'{keyword} = "{value}"'
    accepted = {call.instruction.key for call in sync.state.calls.entries if call.accepted}
    due = [call.key for call in sync.unsent]
    keys = [*due] if due else [key for key in record.query_keys() if key not in accepted]
    return [f"  Given up: {change} for {key or 'no usable key'}" for key in dict.fromkeys(keys)]


@dataclass(frozen=True)
class Resolve:
    """`resolve` records whether an operator found a batch in doubt in OnBase (DEP-009)."""

    runs: Runs
    log: Log

    def __call__(self, name: str, document_id: int | None, reason: str) -> None:
        resolve = partial(self._resolve, name, document_id, reason)
        with self.runs.act(Job.RESOLVE, resolve) as (run, batch):
            run.save(batch)
        self.log.info(
            f"Batch {name} counts as archived. The next retention run marks it."
            if batch.is_archived
            else f"Batch {name} counts as not archived. To send it: {retention_command(batch.day)}"
        )

    def _resolve(
        self, name: str, document_id: int | None, reason: str, journal: JournalReader, run: str
    ) -> RetentionBatch:
        # It is easy to copy the previous batch's document id from the log by mistake.
        if document_id and (owner := journal.batch_archived_as(document_id)):
            text = f"document {document_id} is that of batch {owner.name}."
            raise SyncError(ErrorLine(text, "document-of-another-batch", batch=name))
        batch = journal.load(RetentionBatch(name))
        try:
            batch.resolve(run, self.runs.identity.account, reason, document_id)
        except ImpossibleHistoryError as objection:
            text = (
                f"cannot resolve batch {name}: {objection}. onbase-sync status lists what is stuck."
            )
            raise SyncError(ErrorLine(text, "not-in-doubt", batch=name)) from objection
        return batch


@dataclass(frozen=True)
class Waive:
    """`waive` gives up the calls that read-back left open, for all records or none (OPS-024)."""

    runs: Runs
    log: Log

    def __call__(self, record_ids: Sequence[int], reason: str) -> None:
        with self.runs.act(Job.WAIVE, partial(self._waive, record_ids, reason)) as (run, calls):
            run.save(*calls)
            for call in calls:
                shown = run.masking.mask_change(call.instruction)
                message = f"Record {call.record_id}: waived the call to {shown}."
                self.log.info(message, record=call.record_id)

    def _waive(
        self, record_ids: Sequence[int], reason: str, journal: JournalReader, run: str
    ) -> list[ReadBack]:
        calls = [call for call in journal.read_backs_of(record_ids) if call.is_open]
        if others := sorted(set(record_ids) - {call.record_id for call in calls}):
            text = (
                "record {} has no open call, so nothing was waived. onbase-sync status lists them."
            )
            raise SyncError(*(ErrorLine(text.format(i), "cannot-waive", record=i) for i in others))
        for call in calls:
            call.waive(run, self.runs.identity.account, reason)
        return calls


@dataclass(frozen=True)
class Adopt:
    """`adopt` declares that the journal belongs to the systems in the settings (OPS-011)."""

    runs: Runs
    trust: Trust
    log: Log

    def __call__(self, reason: str) -> None:
        addresses = self.trust.addresses_of(Job.ADOPT)
        stops = self.trust.stops()
        causes = dict.fromkeys(cause for stop in stops for cause in stop.causes)
        # If nothing stops the jobs, the journal may still have been restored, along with its trace.
        has_only_moved = bool(stops) and not any(stop.may_lack_events for stop in stops)
        with self.runs.start(Job.ADOPT, addresses.as_settings()) as run:
            run.history.adopt(
                self.runs.identity.account,
                reason,
                tuple(causes),
                may_lack_events=not has_only_moved,
            )
        for cause in causes:
            self.log.info(f"Adopted although {cause}.")
        onbase = f" and OnBase at {addresses.onbase}" if addresses.onbase else ""
        self.log.info(f"The journal is adopted for Imaging at {addresses.imaging}{onbase}.")
        if stops and not has_only_moved:
            self.log.info(
                "The journal may lack some runs, so see to this before retention next runs. "
                f"{LOST_HOLDS_ADVICE}"
            )
