"""The adviser tells an operator what to do about each open problem, and which commands to run."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, assert_never

from application.keywords.newer_calls import NewerCalls
from application.keywords.resend_plan import whole_resend
from application.ports.journal import JournalReader
from application.remedies import (
    CHECK_COMMAND,
    CONFIRM_COMMAND,
    KEYWORDS_COMMAND,
    dismiss_command,
    named_records,
    resend_command,
    resolve_commands,
    retention_command,
)
from application.retention.brake import Reruns
from application.retention.messages import brake_advice, brake_cause, brake_commands
from application.views.problems import About, Problem
from domain.journal.run import RunCause
from domain.keywords.calls import CallStatus
from domain.keywords.readback.aggregate import ReadBack, ReadBackCause
from domain.keywords.readback.events import Remedy
from domain.keywords.readback.judge import Obstacle
from domain.keywords.sync import KeywordSync, RecordCause
from domain.retention.batch import BatchCause, RetentionBatch
from domain.retention.dates import Braked, DateCause, RetentionDate
from domain.retention.holds import HoldCause

_AFTER_A_RESTORE = (
    "This is from before the journal's restore, so a newer call that the journal lacks may have "
    "set the documents. First look up today's value in Imaging."
)


class Advice(NamedTuple):
    """What an operator should do about one problem, and the commands for it."""

    text: str
    commands: tuple[str, ...]


class Adviser:
    """An adviser is called with one problem at a time. `problems` has all the open ones."""

    def __init__(self, journal: JournalReader, problems: Iterable[Problem]) -> None:
        self._jobs_with_stuck_work = {p.job for p in problems if p.about is not About.RUN}
        self._journal = journal
        self._reruns = Reruns(journal)
        self._newer = NewerCalls(journal)

    def __call__(self, problem: Problem) -> Advice:
        match problem.cause, problem.source:
            case RecordCause() as cause, KeywordSync() as sync:
                return self._for_record(cause, sync)
            case ReadBackCause() as cause, ReadBack() as read_back:
                return self._for_call(cause, read_back)
            case BatchCause() as cause, RetentionBatch() as batch:
                return self._for_batch(cause, batch)
            case DateCause() as cause, RetentionDate() as date:
                return self._for_date(cause, date)
            case HoldCause(), _:
                return _for_late_hold(problem)
            case RunCause(), _:
                return self._for_run(problem)
        raise TypeError(f"there is no advice for {problem.cause!r}")

    def _for_record(self, cause: RecordCause, sync: KeywordSync) -> Advice:
        if cause is RecordCause.NEWER_VALUE and (together := whole_resend(self._newer, sync)):
            text = "Resend it with the newer records. Or set the keyword by hand, and dismiss it."
            return Advice(text, (resend_command(together), dismiss_command(sync.record_id)))
        text, commands = _usual_for_record(cause, sync)
        if cause is RecordCause.NEWER_VALUE and self._newer.predates_a_restore(sync):
            text = f"{_AFTER_A_RESTORE} {text}"
        state = sync.state
        effects = [*map(state.effect_of, state.calls.open_strays)] or state.intended_effects
        newer = sorted({i for effect in effects for i in self._newer.records_by_either_key(effect)})
        if dismiss_command(sync.record_id) in commands and any(e.key_change for e in effects):
            text += (
                " It changes a key. If you dismiss it, give the documents their right key by hand "
                "first, and check their other keywords too."
            )
        if newer:
            text += f" Check {named_records(newer)}, which may have reached the wrong documents."
        return Advice(text, commands)

    def _for_call(self, cause: ReadBackCause, read_back: ReadBack) -> Advice:
        """A finding's remedy is stored, so what has happened since then comes first."""
        sync = self._newer.record(read_back.record_id)
        if self._was_sent_again(sync, read_back):
            return Advice(
                "It has been sent again since this was found. The next confirm reads it, after "
                "readback.after_s.",
                (CONFIRM_COMMAND,),
            )
        remedy = read_back.finding.remedy if read_back.finding else Remedy()
        if cause.needs_person and self._newer.predates_a_restore(sync):
            text, commands = _usual_for_call(cause, read_back, replace(remedy, resend=()))
            return Advice(f"{_AFTER_A_RESTORE} {text}", commands)
        return _usual_for_call(cause, read_back, remedy)

    def _was_sent_again(self, sync: KeywordSync, read_back: ReadBack) -> bool:
        """Whether OnBase has accepted the call again since read-back last looked at it."""
        call = sync.state.calls[read_back.instruction]
        if call.status is not CallStatus.ACCEPTED or call.reached is None:
            return False
        return (self._journal.position_of(sync, call.reached) or 0) > read_back.call.position

    def _for_run(self, problem: Problem) -> Advice:
        command, ending = f"onbase-sync {problem.job}", "This ends when the job next succeeds."
        if problem.cause is RunCause.SETTINGS:
            return Advice("Correct the settings, and run again.", (CHECK_COMMAND, command))
        if problem.cause is RunCause.HOLD_FILE:
            text = "Retention sends nothing until that file is back, or corrected. Then run again."
            return Advice(text, (CHECK_COMMAND, command))
        if problem.job in self._jobs_with_stuck_work:
            return Advice(f"See to the job's other problems. {ending}", ())
        return Advice(ending, (command,))

    def _for_batch(self, cause: BatchCause, batch: RetentionBatch) -> Advice:
        match cause:
            case BatchCause.IN_DOUBT:
                return Advice(
                    f"Look in OnBase for a retention document with claim {batch.claims[0].number}, "
                    "whose text names this batch.",
                    resolve_commands(batch.name),
                )
            case BatchCause.MARK_FAILED:
                return Advice("The next run marks it, whatever its date.", (retention_command(),))
            case BatchCause.MARK_IGNORED:
                return Advice(
                    "Check imaging.routes.retention_mark with Imaging's owners, and run again.",
                    (CHECK_COMMAND, retention_command()),
                )
            case BatchCause.UNSAFE:
                return Advice(
                    "Correct it in Imaging and run its date again. --keep-going sends the others.",
                    (self._reruns.of_batch(batch),),
                )
            case BatchCause.NOT_ARCHIVED:
                return Advice(
                    "Fix any cause, and run its date again.", (self._reruns.of_batch(batch),)
                )
            case _:
                assert_never(cause)

    def _for_date(self, cause: DateCause, date: RetentionDate) -> Advice:
        stop = date.stop
        if isinstance(stop, Braked):
            day = None if stop.has_other_dates else stop.day
            would = f"The run would have archived {brake_cause(stop.claims, stop.limit)}."
            return Advice(
                f"{would} {brake_advice(stop.limit)} Then approve them.",
                brake_commands(day, stop.claims, stop.catch_up, stop.keep_going),
            )
        if cause is DateCause.MISSED:
            look = f"{retention_command(catch_up=True)} --dry-run"
            return Advice("Read the dry run, then catch up.", (look, self._reruns.catch_up()))
        return Advice(
            "The next run without a date finishes it. Or run the date itself again.",
            (retention_command(), self._reruns.of_date(date.day)),
        )


