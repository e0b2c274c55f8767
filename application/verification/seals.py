"""This module checks the chain of seals, their signatures, and the seals that an auditor brings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from application.verification.seal_lines import GivenSeal, seals_in_pasted_text
from application.wording import counted, utc
from domain.journal.history import Event
from domain.journal.purge import Purged, SealsRemoved, is_a_year_back
from domain.journal.run import Adopted, Finished, Job, Started, as_run_name
from domain.journal.seal import Sealed, Span, Stored

ReportFault = Callable[[str, str], None]  # takes the fault's kind and its message
SignatureCheck = Callable[[Sealed], bool]  # whether the holder of a given key signed it

_MOST_NAMED = 10
_ONLY_A_LOG = " Only a log shows whether newer seals were cut off."


@dataclass(frozen=True)
class Anchors:
    """The seals and public keys that an auditor brings from outside the journal.

    Only they can show a rewriting, because whoever can write a journal can also seal it again.
    """

    seals: Mapping[str, str] = field(default_factory=dict)  # where each digest was found
    is_signed: SignatureCheck | None = None
    runs: Mapping[str, str] = field(default_factory=dict)  # the run of each digest from a log
    broken_lines: int = 0  # `Seal:` lines in a log that hold no whole seal

    @classmethod
    def of(cls, given: Iterable[GivenSeal], is_signed: SignatureCheck | None = None) -> Self:
        seals: dict[str, str] = {}
        runs: dict[str, str] = {}
        broken_lines = 0
        for seal in given:
            if not seal.is_whole:
                broken_lines += 1
                continue
            seals[seal.digest] = seals.get(seal.digest) or seal.source
            if seal.run:
                runs.setdefault(seal.digest, seal.run)
        return cls(seals, is_signed, runs, broken_lines)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Takes bare seals or a log, as pasted into a form. Raises ArgumentError at a near miss."""
        return cls.of(seals_in_pasted_text(text) if text.strip() else ())

    @property
    def summary(self) -> str:
        """Says how many seals were read, so that the auditor notices if one was left out."""
        read = f"Read {counted(len(self.seals), 'seal')} from outside the journal."
        if not self.broken_lines:
            return read
        return f"{read} {counted(self.broken_lines, 'further Seal: line')} held no whole seal."


@dataclass(frozen=True)
class _Restore:
    """The stretch of time whose runs a restore may have taken out of the journal.

    It ends at the adoption. It begins with the last run of a job, and not with the last run of any
    kind, because the jobs stop after a restore while an operator can still place a legal hold.
    """

    # The last run of each job; the backup may have been taken during one.
    last_runs: tuple[Started, ...]
    adoption: Adopted

    @property
    def since(self) -> datetime:
        return max(started.timestamp for started in self.last_runs)

    def may_have_lost(self, run: str) -> bool:
        started_in_it = as_run_name(self.since) <= run < as_run_name(self.adoption.timestamp)
        return started_in_it or any(run == started.run for started in self.last_runs)


