"""What `check` learns of a site's Imaging API. Nothing here changes it."""

from dataclasses import dataclass
from datetime import date
from typing import Protocol

from domain.keywords.records import Record
from domain.retention.claims import DueClaim


@dataclass(frozen=True)
class FieldSurvey:
    """How the listed objects of one kind fit the settings."""

    kind: str
    objects: int
    unknown: list[str]
    never_got: dict[str, str]  # the name that was looked for, by the setting that changes it


class ImagingSurvey(Protocol):
    def records(self, *, count_documents: bool) -> tuple[list[Record], list[FieldSurvey]]: ...

    def claims(self, day: date) -> tuple[list[DueClaim], list[FieldSurvey]]: ...

    def keyword_requests(self, record_id: int) -> dict[str, str]:
        """The method, path and body of each request that cannot be tried, by what it is for."""

    def retention_requests(self, ids: list[int], audit_user: str) -> dict[str, str]: ...