def _usual_for_record(cause: RecordCause, sync: KeywordSync) -> Advice:
    run, dismiss = KEYWORDS_COMMAND, dismiss_command(sync.record_id)
    match cause:
        case RecordCause.OUTAGE:
            return Advice("The next run sends it, once OnBase is back.", (run,))
        case RecordCause.REFUSED | RecordCause.IN_DOUBT:
            text = "The next run tries again. If OnBase will never take it, give the record up."
            return Advice(text, (run, dismiss) if sync.state.failure else (run,))
        case RecordCause.HELD:
            behind = sync.state.held_behind
            return Advice(f"A run sends it once record {behind} is sent or dismissed.", (run,))
        case RecordCause.CUT_OFF:
            text = "Its documents may have an older value until the next run finishes it."
            return Advice(text, (run,))
        case RecordCause.MARK_FAILED:
            return Advice("Only the mark is owed. The next run makes it.", (run,))
        case RecordCause.UNDECIDABLE:
            text = "Correct the record or the settings and run again, or give the record up."
            return Advice(text, (run, dismiss))
        case RecordCause.NEWER_VALUE:
            text = "Where it is still right, set the keyword by hand. Then dismiss it."
            return Advice(text, (dismiss,))
        case RecordCause.MARK_IGNORED:
            text = (
                "Check imaging.routes.mark with Imaging's owners. Each run repeats only the mark."
            )
            return Advice(text, (CHECK_COMMAND, run))
        case RecordCause.STRAY_CALL:
            text = "Nothing undoes that call, so put its documents right by hand. Then dismiss it."
            return Advice(text, (dismiss,))
        case RecordCause.WITHDRAWN:
            text = "If its change still holds, set the keyword by hand. Then dismiss it."
            return Advice(text, (dismiss,))
        case _:
            assert_never(cause)


