"""Turns an auditor's question, from the command line or the console, into a search."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, timedelta

from application.errors import ArgumentError
from application.ports.journal import Entry, JournalReader, Search
from application.views.fold import Fold, Transition
from application.views.runs import RunViews
from application.wording import visible
from domain.journal.history import Delivery, Event
from domain.journal.run import Finished
from domain.keywords import events as record
from domain.keywords.readback import events as read_back
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.sync import KeywordSync
from domain.retention import batch, dates, holds
from domain.retention.batch import RetentionBatch
from domain.text import canonical, is_blank


@dataclass(frozen=True)
class Filters:
    """The filters of `history`, `export` and the console's search, as they were typed."""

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

    def check(self) -> None:
        """Raises ArgumentError if a filter is blank or malformed, or contradicts another."""
        for name, value in self.given().items():
            if is_blank(str(value)):
                raise ArgumentError(f"the {name} to look for is blank.")
        if self.record is not None and self.batch:
            raise ArgumentError("give a record or a batch, not both.")
        if self.outcome:
            _outcome_named(self.outcome)
        self.period()

    def period(self) -> Search:
        """Returns a search that has the dates alone."""
        since = _stretch_of_time("since", self.since)[0] if self.since else None
        before = _stretch_of_time("until", self.until)[1] if self.until else None
        if since and before and since >= before:
            raise ArgumentError(f"since ({self.since}) is later than until ({self.until}).")
        return Search(since=since, before=before)

    def period_that_matters(self) -> Search:
        """Returns the dates whose gaps must be stated. A key stands by all that came before."""
        return replace(self.period(), since=None) if self.key else self.period()

    def search(self, journal: JournalReader) -> Search:
        """Returns the filters that the index can apply. `matching` applies the rest."""
        self.check()
        period, claims = self.period(), tuple[str, ...]()
        if self.key:
            connected = journal.connected_numbers([self.key], period.before)
            claims = (self.key, *connected.others(self.key))
        return Search(
            history=RetentionBatch.create_id(visible(self.batch.strip())) if self.batch else None,
            record=self.record,
            key=self.key,
            claims=claims,
            run=self.run and visible(self.run.strip()),
            kinds=_outcome_named(self.outcome).kinds if self.outcome else (),
            since=period.since,
            before=period.before,
        )

    def matching(self, journal: JournalReader, found: Iterable[Entry]) -> Iterator[Transition]:
        """Takes the entries that `search` gave, oldest first."""
        outcome, keyword = self.outcome and _outcome_named(self.outcome), canonical(self.keyword)
        runs = RunViews(journal)
        for step in map(Fold.over(journal), found):
            if outcome and not outcome.condition(step, runs):
                continue
            if not keyword or canonical(keyword_of(step)) == keyword:
                yield step

    def why_nothing_matches(self) -> str:
        hints = []
        if self.key:
            hints.append(
                f'The search for "{self.key.strip()}" is exact, apart from letter case: part of a '
                "number finds nothing. A claim that is due for retention enters the journal with "
                "its batch, so one that a run listed and never reached is not found."
            )
        if self.keyword:
            hints.append(
                "The search for a keyword is by its whole name, such as CLAIM SECURED FLAG."
            )
        return " ".join(["No events match.", *hints])


def keyword_of(step: Transition) -> str | None:
    """Returns the keyword of the event's call or, if it has no call, of its record."""
    view = step.view
    if isinstance(view, KeywordSync | ReadBack) and (call := step.call):
        return call.keyword
    return (
        view.state.record.keyword if isinstance(view, KeywordSync) and view.state.record else None
    )


# Times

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


def _stretch_of_time(name: str, text: str) -> tuple[datetime, datetime]:
    """Returns the start and the end of the day, minute or second that the text names.

    So `--until 2026-03-01` includes the whole of that day.
    """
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


# Outcomes


@dataclass(frozen=True)
class OutcomeFilter:
    """The meaning of one `--outcome`: the events of these kinds that meet a condition."""

    kinds: tuple[type[Event], ...]
    condition: Callable[[Transition, RunViews], bool] = lambda *_: True


def _is_archived(step: Transition, _: RunViews) -> bool:
    return isinstance(step.view, RetentionBatch) and step.view.is_archived


def _is_in_doubt(step: Transition, runs: RunViews) -> bool:
    if isinstance(step.event, _FAILED):
        return step.event.delivery is Delivery.IN_DOUBT
    return _is_failure(step, runs)


def _is_failure(step: Transition, runs: RunViews) -> bool:
    if isinstance(step.event, batch.BatchAttempted):  # a run that is killed records no failure
        return runs.ended_at(step.event)
    if isinstance(step.event, Finished):
        run = runs.named(step.event.run)
        return run is None or run.status.went_wrong
    return True


_FAILED = (record.Failed, batch.BatchFailed)
_UNANSWERED = (record.Interrupted, batch.BatchAttempted)
_NOT_APPLIED = (read_back.Lost, read_back.Doubled, read_back.Changed, read_back.Unknown)
ANY_FAILURE = "any-failure"

OUTCOMES = {
    "sent": OutcomeFilter((record.Sent,)),
    "skipped": OutcomeFilter((record.Skipped,)),
    "failed": OutcomeFilter(_FAILED),
    "in-doubt": OutcomeFilter((*_FAILED, *_UNANSWERED), _is_in_doubt),
    "held": OutcomeFilter((record.Held,)),
    "dismissed": OutcomeFilter((record.Dismissed, record.Acknowledged, record.StraysDismissed)),
    "processed": OutcomeFilter((record.Processed,)),
    "cleared": OutcomeFilter((record.Cleared,)),
    "withdrawn": OutcomeFilter((record.Withdrawn, batch.BatchWithdrawn)),
    "confirmed": OutcomeFilter((read_back.Confirmed,)),
    "lost": OutcomeFilter((read_back.Lost,)),
    "doubled": OutcomeFilter((read_back.Doubled,)),
    "changed": OutcomeFilter((read_back.Changed,)),
    "unknown": OutcomeFilter((read_back.Unknown,)),
    "cannot-be-checked": OutcomeFilter((read_back.Uncheckable,)),
    "waived": OutcomeFilter((read_back.Waived,)),
    "archived": OutcomeFilter((batch.Archived, batch.Resolved), _is_archived),
    "resolved": OutcomeFilter((batch.Resolved,)),
    "marked": OutcomeFilter((batch.Marked,)),
    "superseded": OutcomeFilter((batch.Superseded,)),
    "excluded": OutcomeFilter((holds.Excluded,)),
    ANY_FAILURE: OutcomeFilter(
        (*_FAILED, *_UNANSWERED, *_NOT_APPLIED, dates.Braked, dates.Missed, Finished), _is_failure
    ),
}


def _outcome_named(name: str) -> OutcomeFilter:
    try:
        return OUTCOMES["-".join(name.lower().replace("_", " ").split())]
    except KeyError:
        raise ArgumentError(f'outcome "{name}" is not one of: {", ".join(OUTCOMES)}.') from None
