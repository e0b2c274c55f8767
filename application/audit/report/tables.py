"""A report is tables, so that the workbook and the console's page cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from application.wording import counted


class Reference(NamedTuple):
    """A record, batch, run or key, which a page can link to."""

    kind: str
    name: str

    @classmethod
    def of(cls, subject: str) -> "Reference":
        kind, _, name = subject.partition(" ")
        return cls(kind, name)

    def __str__(self) -> str:
        return self.name if self.kind == "key" else f"{self.kind} {self.name}"


Cell = str | int | datetime | timedelta | Reference | None


@dataclass(frozen=True)
class Table:
    """One table of the report. `note` explains the rows where the title does not, or is empty."""

    title: str
    note: str
    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]

    def __post_init__(self) -> None:
        # Headings and cells are matched by their place, so a missing one would shift the rest.
        assert all(len(row) == len(self.columns) for row in self.rows), self.title


@dataclass(frozen=True)
class Section:
    """One sheet of the workbook."""

    title: str
    tables: list[Table]


def text_of(cell: Cell) -> str:
    match cell:
        case datetime():
            return f"{cell:%Y-%m-%d %H:%M:%S}"
        case timedelta():
            return _length_of(cell)
        case int():
            return f"{cell:,}"
    return "" if cell is None else str(cell)


def _length_of(time: timedelta) -> str:
    """To the nearest hour, as in "29 days 15 hours". Below a day, to the nearest minute."""
    hours, minutes = divmod(round(time / timedelta(minutes=1)), 60)
    parts = {"hour": hours, "minute": minutes}
    if hours >= 24:
        days, hours = divmod(round(time / timedelta(hours=1)), 24)
        parts = {"day": days, "hour": hours}
    return " ".join(counted(n, unit) for unit, n in parts.items() if n) or "under a minute"
