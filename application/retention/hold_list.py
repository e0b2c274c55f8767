"""This module reads the claim numbers that people type, or list in a file, to place legal holds.

A number that is misread or passed over leaves a claim unprotected. So every row of a file is
read, above the heading too, and the whole file is refused if one row is unclear.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from application.errors import ArgumentError, ErrorLine, SyncError
from application.ports.system import Log
from application.ports.tables import FileRow, ReadTables, Table
from application.views.holds import CurrentHolds
from application.wording import counted
from domain.retention.holds import LegalHold
from domain.text import trim

FILE_REASON = "legal hold file"  # the reason of each hold that `HoldFile` places
LIST_HEADINGS = ("Claim Number", "Held Since", "Held By", "Reason")  # of `legal-hold list --csv`

_MOST_FAULTS_SHOWN = 10
_LONGEST_NUMBER = 40
_HEADING = re.compile(r"(saif)?claims?(numbers?|num|nos?|nbr|nr)?")
_DIGIT = re.compile(r"\d")
# What marks a word as a claim number among other words: 60006 or 606B, but not 26-114 or 2026.
_CLAIM_LIKE = re.compile(r"\d{5}|\d{3}[-/_ ]?[a-z]\b", re.IGNORECASE)
_TWO_OR_A_RANGE = "|".join(
    (
        r".*[0-9]{7}.*[^0-9].*[0-9]{7}.*",  # whatever joins them
        r".*[0-9]{5}.*[-/_+&.].*[0-9]{5}.*",
        r".*[0-9]{4}[-/_]?[a-z]{0,2} ?(to|thru|through|and|or) ?[0-9].*",
        # The second may be cut short: 05000006B-8B, 05000006/7, 05000006B/C.
        r"[a-z/_-]*([0-9][a-z/_-]*){6,}[0-9][a-z]*[-/_]\w*[0-9]\S*",
        r"\S*([0-9]{4}|[0-9]{5}[-/_])[a-z]+[-/_]\S+",
    )
)
_MISREADINGS = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), cause)
    for pattern, cause in (
        (r"[0-9][0-9.,]*E[+-][0-9]+", "is a number that a spreadsheet has rounded"),
        (
            r"[0-9]+([.,'][0-9]+)+|[0-9]{1,4}([-/][0-9]{1,2}[-/])[0-9]{1,4}",
            "is an amount or a date",
        ),
        (r"=.*", "is a formula that has not been calculated"),
        (r".*[*?].*", "holds a wildcard, and a legal hold names each claim"),
        (r"(?!(?a:[^\W_]+([-/_][^\W_]+)*)$).*", "is not one claim number"),
        (
            _TWO_OR_A_RANGE,
            "may be two claim numbers or a range, and a legal hold names each claim. If it is one "
            "number, leave its punctuation out",
        ),
        (r"[^0-9]*", "has no digit, so it is no claim number"),
        (r"0+", "is no claim number"),
    )
]


def typed_numbers(arguments: Iterable[str]) -> list[str]:
    """Raises ArgumentError unless each argument is one claim number."""
    numbers = list(map(trim, arguments))
    if faults := [f'"{number}" {why}.' for number in numbers if (why := _why_not_a_claim(number))]:
        raise ArgumentError(*faults)
    return numbers


@dataclass
class HoldList:
    """This has the claim numbers in a file, and warnings about how it was read.

    `others` are the values in other columns, such as "Related Claim", that look like its claim
    numbers. They are held too, since holding too much costs little, but a list never lifts them.
    """

    numbers: list[str]
    others: list[str]
    warnings: list[str]

    @property
    def to_hold(self) -> list[str]:
        return [*self.numbers, *self.others]


def read_hold_list(file: Path, read_tables: ReadTables, *, may_be_empty: bool = False) -> HoldList:
    """Reads a file of claim numbers, or raises ArgumentError with the rows that are unclear.

    With `may_be_empty`, a file with a heading and no numbers is accepted. A blank file never is.
    """
    tables = [_TableReading(table) for table in read_tables(file, _names_the_claims)]
    numbers = [number for table in tables for number in table.numbers]
    held = set(numbers)
    for table in tables:
        table.look_for_other_claims(held)

    if faults := [f"{file}, {fault}." for table in tables for fault in table.faults]:
        shown = [f"{fault} No legal hold was changed." for fault in faults[:_MOST_FAULTS_SHOWN]]
        if more := len(faults) - len(shown):
            shown.append(f"{file} has {counted(more, 'more such row')}.")
        raise ArgumentError(*shown)
    if not numbers and not (may_be_empty and any(table.headings for table in tables)):
        advice = ' If no claim is held, leave the heading "Claim Number" in it.'
        raise ArgumentError(f"{file} holds no claim number.{advice if may_be_empty else ''}")

    warnings = [f"{file}, {warning}." for table in tables for warning in table.warnings]
    if bare := [number for number in numbers if number.isdigit() and number[0] != "0"]:
        warnings.append(
            f"{file} has {counted(len(bare), 'number')} of digits alone, such as {bare[0]}, from "
            "which a spreadsheet may have dropped a leading zero. Such a hold covers those digits "
            "with any leading zeros and any letters."
        )
    return HoldList(numbers, [other for table in tables for other in table.others], warnings)


class _Heading(NamedTuple):
    """A row of a list that names its columns."""

    row: FileRow
    column: int  # of the claim numbers


class _TableReading:
    """Takes one claim number from each row of a table, or notes why it cannot.

    A row belongs to the nearest heading above it. The rows above the first heading belong to that
    one, since sorting a list can move its heading down.
    """

    def __init__(self, table: Table) -> None:
        self.headings = _headings(table)
        self.numbers: list[str] = []
        self.others: list[str] = []
        self.faults: list[str] = []
        self.warnings: list[str] = []
        self._taken: list[tuple[FileRow, str]] = []
        self._titles: list[tuple[FileRow, str]] = []
        self._sample = ""  # the first number beneath a heading

        first, last = min(self.headings, default=len(table)), max(self.headings, default=-1)
        heading = self.headings.get(first)
        for index, row in enumerate(table):
            values = [cell for cell in row.cells if cell]
            if index in self.headings:
                heading = self.headings[index]
                if len(_claim_columns(row)) > 1:
                    self._refuse(row, "more than one column is headed as the claim numbers")
            elif index < first and not self.numbers and not any(map(_DIGIT.search, values)):
                self._titles.append((row, " ".join(values)))
            elif index < last and len(values) == 1 and len(values[0].split()) > 1:
                self._titles.append((row, values[0]))
            elif index < first and len(values) == 1:
                self._take(row, values[0])
            elif heading:
                self._take_from_column(row, heading)
                if index > first and not self._sample:
                    self._sample = row.cell(heading.column)
            else:
                self._refuse(
                    row,
                    f"there are {len(values)} values. Put one claim number on each row, or the "
                    'heading "Claim Number" above their column',
                )

    def look_for_other_claims(self, held: set[str]) -> None:
        """Makes sure that no claim hides in a title, a cell of several lines or another column.

        The numbers that were taken show what this list's claim numbers look like.
        """
        shapes = set(map(_shape, self.numbers))

        def may_be_a_claim(word: str) -> bool:
            return bool(_CLAIM_LIKE.search(word)) or _shape(word) in shapes

        for row, title in self._titles:
            if _CLAIM_LIKE.search(title) or any(map(may_be_a_claim, title.split())):
                self._refuse(row, f"{_quoted(title)} may be a title, or may name a claim")
            else:
                self.warnings.append(f"{row.place}: {_quoted(title)} is taken for a title")
        for row, _ in (*self._taken, *self.headings.values()):
            words = (word for word in _swallowed_words(row) if word not in held)
            if swallowed := next(filter(may_be_a_claim, words), None):
                self._refuse(
                    row,
                    f"a cell runs over several lines, and has swallowed {_quoted(swallowed)}. If a "
                    'ditto mark (") began it, write the value out',
                )
        if [heading.row.cells for heading in self.headings.values()] != [LIST_HEADINGS]:
            self._look_in_other_columns(held, shapes)  # in our list, a reason may look like one

    def _look_in_other_columns(self, held: set[str], shapes: set[str]) -> None:
        """Takes each value that has the shape of one of the list's claim numbers.

        A row is refused if that value seems to be its real claim. Two lists that were pasted
        together may have their columns in different orders.
        """
        usual, lengths = _shape(self._sample), set(map(len, shapes))
        others = [
            (row, number, cell)
            for row, number in self._taken
            for cell in row.cells
            if len(cell) in lengths and cell not in held and _shape(cell) in shapes
            if not _why_not_a_claim(cell)
        ]
        for row, number, cell in others:
            if _shape(cell) == usual != _shape(number):
                self._refuse(
                    row,
                    f'"{cell}" looks more like a claim number than "{number}", which is in the '
                    "claims' column. Move it there, or remove the other columns",
                )
        self.others = [cell for _, _, cell in others]
        if others:
            row, _, cell = others[0]
            self.warnings.append(
                f'{row.place}: "{cell}" looks like a claim number, though it is in another column. '
                "Such a value is held too, and no list lifts its hold. The list has "
                f"{len(others):,} of them"
            )

    def _take_from_column(self, row: FileRow, heading: _Heading) -> None:
        beyond = range(heading.column, len(row.cells))
        if any(row.cell(column) and not heading.row.cell(column) for column in beyond):
            self._refuse(row, "there are more values than headings")
        elif not row.cell(heading.column):
            self._refuse(row, f'there is nothing under "{heading.row.cell(heading.column)}"')
        else:
            self._take(row, row.cell(heading.column))

    def _take(self, row: FileRow, text: str) -> None:
        if why := _why_not_a_claim(text):
            self._refuse(row, f"{_quoted(text)} {why}")
        else:
            self.numbers.append(text)
            self._taken.append((row, text))

    def _refuse(self, row: FileRow, cause: str) -> None:
        self.faults.append(f"{row.place}: {cause}")


def _headings(table: Table) -> dict[int, _Heading]:
    """Finds the heading rows, by index. `05000001B,Claim` is none, as it has a claim number."""
    headings: dict[int, _Heading] = {}
    column = None
    for index, row in enumerate(table):
        if column is not None and _DIGIT.search(row.cell(column)):
            continue
        if (columns := _claim_columns(row)) and not any(map(_CLAIM_LIKE.search, row.cells)):
            column = columns[0]
            headings[index] = _Heading(row, column)
    return headings


def _claim_columns(row: FileRow) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if _names_the_claims(cell)]


def _names_the_claims(cell: str) -> bool:
    return bool(_HEADING.fullmatch(re.sub(r"[\W_]", "", cell).lower()))


def _swallowed_words(row: FileRow) -> Iterator[str]:
    """Yields the word that would begin each cell, if a multi-line cell were really several rows."""
    for cell in row.multi_line_cells:
        pieces = (piece.split() for piece in re.split(r"[\r\n,;\t]", cell))
        yield from (words[0] for words in pieces if words)


def _shape(text: str) -> str:
    """`05000001B` and `07000420c` both have the shape `99999999A`."""
    return re.sub(r"[^\W\d]", "A", _DIGIT.sub("9", text))


def _why_not_a_claim(text: str) -> str | None:
    if len(text) > _LONGEST_NUMBER:
        return "is not one claim number"
    return next((cause for pattern, cause in _MISREADINGS if pattern.fullmatch(text)), None)


def _quoted(text: str) -> str:
    return f'"{text[:60]}"'


@dataclass(frozen=True)
class HoldFile:
    """This is `retention.legal_hold_file`: a list whose claims every run holds.

    It brings back the holds that a restore or a rollback has lost. It only ever adds holds, since a
    row that has gone from a spreadsheet may have gone by mistake. `read` and `place` read the file
    anew, and raise SyncError if it is missing or refused.
    """

    path: Path
    read_tables: ReadTables

    def read(self) -> HoldList:
        try:
            return read_hold_list(self.path, self.read_tables, may_be_empty=True)
        except ArgumentError as error:
            lines = (f"retention.legal_hold_file: {message}" for message in error.messages)
            raise SyncError(*(ErrorLine(line, "legal-hold-file") for line in lines)) from error

    def version(self) -> tuple[int, int, int] | None:
        """Returns a value that changes whenever the file is saved, or None if it is missing."""
        try:
            found = self.path.stat()
        except OSError:
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns

    def place(self, holds: CurrentHolds, run: str, account: str, log: Log) -> list[LegalHold]:
        """Returns the new holds. A run saves them, and a dry run does not."""
        listed = self.read()
        for warning in listed.warnings:
            log.warning(warning)
        return holds.place(listed.to_hold, run, account, FILE_REASON)
