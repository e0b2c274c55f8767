"""These ports read and write lists that people keep in spreadsheets, such as legal holds."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol


class FileRow(NamedTuple):
    """A row that has something in it. Each cell is trimmed text, and an empty one is ""."""

    place: str  # as a message names it: `line 7`, or `sheet "March", row 7`
    cells: tuple[str, ...]
    # The cells that held a line break before they were trimmed. In a CSV file, two ditto marks
    # make one such cell of all that lies between them, and so swallow a row.
    multi_line_cells: tuple[str, ...] = ()

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


Table = list[FileRow]


class ReadTables(Protocol):
    """Reads a user's list from a text file or a workbook."""

    def __call__(self, file: Path, is_heading: Callable[[str], bool]) -> list[Table]:
        """Reads a text file as one table, and a workbook as one table for each sheet.

        Every row is returned, titles and headings included. `is_heading` recognises the name of
        a column that the caller expects, which shows what separates the cells of a text file.
        Raises ArgumentError if the file cannot be read, or is too large.
        """


AddRow = Callable[[Sequence[str]], None]


class CreateTable(Protocol):
    """Writes a list for a user, row by row."""

    def __call__(self, file: Path, headings: Sequence[str]) -> AbstractContextManager[AddRow]:
        """Writes a workbook if the name ends in .xlsx, and otherwise CSV. Every cell is text.

        The file appears whole when the block ends. Raises SyncError if it cannot be written.
        """