def _usual_for_call(cause: ReadBackCause, read_back: ReadBack, remedy: Remedy) -> Advice:
    confirm = CONFIRM_COMMAND
    waive = f'onbase-sync waive {read_back.record_id} --reason "..."'
    match cause:
        case ReadBackCause.LOST:
            text = "A repair sends it again, once the keyword job has finished the record."
            return Advice(text, (f"{confirm} --repair", waive))
        case ReadBackCause.SENT_AGAIN:
            return Advice("The next confirm reads it, after readback.after_s.", (confirm,))
        case ReadBackCause.UNREAD:
            text = (
                "The next confirm reads it again. If this lasts, see to the account's rights, "
                "readback.max_documents, or a change to this key that was never made. Or check "
                "the documents by hand, and waive the call."
            )
            return Advice(text, (confirm, CHECK_COMMAND, waive))
        case ReadBackCause.BEYOND_REPAIR | ReadBackCause.CHANGED if remedy.resend:
            text = "If the call's value is still right, resend it and confirm. If not, waive it."
            return Advice(text, (resend_command(remedy.resend), confirm, waive))
        case ReadBackCause.BEYOND_REPAIR | ReadBackCause.CHANGED:
            text = "Do not resend it. Set the value by hand where it is still right, and confirm."
            if remedy.newer_records:
                text += f" Do not undo {named_records(remedy.newer_records)}."
        case ReadBackCause.DOUBLED:
            text = "Remove the other value by hand, and confirm."
        case ReadBackCause.KEY_CHANGE:
            text = "Give the documents their right key by hand, and confirm."
            if read_back.finding and read_back.finding.doubt is Obstacle.KEY_CHANGED_AGAIN:
                text = (
                    "No reading can prove it now. Check the documents' keys, and mend any by hand."
                )
            if remedy.newer_records:
                text += (
                    " Newer calls by either key may have missed those documents, or hit them "
                    f"wrongly, so check their values too: {named_records(remedy.newer_records)}."
                )
        case ReadBackCause.OUT_OF_DATE:
            text = "Set the value by hand on the documents that the call was for, and confirm."
        case ReadBackCause.SPELLING:
            text = "Look at the value in OnBase. If it is wrong, set it by hand and confirm."
        case _:
            assert_never(cause)
    return Advice(
        f"{text} If the documents are right and this stays open, waive it.", (confirm, waive)
    )


def _for_late_hold(problem: Problem) -> Advice:
    return Advice(
        "A hold cannot stop that deletion. Tell OnBase's administrator at once, and then record "
        "what was done.",
        (f'onbase-sync legal-hold acknowledge {problem.name} --reason "..."',),
    )
