"""The journal's own events in plain words: those of runs, seals and purges."""

from collections import Counter
from collections.abc import Iterable
from typing import assert_never

from application.views.runs import RunView, RunViews
from application.wording import counted, sentence, utc
from domain.catalogue import records_counted_as
from domain.journal.history import Event
from domain.journal.purge import AnyPurgeEvent, ClaimsRemoved, Purged, Removed, SealsRemoved
from domain.journal.run import (
    Adopted,
    AnyRunEvent,
    ClearingAnswered,
    ClearingAsked,
    DoubtsOutwaited,
    Finished,
    Job,
    ReadUpTo,
    Started,
    Upgraded,
)
from domain.journal.seal import Sealed
from domain.journal.standing import Ending
from domain.retention import batch
from domain.retention.batch import NO_ANSWER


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
        case DoubtsOutwaited():
            return "The timeout has passed, so no earlier call in doubt can still be at work."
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
            ending = f"The run ended with exit code {event.exit_code}. {work_of(event)}"
            return f"{ending} Error: {event.error}" if event.error else ending
        case Sealed():
            signed = " (signed)" if event.signature else ""
            return f"Seal {event.originator_version}: {event.digest}{signed}"
        case _:
            assert_never(event)


def work_of(end: Finished) -> str:
    """Says what a run did, and whether each count is one of calls, records or batches."""
    counts, parts = Counter(end.counts), list[str]()
    if end.job is Job.RETENTION:
        parts.append(_counts("Batches", counts, ("archived", "failed", "marked", "superseded")))
    elif end.job is Job.PURGE:
        parts.append("Old histories were removed.")  # one that fails stores nothing
    elif end.job is Job.CONFIRM:
        parts.append(_counts("Calls read back", counts, counts))
    elif end.job in (Job.KEYWORDS, Job.RESEND, Job.REPAIR):
        # Releases 1 and 2 did not count how their records ended, but only that they were marked.
        endings = Counter({str(ending): counts[records_counted_as(ending)] for ending in Ending})
        endings = +endings or Counter(marked=counts["processed"], cleared=counts["cleared"])
        records = endings + Counter(listed=counts["listed"], held=counts["held"])
        parts.append(_counts("Records", records, ("listed", *endings, "held")))
        parts.append(_counts("Calls", counts, ("sent",)))
        parts.append(f"Failures: {counts['failed']:,}." if counts["failed"] else "")
    elif end.job is Job.ADOPT and not end.exit_code:
        parts.append("The journal was adopted.")
    else:
        parts.append(_counts("Events", counts, counts))
    return " ".join(filter(None, parts)) or "Nothing was done."


def _counts(title: str, counts: Counter[str], names: Iterable[str]) -> str:
    told = ", ".join(f"{counts[name]:,} {name}" for name in names if counts[name])
    return f"{title}: {told}." if told else ""


def remark_on(event: Event, run: RunView, runs: RunViews) -> str:
    """Returns a sentence to add to an event of a run that did not succeed, or an empty string.

    For example, the archive attempt of a run that was killed has no later event to say so.
    """
    if isinstance(event, Started) and run.end is None:
        return f" The run {run.ending}."
    if isinstance(event, ClearingAsked) and runs.ended_at(event):
        return " No answer is recorded, so any records that Imaging cleared are not known."
    if isinstance(event, batch.BatchAttempted) and runs.ended_at(event):
        return f" {NO_ANSWER} That left the batch in doubt."
    return ""


def describe_purge(event: AnyPurgeEvent) -> str:
    match event:
        case SealsRemoved():
            return f"Kept the digests of {counted(len(event.digests), 'purged seal')}."
        case ClaimsRemoved():
            claims = counted(len(event.retention_ids), "purged claim")
            return f"Kept the retention ids of {claims}, so that none is sent for deletion again."
        case Purged():
            return (
                f"{event.account} purged {describe_removed(event.removed)} that had ended by "
                f"{utc(event.cut_time)}: {sentence(event.reason)}"
            )
        case _:
            assert_never(event)


def describe_removed(removed: Removed) -> str:
    return (
        f"{counted(removed.events, 'event')}, the histories of {counted(removed.records, 'record')}"
        f", {counted(removed.batches, 'batch', 'batches')} and {counted(removed.runs, 'run')}"
    )
