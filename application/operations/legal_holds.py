"""These are the commands `legal-hold add`, `remove` and `acknowledge` (DEP-012).

They have a lock of their own, so a hold can be placed while a retention run is under way.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from application.errors import ArgumentError, ErrorLine, SyncError
from application.ports.journal import JournalReader
from application.ports.system import Log
from application.retention import messages
from application.retention.brake import Reruns
from application.retention.hold_list import FILE_REASON, HoldFile
from application.runs import Runs
from application.trust.trust import Trust
from application.views.holds import CurrentHolds
from application.wording import counted, utc
from domain.claim_numbers import ClaimNumbers
from domain.journal.run import Job
from domain.retention.holds import LateHold, LegalHold, LegalHolds


@dataclass(frozen=True)
class ChangeLegalHolds:
    """A command that names a wrong claim changes nothing, and leaves no run in the journal."""

    runs: Runs
    hold_file: Callable[[], HoldFile | None]  # only `remove` needs retention's settings
    trust: Trust
    log: Log

    def add(self, numbers: Sequence[str], reason: str) -> None:
        with self.runs.start(Job.LEGAL_HOLD, {}) as run:
            holds = CurrentHolds(run.journal)
            new = holds.place(numbers, run.name, self.runs.identity.account, reason)
            run.save(*new)
            before = len(holds().each_of(numbers)) - len(new)
            self.log.info(
                *map(messages.placed, new),
                f"Placed a legal hold on {counted(len(new), 'claim')}."
                + (f" {before:,} had one for this reason already." if before else ""),
            )
            if self.trust.stops():
                self.log.warning(
                    "These holds are only in this journal, which may be the wrong one. "
                    "If you put another in its place, place them again."
                )
            if purge := run.journal.last_purge():
                self.log.warning(
                    f"The journal was purged up to {utc(purge.cut_time)}, so it cannot tell "
                    "whether a claim had been sent for deletion by then."
                )
            # The attempts are read after the holds are stored. A retention run stores its attempt
            # and then reads the holds, so at least one of the two sees the other.
            too_late = holds.too_late(numbers)
        if too_late:  # the holds are placed, so the journal records a run that succeeded
            raise SyncError(*map(messages.too_late, too_late))

    def remove(
        self, numbers: Sequence[str], reason: str, matter: str | None = None, *, all_: bool = False
    ) -> None:
        """Lifts each claim's hold for `matter`, or all of its holds, or else its only one."""
        if matter in (None, FILE_REASON):
            self._require_gone_from_the_file(numbers)

        def lift(journal: JournalReader, run: str) -> tuple[LegalHolds, list[LegalHold], list[str]]:
            holds = CurrentHolds(journal)()
            lifted, lines = _to_lift(holds, numbers, matter, all_), list[str]()
            for hold in lifted:
                matters = f'"{matter}"' if matter else _matters(hold)
                lines.append(f"Lifted the legal hold on claim {hold.number}: {matters}.")
                hold.lift(run, self.runs.identity.account, reason, matter)
            return holds, lifted, lines

        with self.runs.act(Job.LEGAL_HOLD, lift) as (run, (holds, lifted, lines)):
            run.save(*lifted)
            self.log.info(*lines, f'The reason for lifting: "{reason}".')
            self._tell_what_follows(holds, lifted, Reruns(run.journal))

    def acknowledge(self, numbers: Sequence[str], reason: str) -> None:
        def acknowledge_each(journal: JournalReader, run: str) -> list[LateHold]:
            too_late = _to_acknowledge(CurrentHolds(journal), numbers)
            for late in too_late:
                for hold in late.holds:
                    hold.acknowledge(run, self.runs.identity.account, reason, late.deletion)
            return too_late

        with self.runs.act(Job.LEGAL_HOLD, acknowledge_each) as (run, too_late):
            run.save(*(hold for late in too_late for hold in late.holds))
            for late in too_late:
                self.log.info(
                    f"Acknowledged that the legal hold on claim {late.claim} came too late for "
                    f'batch {late.batch.name}: "{reason}". The hold stays.'
                )

    def _require_gone_from_the_file(self, numbers: Sequence[str]) -> None:
        if hold_file := self.hold_file():
            listed = ClaimNumbers(hold_file.read().to_hold)
            if errors := [
                f"claim {number} is still in {hold_file.path}, so the next run would hold it "
                "again. Take it out of the file first. No hold was lifted."
                for number in numbers
                if number in listed
            ]:
                raise ArgumentError(*errors)

    def _tell_what_follows(
        self, holds: LegalHolds, lifted: Sequence[LegalHold], reruns: Reruns
    ) -> None:
        exclusions: dict[tuple[int, str], date] = {}
        for hold in lifted:
            exclusions |= holds.exclusions_of(hold.number)
            for other in holds.covering(hold.number):
                self.log.warning(
                    f"Claim {hold.number} stays under the legal hold on {other.number}: "
                    f"{_matters(other)}."
                )
        freed = Counter(day for (_, n), day in exclusions.items() if not holds.covering(n))
        for day, claims in sorted(freed.items()):
            self.log.info(
                f"To archive what was left out on {day}, run: {reruns.of_date(day, claims)}"
            )
        if not freed:
            self.log.info(
                "There is no date to run again: no run left out a claim that is now free."
            )


def _to_lift(
    holds: LegalHolds, numbers: Sequence[str], matter: str | None, all_: bool
) -> list[LegalHold]:
    """Returns the holds to lift, or raises if a number or a matter is wrong or ambiguous.

    Lifting a hold allows a deletion, so here a number must be written as it was placed.
    """
    named, missing = holds.each_of(numbers), list[str]()
    for hold in named:
        if not hold.placements:
            others = "".join(f" There is one on {h.number}." for h in holds.covering(hold.number))
            missing.append(f"there is no legal hold on {hold.number}, so none was lifted.{others}")
        elif matter and not hold.is_placed_for(matter):
            missing.append(
                f'there is no legal hold on {hold.number} for "{matter}", so none was lifted. '
                f"It is held for {_matters(hold)}."
            )
    if missing:
        raise SyncError(*(ErrorLine(text, "no-legal-hold") for text in missing))
    if not (matter or all_) and (unclear := [hold for hold in named if len(hold.placements) > 1]):
        raise ArgumentError(*map(_has_several_holds, unclear))
    return named


def _has_several_holds(hold: LegalHold) -> str:
    return (
        f"claim {hold.number} has {len(hold.placements)} legal holds, so none was lifted: "
        f"{_matters(hold)}. Name one with --matter, or give --all."
    )


def _matters(hold: LegalHold) -> str:
    return ", ".join(f'"{placed.reason}"' for placed in hold.placements)


def _to_acknowledge(holds: CurrentHolds, numbers: Sequence[str]) -> list[LateHold]:
    too_late = holds.too_late(numbers)
    claims = holds().connected.claims_of(late.claim for late in too_late)
    if errors := [
        f"there is nothing to acknowledge for claim {number}: status shows no legal hold that came "
        "too late for it. Nothing was changed."
        for number in numbers
        if number not in claims
    ]:
        raise SyncError(*(ErrorLine(text, "no-late-hold") for text in errors))
    return too_late
