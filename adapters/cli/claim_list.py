"""Claim numbers as people type them, or save them from Notepad or Excel.

A number that is misread is a claim left unprotected, so nothing here guesses: one doubtful line
refuses the whole list.
"""

import csv
import io
import json
import re
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

from application.errors import ArgumentError
from application.wording import counted
from domain.text import trim

Rows = list[tuple[int, list[str]]]  # those that are not empty, each with its line's number

_LARGEST_BYTES = 20_000_000
_SAMPLE = 20_000  # characters
_MOST_FAULTS_SHOWN = 10
_LONGEST_TITLE = 100  # characters that are searched for claim numbers
_HEADING = re.compile(r"(saif)?claims?(numbers?|num|nos?|nbr|nr)?")
_AS_TEXT = re.compile(r"""="(.*)"|'(.*?)'?""")  # Excel's two ways to keep a leading zero
_JOINED = "|".join(
    (
        r".*[0-9]{7}.*[^0-9].*[0-9]{7}.*",  # whatever joins them
        r".*[0-9]{5}.*[-/_+&.].*[0-9]{5}.*",
        r".*[0-9]{4}[-/_]?[a-z]{0,2} ?(to|thru|through|and|or) ?[0-9].*",
        # The second may be cut short: 05000006B-8B, 05000006/7, 05000006B/C.
        r"[a-z/_-]*([0-9][a-z/_-]*){6,}[0-9][a-z]*[-/_]\w*[0-9]\S*",
        r"\S*([0-9]{4}|[0-9]{5}[-/_])[a-z]+[-/_]\S+",
    )
)
_TWO_OR_A_RANGE = (
    "may be two claim numbers or a range, and a legal hold names each claim. If it is one number, "
    "leave its punctuation out"
)
_DOUBTS = (
    (r"[0-9][0-9.,]*E[+-][0-9]+", "is a number that a spreadsheet has rounded"),
    (r"[0-9]+([.,'][0-9]+)+|[0-9]{1,4}([-/][0-9]{1,2}[-/])[0-9]{1,4}", "is an amount or a date"),
    (r".*[*?].*", "holds a wildcard, and a legal hold names each claim"),
    (r"(?!(?a:[^\W_]+([-/_][^\W_]+)*)$).*|.{41,}", "is not one claim number"),
    (_JOINED, _TWO_OR_A_RANGE),
    (r"[^0-9]*", "has no digit, so it is no claim number"),
)


def typed_numbers(arguments: Iterable[str]) -> list[str]:
    numbers = list(map(trim, arguments))
    if faults := [f'"{number}" {doubt}.' for number in numbers if (doubt := _doubt(number))]:
        raise ArgumentError(*faults)
    return numbers


class ClaimList:
    """One number to a line, or a table with a column headed Claim Number. Raises ArgumentError."""

    def __init__(self, path: Path) -> None:
        self.numbers: list[str] = []
        self.warnings: list[str] = []
        self._path = path
        self._faults: list[str] = []
        self._take(_rows(path))
        if self._faults:
            more = len(self._faults) - _MOST_FAULTS_SHOWN
            rest = [f"{path} has {counted(more, 'more such line')}."] if more > 0 else []
            raise ArgumentError(*self._faults[:_MOST_FAULTS_SHOWN], *rest)
        if not self.numbers:
            raise ArgumentError(f"{path} holds no claim number.")
        self._warn_of_zeros()

    def _take(self, rows: Rows) -> None:
        start = _heading_row(rows)
        for line, cells in rows[:start]:
            self._take_line(line, [cell for cell in cells if cell], is_title=start is not None)
        if start is not None:
            self._take_table(rows[start:])

    def _take_line(self, line: int, values: list[str], *, is_title: bool) -> None:
        text = " ".join(values)
        if not self.numbers and not any(map(str.isdigit, text)):
            self.warnings.append(f'{self._path}, line {line}: "{text}" is taken for a heading.')
        elif is_title and _doubt(text) and not _is_joined(text):
            self.warnings.append(f'{self._path}, line {line}: "{text}" is taken for a title.')
        elif len(values) > 1:
            self._fault(
                line,
                f"there are {len(values)} values. Put one claim number on each line, or the "
                'heading "Claim Number" above their column',
            )
        else:
            self._take_number(line, text)

    def _take_table(self, rows: Rows) -> None:
        (line, heading), *body = rows
        column, *others = _claim_columns(heading)
        if others:
            self._fault(line, "more than one column is headed as the claim numbers")
        for line, cells in (row for row in body if column not in _claim_columns(row[1])):
            if any(value and not name for name, value in [*zip_longest(heading, cells)][column:]):
                self._fault(line, "there are more values than headings")
            elif column >= len(cells) or not cells[column]:
                self._fault(line, f'there is nothing under "{heading[column]}"')
            else:
                self._take_number(line, cells[column])

    def _take_number(self, line: int, text: str) -> None:
        if doubt := _doubt(text):
            self._fault(line, f'"{text[:60]}" {doubt}')
        else:
            self.numbers.append(text)

    def _fault(self, line: int, cause: str) -> None:
        self._faults.append(f"{self._path}, line {line}: {cause}. No legal hold was changed.")

    def _warn_of_zeros(self) -> None:
        if bare := [number for number in self.numbers if number.isdigit() and number[0] != "0"]:
            self.warnings.append(
                f"{self._path} has {counted(len(bare), 'number')} of digits alone, such as "
                f"{bare[0]}, from which a spreadsheet may have dropped a leading zero. "
                "A legal hold covers its number with any leading zeros."
            )


def _rows(path: Path) -> Rows:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise ArgumentError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > _LARGEST_BYTES:
        raise ArgumentError(f"{path} is over {_LARGEST_BYTES // 10**6} MB. Split the list.")
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        raise ArgumentError(f"{path} is not text. Save a workbook as CSV.")
    try:
        delimiter = max("\t;,", key=lambda each: _fit(_split(text[:_SAMPLE], each, strict=False)))
        return _split(text, delimiter, strict=True)  # an open quote would swallow the later lines
    except csv.Error as error:
        raise ArgumentError(f"{path} has a misplaced quotation mark: {error}.") from error


def _split(text: str, delimiter: str, *, strict: bool) -> Rows:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    rows = ((reader.line_num, list(map(_cell, row))) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _fit(rows: Rows) -> tuple[int, int]:
    """The right delimiter gives the widest heading, or else the most cells that are claims."""
    start = _heading_row(rows)
    width = 0 if start is None else len(rows[start][1])
    return width, sum(not _doubt(cell) for _, cells in rows for cell in cells)


def _cell(text: str) -> str:
    match = _AS_TEXT.fullmatch(trim(text))
    return trim(match[1] or match[2] if match else text)


def _claim_columns(cells: list[str]) -> list[int]:
    names = (re.sub(r"[\W_]", "", cell).lower() for cell in cells)
    return [column for column, name in enumerate(names) if _HEADING.fullmatch(name)]


def _heading_row(rows: Rows) -> int | None:
    """The fullest of those that name the claims, since a title may do so too."""
    headings = (place for place, (_, cells) in enumerate(rows) if _claim_columns(cells))
    return max(headings, key=lambda place: sum(map(bool, rows[place][1])), default=None)


def _is_joined(text: str) -> bool:
    return bool(re.fullmatch(_JOINED, text[:_LONGEST_TITLE], re.IGNORECASE))


def _doubt(text: str) -> str | None:
    flags = re.IGNORECASE | re.DOTALL
    return next((doubt for pattern, doubt in _DOUBTS if re.fullmatch(pattern, text, flags)), None)
