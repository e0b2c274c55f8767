"""An operator gives up records that the keyword job cannot finish (OPS-004)."""

from collections.abc import Iterable
from dataclasses import dataclass

from application.dry_run import DRY_RUN
from application.errors import ErrorLine, SyncError
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Log
from application.runs import Runs
from domain.errors import ImpossibleHistoryError
from domain.journal.run import Job
from domain.keywords.sync import KeywordSync
from domain.masking import Masking
from domain.text import is_blank


@dataclass(frozen=True)
class Dismiss:
    runs: Runs
    open_journal: OpenReader
    log: Log

    def __call__(self, record_ids: Iterable[int], reason: str) -> None:
        """All of them or none."""
        ids = sorted(set(record_ids))
        with self.open_journal() as journal:  # a mistyped id leaves no trace
            if not journal.is_locked(Job.KEYWORDS):  # else a run may be trying the record again
                self._dismiss(_load(journal, ids), DRY_RUN, reason)
        with self.runs.start(Job.DISMISS, {}) as run:
            syncs = _load(run.journal, ids)
            lines = {sync.record_id: _what_is_dismissed(sync, run.masking) for sync in syncs}
            self._dismiss(syncs, run.name, reason)
            run.save(*syncs)
        for record_id, its_lines in lines.items():
            self.log.info(*its_lines, record=record_id)

    def _dismiss(self, syncs: list[KeywordSync], run: str, reason: str) -> None:
        problems = []
        for sync in syncs:
            try:
                sync.dismiss(run, self.runs.identity.account, reason)
            except ImpossibleHistoryError as objection:
                text = (
                    f"cannot dismiss record {sync.record_id}: {objection}. Nothing was dismissed. "
                    "onbase-sync status lists what is stuck."
                )
                problems.append(ErrorLine(text, "cannot-dismiss", record=sync.record_id))
        if problems:
            raise SyncError(*problems)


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
    """What the operator may have to set by hand."""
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
