"""This module reads the list of values that the documents should have (OPS-026).

No row is passed over in silence. One that cannot be understood comes back with its fault, so that
it is listed as not checked, and the rest of the file is still compared.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from application.errors import ArgumentError
from application.ports.system import Log
from application.ports.tables import FileRow, ReadTables, Table
from domain.errors import RuleError
from domain.keys import QUERY_TYPES, Keys, names_of
from domain.keywords.decision import DecisionSettings, decide
from domain.keywords.flags import NO, Flag
from domain.keywords.instruction import Instruction
from domain.keywords.records import KeywordUpdate, Record
from domain.masking import MASK, Masking
from domain.text import canonical

Column = str  # by its proper heading
GROUP, KEYWORD, VALUE = _REQUIRED = "Doc Type Group", "Keyword", "Value"
_KEYS = {kind.heading: kind for kind in QUERY_TYPES}
COLUMNS = (*_REQUIRED, *_KEYS)

_NUMBER = "(numbers?|num|nos?|nbr|nr)?"
# Each is matched against a heading's letters alone. Imaging's own field names fit too.
_HEADINGS = {
    GROUP: "doc(ument)?typegroup",
    KEYWORD: "(onbase)?keyword",
    VALUE: "(new)?value",
    **{name: kind.imaging_field.lower().replace("number", _NUMBER) for name, kind in _KEYS.items()},
}
_NEEDS = 'the headings "Doc Type Group", "Keyword", "Value" and a key, such as "Claim Number"'
_NULL = "NULL"  # how SQL Server's tools write an empty field
_SEVERAL_CELLS = re.compile(r"([,;\t][^,;\t\r\n]*){3}")

Layout = dict[Column, int]  # where each column is


@dataclass(frozen=True, slots=True)
class Wanted:
    """This is one row of the list. It has either the call that would set its value, or a fault."""

    place: str
    cells: dict[Column, str]
    call: Instruction | None = None
    fault: str | None = None

    def masked(self, masking: Masking) -> "Wanted":
        """Masks a sensitive value, and a cell that may have swallowed a row with one."""
        cells, fault = dict(self.cells), self.fault
        for column, cell in self.cells.items():
            is_value = column == VALUE and masking.covers(self.cells[KEYWORD])
            if cell and (is_value or (cell.splitlines()[1:] and masking.covers(cell))):
                cells[column] = MASK
                if fault and cell in fault:
                    fault = re.sub('"[^"]*"', f'"{MASK}"', fault.replace(f'"{cell}"', '""'))
        return replace(self, cells=cells, fault=fault)


def read_wanted(
    file: Path, read_tables: ReadTables, settings: DecisionSettings, masking: Masking, log: Log
) -> list[Wanted]:
    """Raises ArgumentError if the file as a whole cannot be understood."""
    tables = read_tables(file, lambda cell: _column_named(cell) is not None)
    layouts = [_layouts(file, table) for table in tables]
    if not any(layouts):
        raise ArgumentError(f"{file} needs {_NEEDS}.{_nearest_miss(tables)}")
    wanted = [
        each
        for table, by_index in zip(tables, layouts, strict=True)
        for each in _rows_of(table, by_index, settings, masking, log)
    ]
    if not wanted:
        raise ArgumentError(f"{file} has its headings, and no rows beneath them.")
    return wanted


# Headings


def _column_named(cell: str) -> Column | None:
    letters = re.sub(r"[\W_]", "", cell).lower()
    return next((column for column, name in _HEADINGS.items() if re.fullmatch(name, letters)), None)


def _layouts(file: Path, table: Table) -> dict[int, Layout]:
    """Returns a layout for each row of headings, by its index. Pasted lists can have several."""
    layouts = {}
    for index, row in enumerate(table):
        named = list(map(_column_named, row.cells))
        if all(column in named for column in _REQUIRED) and any(key in named for key in _KEYS):
            if twice := next((column for column in COLUMNS if named.count(column) > 1), None):
                raise ArgumentError(f'{file}, {row.place}: two columns are headed "{twice}".')
            layouts[index] = {column: named.index(column) for column in COLUMNS if column in named}
    return layouts


def _nearest_miss(tables: list[Table]) -> str:
    """Says what is missing from the row that comes closest to being the headings."""
    rows = ((row, set(map(_column_named, row.cells)) - {None}) for t in tables for row in t)
    row, named = max(rows, key=lambda pair: len(pair[1]), default=(None, set()))
    if row is None or not named:
        return ""
    missing = [f'"{column}"' for column in _REQUIRED if column not in named] or ["a key"]
    return f" The headings in {row.place} lack {' and '.join(missing)}."


# Rows


def _rows_of(
    table: Table, layouts: dict[int, Layout], settings: DecisionSettings, masking: Masking, log: Log
) -> Iterator[Wanted]:
    """A row belongs to the nearest headings above it.

    The rows above the first headings belong to those, since sorting a list can move them down.
    """
    if not layouts:
        yield from (Wanted(row.place, {}, fault=f"its sheet lacks {_NEEDS}") for row in table)
        return
    first = min(layouts)
    headings, layout = table[first], layouts[first]
    for index, row in enumerate(table):
        if index in layouts:
            headings, layout = row, layouts[index]
        elif index < first and sum(bool(row.cell(at)) for at in layout.values()) < len(_REQUIRED):
            title = " ".join(row.cells).strip()
            shown = MASK if masking.covers(title) else title[:60]
            log.warning(f'{row.place}: "{shown}" is taken for a title.')
        else:
            wanted = Wanted(row.place, {column: row.cell(at) for column, at in layout.items()})
            flag = settings.flags.get(canonical(wanted.cells[KEYWORD]))
            fault = _why_misshapen(row, headings) or _why_unclear(wanted.cells, flag)
            yield replace(wanted, fault=fault) if fault else _decided(wanted, settings)


def _why_misshapen(row: FileRow, headings: FileRow) -> str | None:
    if any(map(_SEVERAL_CELLS.search, row.multi_line_cells)):
        return (
            "a cell runs over several lines, and may have swallowed other rows. If a ditto mark "
            '(") began it, write the value out'
        )
    last_heading = max(at for at, cell in enumerate(headings.cells) if cell)
    if any(row.cells[last_heading + 1 :]):
        return "it has more values than headings. Put a value with a comma in quotation marks"
    return None


def _why_unclear(cells: dict[Column, str], flag: Flag | None) -> str | None:
    """Says why a row's cells cannot be trusted to mean what they say.

    A flag's code gets a closer look than other values, since any mistake in it would still
    translate to Y or N.
    """
    value = cells[VALUE]
    if any("\ufffd" in cell for cell in cells.values()):
        return "it has a letter that is not UTF-8. Save the file as CSV UTF-8, or as .xlsx"
    if blank := next((c for c in (GROUP, KEYWORD) if not cells[c]), None):
        return f'there is nothing under "{blank}"'
    if value == MASK:
        return "its value was masked. Put the real one back"
    if flag is None:
        return f"{_NULL} may be text, or no value. Empty the cell" if value == _NULL else None
    if value.startswith(("=", "#")):
        return f'"{value}" is a spreadsheet\'s formula or error, and no code'
    tidied = re.sub(r"\.0*$", "", canonical(normalize("NFKC", value)))
    if flag.translate(tidied) != flag.translate(value):
        return f'"{value}" may or may not mean the code "{tidied}"'
    if flag.secures and canonical(value) in ("Y", "YES", "TRUE") and flag.translate(value) == NO:
        return f'"{value}" is not a code that secures documents. Give the code that Imaging has'
    return None


def _decided(wanted: Wanted, settings: DecisionSettings) -> Wanted:
    """Asks the keyword job's own decision, so that flags and keys mean what they do in a run."""
    given = {column: None if cell == _NULL else cell for column, cell in wanted.cells.items()}
    keys = Keys.of({kind: given.get(column) for column, kind in _KEYS.items()})
    if keys.query is None:
        return replace(wanted, fault=f"it names no {names_of(QUERY_TYPES)}")
    group, keyword, value = map(given.get, _REQUIRED)
    # A change that is counted and has documents is always sent, whatever its prior value.
    record = Record(0, group, keyword, None, value, keys, (KeywordUpdate(keys, 1),))
    try:
        [call] = decide(record, replace(settings, count_documents=True)).instructions
    except RuleError as error:
        return replace(wanted, fault=str(error))
    return replace(wanted, call=replace(call, document_count=None))
