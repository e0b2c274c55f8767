"""A run's events in plain words."""

from typing import assert_never

from application.wording import counted, sentence
from domain.journal.run import (
    Adopted,
    AnyRunEvent,
    ClearingAnswered,
    ClearingAsked,
    Finished,
    ReadUpTo,
    Run,
    Started,
    Upgraded,
)
from domain.journal.seal import Sealed


def describe(event: AnyRunEvent | Sealed) -> str:
    match event:
        case Started(identity=who):
            return f"{who.account} started {event.job} on {who.host} (release {who.version})."
        case Upgraded():
            return (
                f"The journal went from format {event.old_format} to {event.new_format}. "
                "Its index was rebuilt; no earlier event was changed."
            )
        case ClearingAsked():
            return "Asking Imaging to clear the records of persons who do not exist."
        case ClearingAnswered():
            return f"Imaging cleared {counted(event.records, 'record')}."
        case ReadUpTo():
            return f"The next read-back begins after event {event.position:,}."
        case Adopted():
            causes = (
                f" Until then, the jobs stopped because {'; '.join(event.causes)}."
                if event.causes
                else ""
            )
            return f"{event.account} adopted the journal: {sentence(event.reason)}{causes}"
        case Finished():
            counts = ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(event.counts.items()))
            ending = f"The run ended with exit code {event.exit_code}: {counts or 'nothing done'}."
            return f"{ending} Error: {event.error}" if event.error else ending
        case Sealed():
            signed = " (signed)" if event.signature else ""
            return f"Seal {event.originator_version}: {event.digest}{signed}"
        case _:
            assert_never(event)


def standing(run: Run) -> str:
    if run.finished:
        return f"finished with exit code {run.finished.exit_code}"
    return "not finished: still running, or interrupted"
