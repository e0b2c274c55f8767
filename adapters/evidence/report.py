"""This module writes the report's workbook: a Summary to sign, and a sheet for each part."""

from collections.abc import Iterator
from itertools import count
from math import ceil
from typing import Any, BinaryIO

from adapters.evidence.book import ROWS_PER_SHEET, Book, SummarySheet, fit_row, open_book
from application.audit.report.report import Report
from application.audit.report.tables import Cell, Section, Table, text_of
from application.views.problems import About, Problem
from application.wording import utc

_NARROWEST, _WIDEST = 9, 40  # a column, in characters
_NOTE_WIDTH, _UNSET_WIDTH = 90, 8  # a note runs on over further columns, until it is this wide
_PROBLEMS_IN_SUMMARY = 15  # so that it prints on one page


def write_report(report: Report, file: BinaryIO) -> None:
    with open_book(file) as book:
        _write_summary(report, SummarySheet(book, report.TITLE))
        for part in report.parts:
            sheets = _Sheets(book, part)
            for table in part.tables:
                sheets.write(table)


def _write_summary(report: Report, summary: SummarySheet) -> None:
    summary.add([("Period", report.period)])
    summary.add((("Note", str(gap)) for gap in report.gaps), is_strong=True)
    summary.add([("Verdict", report.verdict)], is_strong=True)
    summary.add(_problem_lines(report.problems))
    summary.skip_line()
    summary.add(report.facts)
    for role in report.SIGNED_BY:
        summary.add_place_to_sign(role)


def _problem_lines(problems: list[Problem]) -> Iterator[tuple[str, str]]:
    for problem in problems[:_PROBLEMS_IN_SUMMARY]:
        sentences = (
            problem.keyword and f"{problem.keyword} of {problem.key or 'no key'}.",
            f"Job: {problem.job}." if problem.about is About.RUN else None,
            problem.cause.sentence,
            "The documents may be unsecured." if problem.leaves_documents_open else None,
            f"Open since {utc(problem.since)}.",
            "It needs a person." if problem.needs_person else None,
        )
        yield problem.subject, " ".join(filter(None, sentences))
    if others := len(problems[_PROBLEMS_IN_SUMMARY:]):
        yield f"and {others:,} more", "The Exceptions sheet has every problem."


class _Sheets:
    """This writes one part's tables below each other, on as many sheets as they need."""

    def __init__(self, book: Book, part: Section) -> None:
        self._book = book
        self._widths = _widths(part)
        self._sheets = (book.sheet(part.title, number, self._widths) for number in count(1))
        self._sheet: Any = next(self._sheets)
        self._line = -1
        self._is_one_table = len(part.tables) == 1

    def write(self, table: Table) -> None:
        book, last_column = self._book, len(table.columns) - 1
        self._next_line(table.title, style=book.title)
        if table.note:
            self._note(table.note)
        self._next_line(*table.columns, style=book.heading)
        if self._is_one_table:
            self._sheet.freeze_panes(self._line + 1, 0)
            self._sheet.repeat_rows(self._line)
            last_line = min(self._line + len(table.rows), ROWS_PER_SHEET - 1)
            self._sheet.autofilter(self._line, 0, last_line, last_column)
        for row in table.rows or [("None.",)]:
            self._next_line(*row)
        self._line += 1

    def _note(self, text: str) -> None:
        self._next_line()
        spare = max(ceil((_NOTE_WIDTH - sum(self._widths)) / _UNSET_WIDTH), 0)
        width = sum(self._widths) + spare * _UNSET_WIDTH
        fit_row(self._sheet, self._line, [(text, width)])
        last_column = len(self._widths) + spare - 1
        self._sheet.merge_range(self._line, 0, self._line, last_column, text, self._book.note)

    def _next_line(self, *cells: Cell, style: Any = None) -> None:
        self._line += 1
        if self._line >= ROWS_PER_SHEET:
            self._sheet, self._line = next(self._sheets), 0
        if not style:
            fit_row(self._sheet, self._line, zip(cells, self._widths, strict=False))
        for column, cell in enumerate(cells):
            self._book.put(self._sheet, self._line, column, cell, style)


def _widths(part: Section) -> list[int]:
    widths = [_NARROWEST] * max(len(table.columns) for table in part.tables)
    for table in part.tables:
        for row in (table.columns, *table.rows):
            for column, cell in enumerate(row):
                widths[column] = min(max(widths[column], len(text_of(cell)) + 3), _WIDEST)
    return widths
