"""Tracing keeps this host's traces up to date while a run writes the journal.

A trace names the newest seal and the newest attempt to archive that this host saw. It is updated
only if the journal still has those events. So running a command on a wrong journal cannot make that
journal look right.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from application.errors import DamagedJournalError, JournalGoneError, TraceError
from application.ports.journal import Entry, JournalReader, Search, TraceFile, TracePlace
from application.ports.system import Log
from application.remedies import ADOPT_COMMAND
from domain.journal.history import Event
from domain.journal.run import Job
from domain.journal.trust import Trace, Written, fingerprint

_Change = Callable[[Trace], Trace]


@dataclass(frozen=True)
class Tracing:
    """A run tells this of each step at which its traces must be updated."""

    files: Sequence[TraceFile]
    journal: JournalReader
    journal_name: str
    log: Log

    def starting(self, job: Job) -> None:
        """Writes the traces once, so that a failure shows before any batch depends on them."""
        self._before_sending(job, lambda trace: trace.running(job))

    def attempted(self, attempt: Event) -> None:
        """Notes an attempt to archive. Call this after it is stored, and before it is sent."""
        history = Search(history=attempt.originator_id)
        [entry] = self.journal.entries(history, newest_first=True, limit=1)
        self._before_sending(Job.RETENTION, lambda trace: replace(trace, attempt=_written(entry)))

    def sealed(self) -> None:
        """Notes the run's seal. The work is already stored, so a failure here is only a warning."""
        is_continued = True
        has_trace_elsewhere = any(f.place is TracePlace.ON_ANOTHER_MACHINE for f in self.files)
        for file in self.files:
            try:
                is_continued &= self._advance(file)
            except TraceError as error:
                if not (has_trace_elsewhere and file.place is TracePlace.ON_THIS_HOST):
                    self.log.warning(f"{error} A restore may go unnoticed.")
        if not is_continued:
            self.log.warning(
                "This may be the wrong journal, so the jobs stay stopped. onbase-sync status "
                f"says what to look at before you run: {ADOPT_COMMAND}"
            )

    def went_away(self) -> None:
        for file in self.files:
            with suppress(TraceError):  # it may have gone too
                file.change(lambda trace: replace(trace, went_away=True))

    def adopted(self) -> None:
        """Clears the stops, and starts afresh each trace whose events the journal lacks."""
        for file in self.files:
            with suppress(TraceError):
                if self._advance(file, lambda trace: trace.running(Job.KEYWORDS, Job.RETENTION)):
                    continue
            with suppress(TraceError):  # `sealed` warns of a file that fails
                file.discard()
        self.sealed()

    def _before_sending(self, job: Job, also: _Change) -> None:
        for file in self.files:
            try:
                if not self._advance(file, also):
                    raise JournalGoneError(self.journal_name)
            except TraceError:
                if file.place.is_required_by(job):
                    raise

    def _advance(self, file: TraceFile, also: _Change = lambda trace: trace) -> bool:
        """Updates the trace and returns True, unless the journal lacks the events that it names."""
        is_continued = False

        def advance(trace: Trace) -> Trace:
            nonlocal is_continued
            # Read while the trace is locked, so this seal is no older than the one in it.
            seal = self.journal.last_seal()
            is_continued = trace.is_continued_by(fingerprints(self.journal, [trace]))
            if not is_continued:
                return trace
            return also(replace(trace, seal=_written(seal)) if seal else trace)

        file.change(advance)
        return is_continued


def fingerprints(journal: JournalReader, traces: Iterable[Trace]) -> dict[int, str]:
    """Returns the fingerprints of the journal's events at the positions that the traces name.

    A purge may have removed such an event. So a missing one before the cut is taken to have
    matched.
    """
    written = [event for trace in traces for event in trace.written]
    found = {}
    with suppress(DamagedJournalError):
        if purge := journal.last_purge():
            found = {e.position: e.fingerprint for e in written if e.position < purge.cut_position}
    for position in {event.position for event in written}:
        with suppress(DamagedJournalError):  # then it is not the event that was written
            for entry in journal.entries(Search(first_position=position, last_position=position)):
                found[position] = fingerprint(entry.stored)
    return found


def _written(entry: Entry) -> Written:
    stored, event = entry
    return Written(stored.position, fingerprint(stored), event.timestamp, event.subject)
