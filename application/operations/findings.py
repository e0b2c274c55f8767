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
class CheckResult:
    name: str
    grade: Grade
    detail: str
    ends_check: bool = False

    @property
    def is_ok(self) -> bool:
        return self.grade is not Grade.FAIL


def tried(name: str, attempt: Callable[[], object], success: str | None = None) -> CheckResult:
    """`attempt` gives what it found, or raises SyncError with the remedy."""
    try:
        found = attempt()
    except SyncError as error:
        return failure(name, error)
    return CheckResult(name, Grade.OK, success or str(found))


def failure(name: str, error: SyncError) -> CheckResult:
    detail = sentence(str(error))
    if isinstance(error, SignInRefusedError) and error.account:  # other sections may share it
        detail += " Nothing more was tried, so as not to lock the account."
        return CheckResult(name, Grade.FAIL, detail, ends_check=True)
    return CheckResult(name, Grade.FAIL, detail)
