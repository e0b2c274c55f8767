"""Keeps the trace in step with the journal while a run writes it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from application.errors import JournalGoneError, TraceError
from application.ports.journal import JournalReader, Search, Store
from application.ports.system import Clock, Log
from application.trust.reading import find, written
from application.trust.stop import ADOPT_COMMAND
from domain.journal.clock import ClockReading
from domain.journal.history import Event
from domain.journal.run import Job
from domain.journal.trust import Trace, Written, advanced, continues


@dataclass(frozen=True)
class Tracing:
    store: Store
    journal: JournalReader
    clock: Clock
    log: Log

    def starting(self, job: Job) -> None:
        """Shows that the trace can be written, before any batch depends on it."""
        self._before_sending(None, lambda trace: trace.running(job))

    def read_clock(self) -> ClockReading:
        try:
            return self._reading_after(self.store.trace.read())
        except TraceError:
            return self._reading_after(Trace())

    def attempted(self, attempt: Event) -> None:
        """After its commit, and before its call."""
        history = Search(history=attempt.originator_id)
        [entry] = self.journal.entries(history, newest_first=True, limit=1)
        self._before_sending(written(entry))

    def sealed(self) -> None:
        """The run's work is done and stored, so nothing here makes it fail."""
        try:
            if not self._advance(None):
                self.log.warning(
                    "This may be the wrong journal, so the jobs stay stopped. onbase-sync status "
                    f"says what to look at before you run: {ADOPT_COMMAND}"
                )
        except TraceError as error:
            self.log.warning(f"{error} A restore may go unnoticed.")

    def went_away(self) -> None:
        with suppress(TraceError):  # it may have gone too
            self.store.trace.change(lambda trace: replace(trace, went_away=True))

    def adopted(self) -> None:
        with suppress(TraceError):
            if self._advance(None, lambda trace: trace.running(Job.KEYWORDS, Job.RETENTION)):
                return
        with suppress(TraceError):  # then `sealed` says so
            self.store.trace.discard()
        self.sealed()

    def _before_sending(
        self, attempt: Written | None, also: Callable[[Trace], Trace] = lambda trace: trace
    ) -> None:
        try:
            if not self._advance(attempt, also):
                raise JournalGoneError(self.store.name)
        except TraceError:
            if self.store.trace.is_required:
                raise

    def _advance(
        self, attempt: Written | None, also: Callable[[Trace], Trace] = lambda trace: trace
    ) -> bool:
        """Returns whether the journal continues the trace."""
        is_continued = False

        def advance(trace: Trace) -> Trace:
            nonlocal is_continued
            # Read while the trace is locked, so this seal is no older than the one in it.
            found, seal = find(self.journal, trace), self.journal.last_seal()
            is_continued = continues(trace, found)
            moved_on = advanced(trace, found, written(seal) if seal else None, attempt)
            return also(replace(moved_on, clock=self._reading_after(trace)))

        self.store.trace.change(advance)
        return is_continued

    def _reading_after(self, trace: Trace) -> ClockReading:
        return ClockReading(self.clock.now(), self.clock.monotonic_s()).after(trace.clock)
