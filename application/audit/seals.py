"""Checks the chain of seals, the seals that an auditor brings, and their signatures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from application.wording import counted, utc
from domain.journal.history import Event
from domain.journal.run import Finished
from domain.journal.seal import Sealed, Span, Stored

Fault = Callable[[str, str], None]  # its kind, and its message

_MOST_NAMED = 10
_ONLY_A_LOG = " Only a log shows whether newer seals were cut off."


@dataclass(frozen=True)
class Anchors:
    """What is known from outside the journal. Whoever can write a journal can seal it again."""

    seals: Mapping[str, str] = field(default_factory=dict)  # each with where it was found
    is_signed: Callable[[Sealed], bool] | None = None  # by the holder of a given key


class SealCheck:
    """Takes every stored event in order, and then `end`."""

    def __init__(self, anchors: Anchors, fault: Fault) -> None:
        self.count = 0
        self.last: Sealed | None = None
        self._anchors = anchors
        self._fault = fault
        self._span = Span()
        self._events = 0
        self._unsealed_ending: Finished | None = None
        self._unfound = dict(anchors.seals)
        self._newest_given: tuple[Sealed, int] | None = None  # with the events up to it
        self._first_signed: Sealed | None = None

    @property
    def unsealed(self) -> int:
        return self._span.count - bool(self.count)  # a span starts with a seal

    def add(self, stored: Stored, event: Event | None) -> None:
        """`event` is None if it cannot be read."""
        self._events += 1
        if isinstance(event, Finished):
            self._unsealed_ending = event
        elif isinstance(event, Sealed):
            self._check_digest(event)
            self._check_signature(event)
            self.count, self.last = self.count + 1, event
            self._span, self._unsealed_ending = Span(), None
        self._span.add(stored)

    def end(self) -> None:
        if ending := self._unsealed_ending:  # stored in one write with its seal, so no crash did it
            self._fault("removed", f"The seal that ended run {ending.run} was removed.")
        if self._anchors.is_signed and not self._first_signed:
            self._fault("unsigned", "No seal is signed, so the public key vouches for nothing.")
        for number, (digest, source) in enumerate(self._unfound.items(), start=1):
            self._fault(
                f"given {min(number, _MOST_NAMED)}",
                f"The journal has no intact seal {digest}{source and f' ({source})'}: it was cut "
                "short, restored or rewritten, or the seal is another journal's.",
            )

    def reach(self) -> list[str]:
        """How far the anchors vouch for a journal in which nothing was found wrong."""
        lines = []
        if self.unsealed:
            lines.append(
                f"{counted(self.unsealed, 'event')} at the end still unsealed, as when a run is in "
                "progress or was interrupted. The next run to finish seals them."
            )
        if self._newest_given:
            seal, events = self._newest_given
            given = len(self._anchors.seals)
            which = (
                f"All {given:,} given seals are there. The newest"
                if given > 1
                else "The given seal"
            )
            later = self._events - events
            limit = f", and not for the {counted(later, 'later event')}" if later else ""
            lines.append(
                f"{which} is number {seal.originator_version:,}, of {utc(seal.timestamp)}. It "
                f"vouches for all before it{limit}."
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

    def _check_digest(self, seal: Sealed) -> None:
        span = self._span
        if not span.matches(seal):
            self._fault(
                "seal",
                f"{_named(seal)} fails. It covers events {span.first} to {span.last}: "
                "one of them was edited, removed, inserted or moved.",
            )
        elif self._unfound.pop(seal.digest, None) is not None:
            self._newest_given = seal, self._events

    def _check_signature(self, seal: Sealed) -> None:
        """AUD-007."""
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


def _named(seal: Sealed) -> str:
    made = f"made by run {seal.run} at {utc(seal.timestamp)}"
    return f"Seal {seal.originator_version} ({seal.digest}), {made},"
