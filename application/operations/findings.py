"""One line of `check`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from application.errors import SignInRefusedError, SyncError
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
    ends_check: bool = False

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
    detail = sentence(str(error))
    if isinstance(error, SignInRefusedError) and error.account:  # other sections may share it
        detail += " Nothing more was tried, so as not to lock the account."
        return Finding(name, Grade.FAIL, detail, ends_check=True)
    return Finding(name, Grade.FAIL, detail)