class _GivenSeals:
    """Sorts the seals that an auditor brought into found, purged, lost and unexplained."""

    def __init__(self, anchors: Anchors, purge: Purged | None) -> None:
        self._anchors = anchors
        self._purge = purge
        self._purged = 0
        self._unknown = dict(anchors.seals)
        self._newest_found: tuple[Sealed, int] | None = None  # with the number of events up to it
        self._last_runs: dict[Job, Started] = {}
        self._restores: list[_Restore] = []
        self._lost: dict[Adopted, list[str]] = {}
        # A run is taken out of this set if the journal has a different seal for it than its log
        # has. Such a run was rewritten, and no restore explains that.
        self._runs_that_may_be_lost = set(anchors.runs.values())

    def started(self, started: Started) -> None:
        if started.job.stops_with:
            self._last_runs[started.job] = started

    def adopted(self, adoption: Adopted) -> None:
        if adoption.may_lack_events and self._last_runs:
            self._restores.append(_Restore(tuple(self._last_runs.values()), adoption))

    def sealed(self, seal: Sealed, events: int) -> None:
        """Notes a journal's seal whose digest is right. `events` counts the events up to it."""
        if self._unknown.pop(seal.digest, None) is not None:
            self._newest_found = seal, events
        else:
            self._runs_that_may_be_lost.discard(seal.run)

    def removed(self, removal: SealsRemoved) -> None:
        """Counts the given seals that a purge removed, which must be of runs before its cut."""
        if self._purge is None:
            return
        after_the_cut = as_run_name(self._purge.cut_time + timedelta(seconds=1))
        for digest in removal.digests:
            if digest in self._unknown and self._anchors.runs.get(digest, "") < after_the_cut:
                del self._unknown[digest]
                self._purged += 1

    def end(self, fault: ReportFault) -> None:
        unexplained = 0
        for digest, source in self._unknown.items():
            named = f"{digest} ({source})" if source else digest
            if restore := self._restore_that_lost(digest):
                self._lost.setdefault(restore.adoption, []).append(named)
                continue
            unexplained += 1
            fault(
                f"given {min(unexplained, _MOST_NAMED)}",
                f"The journal has no intact seal {named}: it was cut short, restored or rewritten, "
                f"or the seal is another journal's.{self._hint(digest)}",
            )

    def lines(self, events: int) -> list[str]:
        """Says what the given seals prove about a journal of so many events."""
        lines = [_loss(adoption, seals) for adoption, seals in self._lost.items()]
        if self._purged:
            lines.append(
                f"Purged: {counted(self._purged, 'given seal')}. The purge kept each one's digest, "
                "but not the events that it covered."
            )
        if self._newest_found:
            lines.append(self._vouching(*self._newest_found, events))
        return lines

    @property
    def lost(self) -> int:
        return sum(map(len, self._lost.values()))

    @property
    def _is_tied_to_the_journal(self) -> bool:
        """Whether any given seal is this journal's. If none is, the logs may be another's."""
        return bool(self._newest_found or self._purged)

    def _vouching(self, seal: Sealed, covered: int, events: int) -> str:
        given, absent = len(self._anchors.seals), self.lost + self._purged
        if absent:
            which = f"The journal has {given - absent:,} of the {given:,} given seals. The newest"
        elif given > 1:
            which = f"All {given:,} given seals are there. The newest"
        else:
            which = "The given seal"
        is_before_the_purge = self._purge and seal.timestamp < self._purge.timestamp
        scope = "all between the purge's cut and itself" if is_before_the_purge else "all before it"
        later = events - covered
        limit = f", and not for the {counted(later, 'later event')}" if later else ""
        return (
            f"{which} is number {seal.originator_version:,}, of {utc(seal.timestamp)}. It "
            f"vouches for {scope}{limit}."
        )

    def _restore_that_lost(self, digest: str) -> _Restore | None:
        run = self._anchors.runs.get(digest)
        if not (run and run in self._runs_that_may_be_lost and self._is_tied_to_the_journal):
            return None
        return next((restore for restore in self._restores if restore.may_have_lost(run)), None)

    def _hint(self, digest: str) -> str:
        if not self._restores or (digest in self._anchors.runs and self._is_tied_to_the_journal):
            return ""
        return (
            ' If a restore lost it, give its log with the "Run:" lines, and a log of a run that '
            "the journal has."
        )


