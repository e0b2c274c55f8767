"""One line of `check`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from application.errors import SyncError
from application.wording import sentence


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"  # for a person to judge
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    name: str
    grade: Grade
    detail: str

    @property
    def is_ok(self) -> bool:
        return self.grade is not Grade.FAIL


def tried(name: str, attempt: Callable[[], object], success: str | None = None) -> Finding:
    """`attempt` gives what it found, or raises SyncError with the remedy."""
    try:
        found = attempt()
    except SyncError as error:
        return failure(name, error)
    return Finding(name, Grade.OK, success or str(found))


def failure(name: str, error: SyncError) -> Finding:
    return Finding(name, Grade.FAIL, sentence(str(error)))
