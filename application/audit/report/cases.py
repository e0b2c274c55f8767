"""One exception, as a row of the report."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from application.audit.report.tables import Cell, Named


@dataclass(slots=True)
class Case:
    subject: str
    since: datetime
    cause: str
    latest_cause: str | None = None
    closed: datetime | None = None
    closed_by: str | None = None
    why: str | None = None

    def cells(self, end: datetime) -> tuple[Cell, ...]:
        age = max((self.closed or end) - self.since, timedelta())
        state = "closed" if self.closed else "open"
        cause = f"{self.cause} Latest: {self.latest_cause}" if self.latest_cause else self.cause
        closing = self.closed, self.closed_by, self.why
        return (Named.of(self.subject), state, self.since, age, cause, *closing)