class SealCheck:
    """Checks the chain. It takes every stored event in order, and then `end`.

    `purge` is the journal's newest, if any. The chain then begins at that purge's cut, and the
    purge's own digest stands in for the seals that covered the older events.
    """

    def __init__(self, anchors: Anchors, fault: ReportFault, purge: Purged | None) -> None:
        self.count = 0
        self.last: Sealed | None = None
        self._anchors = anchors
        self._fault = fault
        self._purge = purge
        self._given = _GivenSeals(anchors, purge)
        self._span = Span()
        self._events = 0
        self._unsealed_ending: Event | None = None
        self._first_signed: Sealed | None = None

    @property
    def unsealed(self) -> int:
        return self._span.count - bool(self.count)  # a span starts with a seal

    @property
    def lost(self) -> int:
        """How many of the given seals a restore has lost. It is known after `end`."""
        return self._given.lost

    def add(self, stored: Stored, event: Event | None) -> None:
        """`event` is None if it cannot be read."""
        self._events += 1
        match event:
            case Started():
                self._given.started(event)
            case Adopted():
                self._given.adopted(event)
            case SealsRemoved():
                self._given.removed(event)
                self._unsealed_ending = event
            case Finished() | Purged():
                self._unsealed_ending = event
            case Sealed():
                if self._purge and not self.count:
                    self._check_cut(stored, event, self._purge)
                else:
                    self._check_digest(event)
                self._check_signature(event)
                self.count, self.last = self.count + 1, event
                self._span, self._unsealed_ending = Span(), None
        self._span.add(stored)

    def end(self) -> None:
        # It was stored with its seal, so no crash explains this.
        if ending := self._unsealed_ending:
            self._fault("removed", f"The seal that ended run {ending.run} was removed.")
        if self._anchors.is_signed and not self._first_signed:
            self._fault("unsigned", "No seal is signed, so the public key vouches for nothing.")
        self._given.end(self._fault)

    def reach(self) -> list[str]:
        """Says how much of the journal the seals vouch for, provided that no fault was found."""
        lines = []
        if purge := self._purge:
            lines.append(
                f"The journal was purged up to {utc(purge.cut_time)}, by {purge.account} at "
                f"{utc(purge.timestamp)}. The purge's digest holds for the "
                f"{counted(purge.kept_events, 'older event')} that it kept."
            )
        lines += self._given.lines(self._events)
        if self._anchors.broken_lines:
            lines.append(self._anchors.summary)
        if self.unsealed:
            lines.append(
                f"{counted(self.unsealed, 'event')} at the end still unsealed, as when a run is in "
                "progress or was interrupted. The next run to finish seals them."
            )
        if (first := self._first_signed) and self._anchors.is_signed:
            cut = "" if self._anchors.seals else _ONLY_A_LOG
            lines.append(
                f"Every seal from number {first.originator_version:,}, of {utc(first.timestamp)}, "
                f"is signed by a given key.{cut}"
            )
        elif first:
            lines.append("Signatures were not checked. onbase-sync verify --public-key does that.")
        return lines

    def _check_cut(self, stored: Stored, seal: Sealed, purge: Purged) -> None:
        self._span.add(stored)
        if self._span.digest != purge.kept_digest:
            self._fault(
                "seal",
                f"The digest of the purge by run {purge.run} fails. It covers the events that were "
                f"kept up to event {purge.cut_position}: one of them was edited, removed, inserted "
                "or moved.",
            )
        elif seal.timestamp != purge.cut_time or not is_a_year_back(
            seal.timestamp.date(), purge.timestamp.date()
        ):
            self._fault(
                "purge",
                f"The purge by run {purge.run} cut the journal at {utc(seal.timestamp)}, which is "
                "not what it states, or was less than a year back.",
            )
        else:
            self._given.sealed(seal, self._events)

    def _check_digest(self, seal: Sealed) -> None:
        span = self._span
        if span.matches(seal):
            self._given.sealed(seal, self._events)
        else:
            self._fault(
                "seal",
                f"{_named(seal)} fails. It covers events {span.first} to {span.last}: "
                "one of them was edited, removed, inserted or moved.",
            )

    def _check_signature(self, seal: Sealed) -> None:
        """Once signing has begun, every seal must be signed by a given key (AUD-007)."""
        if seal.signature is not None:
            self._first_signed = self._first_signed or seal
        is_signed, first = self._anchors.is_signed, self._first_signed
        if is_signed is None or first is None:
            return
        if seal.signature is None:
            self._fault(
                "unsigned",
                f"{_named(seal)} is not signed, though signing began with seal "
                f"{first.originator_version}.",
            )
        elif not is_signed(seal):
            self._fault("signature", f"{_named(seal)} is not signed by a given key.")


def _loss(adoption: Adopted, seals: list[str]) -> str:
    others = len(seals) - _MOST_NAMED
    named = "; ".join(seals[:_MOST_NAMED]) + (f"; and {others:,} more" if others > 0 else "")
    return (
        f"Lost in a restore: {counted(len(seals), 'given seal')}. The journal lacks what those "
        f"runs did, and {adoption.account} adopted it at {utc(adoption.timestamp)}. Lost: {named}."
    )


def _named(seal: Sealed) -> str:
    made = f"made by run {seal.run} at {utc(seal.timestamp)}"
    return f"Seal {seal.originator_version} ({seal.digest}), {made},"
