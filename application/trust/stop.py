"""A stop tells an operator why the jobs refuse the journal, and what to do about it."""

from dataclasses import dataclass
from datetime import datetime
from typing import assert_never

from application.errors import SyncError, TraceError, WrongJournalError
from application.remedies import ADOPT_COMMAND, CHECK_COMMAND
from application.wording import utc
from domain.journal.trust import Addresses, JournalFacts, Mismatch, StoppedRun, Trace

LOST_HOLDS_ADVICE = (
    "Place again any legal holds that it lacks, and hold the new number of any held claim that was "
    "renumbered in those runs."
)
_OTHER_SYSTEM = (Mismatch.OTHER_IMAGING, Mismatch.OTHER_ONBASE)


@dataclass(frozen=True)
class Stop:
    """A stop has the mismatches that were found with one trace, and puts them into words."""

    mismatches: list[Mismatch]
    journal: str
    trace_file: str
    trace: Trace | None
    found: JournalFacts | None
    addresses: Addresses
    since: datetime

    def remembered(self) -> StoppedRun:
        """Returns what is noted in the trace, so that `status` can report this stop later."""
        trace, found = self.trace or Trace(), tuple(self.mismatches)
        return StoppedRun(
            self.addresses, self.since, found, self.trace_file, trace.seal, trace.attempt
        )

    @property
    def may_lack_events(self) -> bool:
        return any(mismatch not in _OTHER_SYSTEM for mismatch in self.mismatches)

    @property
    def causes(self) -> list[str]:
        return [self._cause(mismatch) for mismatch in self.mismatches]

    @property
    def cause(self) -> str:
        return f"the journal {self.journal} may be the wrong one: {'; '.join(self.causes)}"

    @property
    def advice(self) -> str:
        """The steps to take. The text ends so that `command` can follow it."""
        if self._waits_for_a_share:
            return "Bring that folder back, or correct journal.trace_file. To test it, run:"
        steps = [self._after_a_restore()] if self.may_lack_events else []
        if any(mismatch in _OTHER_SYSTEM for mismatch in self.mismatches):
            steps.append(
                "Another system has other claims under the same ids, so it needs a new journal: "
                "name one in journal.url. Adopt this one only if the same system has moved."
            )
        return f"{' '.join(steps)} To adopt the journal as it is, run:"

    @property
    def command(self) -> str:
        return CHECK_COMMAND if self._waits_for_a_share else ADOPT_COMMAND

    def error(self) -> SyncError:
        if self._waits_for_a_share:
            effect = "Retention sends and marks nothing."
            return TraceError(f"{self.cause}. {effect} {self.advice} {self.command}")
        effect = "No job sends or marks anything."
        return WrongJournalError(f"{self.cause}. {effect} {self.advice} {self.command}")

    @property
    def _waits_for_a_share(self) -> bool:
        return Mismatch.UNREACHABLE_TRACE in self.mismatches

    def _cause(self, mismatch: Mismatch) -> str:
        last = (self.found and self.found.addresses) or Addresses()
        match mismatch:
            case Mismatch.MISSING:
                return f"it is missing or empty, but {self._last_written()}"
            case Mismatch.BEHIND:
                return (
                    f"it was restored, rewritten or replaced, and lacks what {self._last_written()}"
                )
            case Mismatch.WENT_AWAY:
                return "it went away during a run, so even the right one needs verify and adopt"
            case Mismatch.UNREADABLE_TRACE:
                return f"its trace {self.trace_file} cannot be read, so a restore would not show"
            case Mismatch.UNREACHABLE_TRACE:
                return f"the folder of its trace {self.trace_file} cannot be reached"
            case Mismatch.OTHER_DATABASE:
                return "it is not in the database where it was last used, as after a restore"
            case Mismatch.OTHER_IMAGING:
                return (
                    f"it was last used with Imaging at {last.imaging}, not {self.addresses.imaging}"
                )
            case Mismatch.OTHER_ONBASE:
                return f"it was last used with OnBase at {last.onbase}, not {self.addresses.onbase}"
            case _:
                assert_never(mismatch)

    def _last_written(self) -> str:
        assert self.trace
        return f"this host wrote at {utc(self.trace.written[-1].time)} (see {self.trace_file})"

    def _after_a_restore(self) -> str:
        last = other_hosts = ""
        attempt = self.trace and self.trace.attempt
        if attempt and not (self.found and attempt.is_among(self.found.fingerprints)):
            last = (
                f" (the last tried was {attempt.subject}, at {utc(attempt.time)}, as far as this "
                "host knows)"
            )
        if self.found and self.found.database:
            other_hosts = (
                " Each host knows only of its own runs, so first run status on any other host that "
                "has run the jobs."
            )
        return (
            "If the right journal still exists, put it back. If not, read the logs of the runs "
            f"that this one lacks. Look for batches that were archived and not marked{last}, and "
            "have their ids marked in Imaging, or they will be archived again. "
            f"{LOST_HOLDS_ADVICE}{other_hosts}"
        )
