"""`legal-hold add` and `remove` (DEP-012). They do not wait for a retention run to end."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from application.errors import ErrorLine, SyncError
from application.ports.journal import JournalReader, OpenReader
from application.ports.system import Log
from application.retention.reruns import Reruns
from application.runs import Runs
from application.trust.trust import Trust
from application.views.holds import CurrentHolds
from application.wording import counted
from domain.claim_numbers import normalised_claim_number
from domain.journal.run import Job
from domain.retention.batch import BatchStatus
from domain.retention.holds import LegalHold, LegalHolds


@dataclass(frozen=True)
class ChangeLegalHolds:
    runs: Runs
    open_journal: OpenReader
    trust: Trust
    log: Log

    def add(self, numbers: Sequence[str], reason: str) -> None:
        with self.runs.start(Job.LEGAL_HOLD, {}) as run:
            holds = _named(CurrentHolds(run.journal)(), numbers)
            new = [hold for hold in holds if not hold.is_placed_for(reason)]
            for hold in new:
                hold.place(run.name, self.runs.identity.account, reason)
            run.save(*new)
            before = len(holds) - len(new)
            self.log.info(
                f"Placed a legal hold on {counted(len(new), 'claim')}."
                + (f" {before:,} had one for this reason already." if before else "")
            )
            if self.trust.stops():
                self.log.warning(
                    "These holds are only in this journal, which may be the wrong one. "
                    "If you put another in its place, place them again."
                )
            # Read after the holds are stored: a run stores its attempt, and then reads the holds.
            if too_late := list(_already_sent(run.journal, holds)):
                raise SyncError(*too_late)

    def remove(self, numbers: Sequence[str], reason: str) -> None:
        with self.open_journal() as journal:  # a mistyped number leaves no trace
            _in_force(CurrentHolds(journal)(), numbers)
        with self.runs.start(Job.LEGAL_HOLD, {}) as run:
            register = CurrentHolds(run.journal)()
            holds = _in_force(register, numbers)
            lines = [f"Lifted the legal hold on claim {h.number}: {_reasons(h)}." for h in holds]
            for hold in holds:
                hold.lift(run.name, self.runs.identity.account, reason)
            run.save(*holds)
            for line in lines:
                self.log.info(line)
            self._tell_what_follows(register, holds, Reruns(run.journal))

    def _tell_what_follows(
        self, register: LegalHolds, lifted: Sequence[LegalHold], reruns: Reruns
    ) -> None:
        days: Counter[date] = Counter()
        for hold in lifted:
            if others := register.covering(hold.number):
                self.log.warning(
                    f"Claim {hold.number} stays under the legal hold on {others[0].number}."
                )
            else:
                days.update(register.dates_excluded(hold.number))
        for day in sorted(days):
            command = reruns.of_freed(day, days[day])
            self.log.info(f"To archive what was left out on {day}, run: {command}")
        if not days:
            self.log.info(
                "There is no date to run again: no run left out a claim that is now free."
            )


def _named(register: LegalHolds, numbers: Sequence[str]) -> list[LegalHold]:
    return list({hold.number: hold for hold in map(register.of, numbers)}.values())


def _in_force(register: LegalHolds, numbers: Sequence[str]) -> list[LegalHold]:
    """Lifting a hold lets documents go, so here a number must be written as it was placed."""
    holds = _named(register, numbers)
    problems = []
    for hold in (hold for hold in holds if not hold.placements):
        alike = "".join(f" There is one on {h.number}." for h in register.covering(hold.number))
        text = f"there is no legal hold on {hold.number}, so none was lifted.{alike}"
        problems.append(ErrorLine(text, "no-legal-hold"))
    if problems:
        raise SyncError(*problems)
    return holds


def _reasons(hold: LegalHold) -> str:
    return ", ".join(f'"{placed.reason}"' for placed in hold.placements)


def _already_sent(journal: JournalReader, holds: Sequence[LegalHold]) -> Iterator[ErrorLine]:
    held = {normalised_claim_number(hold.number) for hold in holds}
    for batch in journal.batches_with_claims(hold.number for hold in holds):
        if batch.is_archived:
            code, fate = "already-archived", f"was ALREADY ARCHIVED as document {batch.document_id}"
        elif batch.status is BatchStatus.IN_DOUBT:
            code, fate = "maybe-archived", "MAY ALREADY BE ARCHIVED, since its batch is in doubt"
        else:
            continue
        for number in (
            number for number in batch.numbers if normalised_claim_number(number) in held
        ):
            text = (
                f"the legal hold is placed, but claim {number} {fate} (batch {batch.name}). "
                "A hold cannot stop that deletion: tell OnBase's administrator at once."
            )
            yield ErrorLine(text, code, batch=batch.name)
