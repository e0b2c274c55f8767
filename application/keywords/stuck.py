"""What `status` says of the keyword job: the records that have had a turn, and are not done."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from application.audit.sentences.records import FREE_TO_GO
from application.index import WITHDRAWN_UNSENT
from application.ports.journal import JournalReader
from application.remedies import KEYWORDS_COMMAND, dismiss_command
from application.stuck import Stuck
from domain import rules
from domain.journal.history import Step
from domain.keywords.state import RecordState
from domain.keywords.sync import KeywordSync


class _Diagnosis(NamedTuple):
    cause: str
    advice: str
    commands: tuple[str, ...] = (KEYWORDS_COMMAND,)
    needs_attention: bool = True


def stuck_records(journal: JournalReader, now: datetime, *, is_running: bool) -> Iterator[Stuck]:
    syncs = [*journal.unfinished(KeywordSync), *journal.unfinished(KeywordSync, WITHDRAWN_UNSENT)]
    failing = {s.record_id for s in syncs if s.state.holds_others_back}
    for sync in sorted(syncs, key=lambda sync: sync.record_id):
        state, record = sync.state, sync.state.record
        found = _trouble(sync.record_id, state, failing)
        if found is None and is_running:
            continue
        cause, advice, commands, needs_attention = found or _unfinished(state)
        since = sync.open_since or (state.ending.timestamp if state.ending else now)
        keyword, key = (record.keyword, record.keys.trigger) if record else (None, None)
        about = {"keyword": keyword, "key": str(key) if key else None}
        yield Stuck(
            "record", sync.record_id, cause, since, advice, commands, needs_attention, **about
        )


def _trouble(record_id: int, state: RecordState, failing: set[int]) -> _Diagnosis | None:
    failure, behind, dismiss = state.failure, state.held_behind, dismiss_command(record_id)
    if state.is_withdrawn_unsent:
        advice = "If its change still holds, set the keyword by hand. Then dismiss it."
        return _Diagnosis("withdrawn by Imaging before it was sent in full", advice, (dismiss,))
    if behind in failing:
        advice = f"Fix or dismiss record {behind}, then run again."
        return _Diagnosis(f"held behind record {behind}", advice)
    if behind is not None:
        advice = "What held it is out of the way. The next run takes it up."
        return _Diagnosis(FREE_TO_GO, advice, needs_attention=state.is_resend)
    if failure is None or (state.is_settled and failure.step is not Step.MARK):
        return None
    if state.marks_have_no_effect:
        advice = "Check imaging.routes.mark with Imaging's owners. Each run repeats only the mark."
        return _Diagnosis(failure.cause, advice, ("onbase-sync check", KEYWORDS_COMMAND))
    if state.is_settled:
        return _Diagnosis(failure.cause, "Only the mark is owed. Run again when Imaging takes it.")
    if failure.rule == rules.NEWEST_WINS:
        advice = "Where it is still right, set the keyword by hand. Then dismiss it."
        return _Diagnosis(failure.cause, advice, (dismiss,))
    advice = "Fix the cause and run again, or give the record up."
    return _Diagnosis(failure.cause, advice, (KEYWORDS_COMMAND, dismiss))


def _unfinished(state: RecordState) -> _Diagnosis:
    if state.reopened and not state.is_settled:
        advice = "Its documents may have an older value until the next run finishes it."
        return _Diagnosis("reopened, not yet sent again", advice)
    if not state.is_settled:
        cause = "not yet sent in full"
    else:
        done = "dismissed" if state.dismissed else "nothing left to send"
        cause = f"{done}, not yet {'closed' if state.reopened else 'marked'}"
    return _Diagnosis(cause, "The next run finishes it.", needs_attention=False)
