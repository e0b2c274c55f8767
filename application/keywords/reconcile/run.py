"""This module runs `reconcile`, which lists the rows that the documents do not match (OPS-026).

It reads and judges as read-back does, writes nothing to OnBase, and needs no journal.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from application.errors import CallError, DifferenceError, ErrorLine, SyncError
from application.keywords.documents import read
from application.keywords.reconcile.wanted import COLUMNS, Wanted, read_wanted
from application.ports.remotes import Documents, OpenDocuments
from application.ports.system import Log, Shutdown
from application.ports.tables import CreateTable, ReadTables
from application.readings import expectation, obstacle_in_words, seen_in_words
from application.retries import Retries
from application.wording import counted, sentence
from domain.keywords.decision import DecisionSettings
from domain.keywords.instruction import Instruction
from domain.keywords.readback.judge import Circumstances, judge
from domain.keywords.readback.reading import Reading, Seen
from domain.masking import Masking

# The list's own columns are among these, so the output can be reconciled again,
# apart from its masked rows.
HEADINGS = ("Row", "Result", *COLUMNS, "Expected", "Shown", "Documents", "Reason")


class RowResult(StrEnum):
    """A row's result says whether its documents show the wanted value."""

    RIGHT = "right"
    DIFFERS = "differs"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison is one row of the list, with what its documents showed."""

    wanted: Wanted
    result: RowResult
    differing: tuple[Seen, ...] = ()
    reason: str = ""  # why it was not checked

    def masked(self, masking: Masking) -> "Comparison":
        shown = masking.mask(self, self.wanted.call)
        wanted = shown.wanted.masked(masking)
        return replace(shown, wanted=wanted, reason=wanted.fault or shown.reason)

    def cells(self) -> list[str]:
        call = self.wanted.call
        shown = dict.fromkeys(" + ".join(seen.values) or "(nothing)" for seen in self.differing)
        return [
            self.wanted.place,
            self.result,
            *(self.wanted.cells.get(column, "") for column in COLUMNS),
            (call.value or "(nothing)") if call else "",
            "; ".join(shown),
            " ".join(document for seen in self.differing for document in seen.documents),
            self.reason,
        ]

    def __str__(self) -> str:
        place, call = self.wanted.place, self.wanted.call
        if call is None:
            detail = self.reason
        elif self.reason:
            detail = f"{expectation(call)}, but {self.reason}"
        else:
            detail = f"{expectation(call)}. OnBase shows {seen_in_words(self.differing)}"
        return f"{place[0].upper()}{place[1:]} ({self.result}): {sentence(detail)}"


@dataclass(frozen=True)
class Reconcile:
    """This is the `reconcile` command."""

    read_tables: ReadTables
    create_table: CreateTable
    open_documents: OpenDocuments
    settings: DecisionSettings
    masking: Masking
    retries: Retries
    log: Log
    shutdown: Shutdown

    def __call__(self, file: Path, output: Path | None = None) -> None:
        rows = read_wanted(file, self.read_tables, self.settings, self.masking, self.log)
        self.log.info(f"Rows to check: {len(rows):,}")

        counts: Counter[RowResult] = Counter()
        interruptions: list[ErrorLine] = []
        with self.create_table(output, HEADINGS) if output else nullcontext() as add_row:
            for comparison in self._compare_all(rows, interruptions):
                counts[comparison.result] += 1
                if comparison.result is not RowResult.RIGHT:
                    shown = comparison.masked(self.masking)
                    if not interruptions:
                        self.log.info(str(shown), result=shown.result)
                    if add_row:
                        add_row(shown.cells())
        self.log.info(
            f"Summary: {counts[RowResult.RIGHT]:,} right, {counts[RowResult.DIFFERS]:,} with a "
            f"difference, {counts[RowResult.NOT_CHECKED]:,} not checked",
            counts=dict(counts),
        )
        if output:
            self.log.info(f"Wrote {output}.")
        _raise_unless_all_are_right(counts, interruptions)

    def _compare_all(
        self, rows: Sequence[Wanted], interruptions: list[ErrorLine]
    ) -> Iterator[Comparison]:
        """After an outage or a stop, the remaining rows come back as not checked."""
        with self.open_documents() as documents, self.log.progress("Rows", len(rows)) as advance:
            for wanted in rows:
                if self.shutdown.requested and not interruptions:
                    text = f"reconcile was asked to stop, and did so before {wanted.place}."
                    interruptions.append(ErrorLine(text, "stopped"))
                comparison = Comparison(wanted, RowResult.NOT_CHECKED, reason="the run ended early")
                try:
                    if not interruptions:
                        comparison = self._compare(documents, wanted)
                except CallError as error:
                    text = f"{sentence(str(error))} No row from {wanted.place} on was checked."
                    interruptions.append(ErrorLine(text, error.code))
                yield comparison
                advance(1)

    def _compare(self, documents: Documents, wanted: Wanted) -> Comparison:
        if wanted.call is None:
            return Comparison(wanted, RowResult.NOT_CHECKED, reason=wanted.fault or "")
        return _judged(wanted, wanted.call, read(documents, wanted.call, self.retries.repeatable))


def _judged(wanted: Wanted, call: Instruction, reading: Reading) -> Comparison:
    judgement = judge(call, reading, Circumstances())
    if judgement.obstacle:
        reason = obstacle_in_words(judgement.obstacle, reading)
        return Comparison(wanted, RowResult.NOT_CHECKED, judgement.differing, reason)
    if judgement.differing:
        return Comparison(wanted, RowResult.DIFFERS, judgement.differing)
    if all(seen.lacks_keyword for seen in reading.seen):
        reason = "none of its documents is of a type that has that keyword"
        return Comparison(wanted, RowResult.NOT_CHECKED, reason=reason)
    return Comparison(wanted, RowResult.RIGHT)


def _raise_unless_all_are_right(counts: Counter[RowResult], interruptions: list[ErrorLine]) -> None:
    lines = list(interruptions)
    if differing := counts[RowResult.DIFFERS]:
        lines.append(ErrorLine(f"OnBase differs from {counted(differing, 'row')}.", "difference"))
    if unchecked := counts[RowResult.NOT_CHECKED]:
        lines.append(ErrorLine(f"{counted(unchecked, 'row')} could not be checked.", "not-checked"))
    if lines:
        raise DifferenceError(*lines) if differing else SyncError(*lines)
