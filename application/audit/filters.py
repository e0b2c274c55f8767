"""An auditor's question, as typed on the command line or in the console."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta

from application.audit.context import Context, keyword_of
from application.audit.outcome_filter import outcome_named
from application.errors import ArgumentError
from application.index import hold_tag, key_tag, read_back_tag
from application.ports.journal import Entry, JournalReader, Selection
from application.wording import visible
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from domain.text import canonical, is_blank

_TIME = re.compile(
    r"\d{4}-\d\d-\d\d([T ](?P<minutes>\d\d:\d\d)(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?"
    r"(Z|[+-]\d\d:?\d\d)?)?"
)
_END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_LENGTH = {
    "fraction": timedelta(microseconds=1),
    "seconds": timedelta(seconds=1),
    "minutes": timedelta(minutes=1),
}


@dataclass(frozen=True)
class Filters:
    record: int | None = None
    batch: str | None = None
    key: str | None = None
    run: str | None = None
    since: str | None = None
    until: str | None = None
    keyword: str | None = None
    outcome: str | None = None

    def given(self) -> dict[str, int | str]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def selection(self) -> Selection:
        """Where to look, before `matching`. Raises ArgumentError if it cannot be meant."""
        for name, value in self.given().items():
            if is_blank(str(value)):
                raise ArgumentError(f"the {name} to look for is blank.")
        if self.record is not None and self.batch:
            raise ArgumentError("give a record or a batch, not both.")

        since = _period("since", self.since)[0] if self.since else None
        before = _period("until", self.until)[1] if self.until else None
        if since and before and since >= before:
            raise ArgumentError(f"since ({self.since}) is later than until ({self.until}).")

        stream = beside = None
        if self.record is not None:
            stream, beside = KeywordSync.create_id(self.record), read_back_tag(self.record)
        elif self.batch:
            stream = RetentionBatch.create_id(visible(self.batch.strip()))
        elif self.key:
            beside = hold_tag(self.key)
        kinds = outcome_named(self.outcome).kinds if self.outcome else ()
        return Selection(
            stream=stream,
            beside=beside,
            topics=tuple(kind.TOPIC for kind in kinds) or None,
            subject_tag=self.key and key_tag(self.key),
            run=self.run and visible(self.run.strip()),
            since=since,
            before=before,
        )

    def matching(self, journal: JournalReader, selected: Iterable[Entry]) -> Iterator[Entry]:
        """Applies what the index cannot tell to the entries that `selection` gave."""
        outcome, context = self.outcome and outcome_named(self.outcome), Context(journal)
        keyword = canonical(self.keyword)
        for entry in selected:
            if outcome and not outcome.is_of(entry.event):
                continue
            if (
                not keyword
                or canonical(keyword_of(entry.event, context.basis_of(entry))) == keyword
            ):
                yield entry


def _period(name: str, text: str) -> tuple[datetime, datetime]:
    """The start and end of the day, minute or second named, so that `until` includes all of it."""
    match = _TIME.fullmatch(text.strip().removesuffix(" UTC"))
    try:
        start = datetime.fromisoformat(match[0] if match else "")
        start = start.replace(tzinfo=start.tzinfo or UTC)
        given = (length for part, length in _LENGTH.items() if match and match[part])
        return start, start + min(next(given, timedelta(days=1)), _END_OF_TIME - start)
    except (ValueError, OverflowError):
        raise ArgumentError(
            f'{name} "{text}" is not a date such as 2026-03-01, or a UTC time such as '
            "2026-03-01T14:30."
        ) from None
