"""A report is tables, so that the workbook and the console's page cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple


class Named(NamedTuple):
    """A record, batch, run or key, which a page can link to."""

    kind: str
    name: str

    @classmethod
    def of(cls, subject: str) -> "Named":
        kind, _, name = subject.partition(" ")
        return cls(kind, name)

    def __str__(self) -> str:
        return self.name if self.kind == "key" else f"{self.kind} {self.name}"


Cell = str | int | datetime | timedelta | Named | None


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Part:
    """One sheet of the workbook."""

    title: str
    tables: list[Table]
