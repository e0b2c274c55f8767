"""Makes a row of each event for people to read, and says how each record or batch stood."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from operator import attrgetter
from typing import Any

from application.audit.filters import Filters, keyword_of
from application.audit.key_events import OneKey
from application.ports.journal import JournalReader, Search
from application.sentences import describe
from application.sentences.runs import remark_on, work_of
from application.views.fold import Transition, view_of
from application.views.records import record_view
from application.views.runs import RunViews
from application.wording import counted, without_commands
from domain.journal.history import JournaledAggregate
from domain.journal.run import Finished, RunStatus
from domain.keys import Key, KeyType
from domain.keywords import events as record
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.sync import KeywordSync
from domain.retention import batch
from domain.retention.batch import RetentionBatch
from domain.retention.holds import HoldEvent

COLUMNS = (
    "position", "time", "event", "record", "batch", "key_type", "key", "keyword", "prior_value",
    "new_value", "document", "rules", "description", "run", "account",
)  # fmt: skip
_COLUMNS_OF, _TIME, _RULES = attrgetter(*COLUMNS), COLUMNS.index("time"), COLUMNS.index("rules")


@dataclass(slots=True)
class EventRow:
    """One event, as `history`, the exports and the console show it.

    `document` is the handle that OnBase gave for a keyword call, or a batch's placeholder document.
    """

    position: int
    time: datetime
    event: str
    subject: str
    rules: tuple[str, ...]
    run: str
    account: str
    description: str = ""
    stored: bytes | None = None  # the event's whole state, which one key's view never has
    record: int | None = None
    batch: str | None = None
    key_type: str | None = None
    key: str | None = None
    keyword: str | None = None
    prior_value: str | None = None
    new_value: str | None = None
    document: int | None = None
    is_interrupted: bool = False  # whether its run was interrupted
    has_several_keys: bool = False  # whether `key` lists several claims of a batch
    brief: str | None = None  # a shorter description, where a page has the rest elsewhere

    @property
    def one_key(self) -> str | None:
        """The key for a heading, which has no room for all the numbers of a batch."""
        return None if self.has_several_keys else self.key

    def cells(self) -> list[Any]:
        """The values of COLUMNS, as text and whole numbers."""
        cells = list(_COLUMNS_OF(self))
        cells[_TIME], cells[_RULES] = self.time.isoformat(), " ".join(self.rules)
        return cells

    def as_json(self) -> dict[str, Any]:
        columns = dict(zip(COLUMNS, self.cells(), strict=True)) | {"rules": self.rules}
        return columns | {"stored": json.loads(self.stored)} if self.stored else columns


def answers(journal: JournalReader, filters: Filters) -> Iterator[EventRow]:
    steps = filters.matching(journal, journal.entries(filters.search(journal)))
    return rows(journal, steps, filters)


def rows(
    journal: JournalReader, steps: Iterable[Transition], filters: Filters
) -> Iterator[EventRow]:
    """Yields a row for each event. Under a key filter, `OneKey` decides what a row may show."""
    runs = RunViews(journal)
    one_key = filters.key and OneKey.named(filters.key, journal, filters.period())
    for step in steps:
        event, view, run = step.event, step.view, runs.named(step.event.run)
        row = EventRow(
            step.stored.position,
            event.timestamp,
            event.name,
            event.subject,
            event.rules,
            event.run,
            run.start.identity.account if run else "unknown",
            is_interrupted=run is not None and run.status is RunStatus.INTERRUPTED,
        )
        if isinstance(view, KeywordSync | ReadBack):
            row.record = view.record_id
        elif isinstance(view, RetentionBatch):
            row.batch = view.name
        row.document = _document_in(step)

        if not one_key:
            _add_all(row, step)
        elif part := one_key.part_of(step):
            row.key_type, row.key = part.key.type.value, part.key.value
            row.description, row.keyword = part.sentence, part.keyword
            row.prior_value, row.new_value = part.prior_value, part.new_value
        else:
            continue
        if run and run.status is not RunStatus.SUCCEEDED:
            row.description += remark_on(event, run, runs)
        yield row


def _document_in(step: Transition) -> int | None:
    if isinstance(step.event, record.Sent):
        return step.event.document_handle
    if isinstance(step.view, RetentionBatch):
        is_archive = isinstance(step.event, batch.Archived | batch.Resolved)
        return step.view.document_id if is_archive else None
    return None


def _add_all(row: EventRow, step: Transition) -> None:
    event, call = step.event, step.call
    key = call.key if call else _key_of(step)
    row.description, row.stored, row.keyword = describe(event), step.stored.state, keyword_of(step)
    if call:
        row.new_value = call.value
    elif isinstance(event, record.HoldsRecord) and event.record:
        row.prior_value, row.new_value = event.record.prior_value, event.record.new_value
    elif isinstance(event, batch.Planned):
        key = Key(KeyType.CLAIM, " ".join(claim.number for claim in event.claims))
        row.has_several_keys = len(event.claims) > 1
        row.brief = f"{counted(len(event.claims), 'claim')} due on {event.day}."
    elif isinstance(event, Finished):
        error = f" Error: {without_commands(event.error)}" if event.error else ""
        row.brief = f"The run {step.after.status}. {work_of(event)}{error}"
    if key:
        row.key_type, row.key = key.type.value, key.value


def _key_of(step: Transition) -> Key | None:
    """Returns the key of an event that is about no one call."""
    event, view = step.event, step.view
    if isinstance(event, record.Skipped) and event.key:
        return event.key
    if isinstance(event, record.Cleared):
        return next(iter(event.keys), None)
    if isinstance(view, KeywordSync) and view.state.record:
        return view.state.record.keys.trigger
    return Key(KeyType.CLAIM, event.number) if isinstance(event, HoldEvent) else None


def standings(journal: JournalReader, filters: Filters) -> Iterator[tuple[str, str]]:
    """How the matching records and batches stood at the period's end, in words.

    They are those with an event in the period, and those that were still outstanding at its end.
    """
    search = filters.search(journal)
    # These filters skip some of a history, so its last match may not be how it ended.
    sees_whole_histories = not (filters.run or filters.outcome)
    in_period: dict[str, int | str] = {}
    earlier: dict[object, tuple[str, int | str]] = {}
    for step in filters.matching(journal, journal.entries(replace(search, since=None))):
        if (name := _name_of(step.view)) is None:
            continue
        if search.since is None or step.event.timestamp >= search.since:
            in_period[step.event.subject] = name
        elif step.after.is_outstanding or not sees_whole_histories:
            earlier[step.view.id] = step.event.subject, name
        else:
            earlier.pop(step.view.id, None)

    for subject, name in (dict(earlier.values()) | in_period).items():
        words, is_outstanding = standing_in_words(journal, name, search)
        if is_outstanding or subject in in_period:
            yield subject, words


def standing_in_words(journal: JournalReader, name: int | str, until: Search) -> tuple[str, bool]:
    """Says how a record (by id) or a batch (by name) stood, and whether it was outstanding."""
    if isinstance(name, int):
        found = record_view(journal, name, until)
        views = (found.sync, *found.read_backs.values())
        return found.in_words(), any(view.standing.is_outstanding for view in views)
    its = view_of(journal, RetentionBatch(name), until)
    detail = its.trouble.detail if its.trouble else None
    why = f" ({detail.removesuffix('.')})" if detail else ""
    is_on_its_way = its.trouble and RunViews(journal).is_in_hand(its.trouble, until)
    return "on its way to OnBase" if is_on_its_way else f"{its.status}{why}", its.is_open


def _name_of(view: JournaledAggregate) -> int | str | None:
    if isinstance(view, KeywordSync | ReadBack):
        return view.record_id
    return view.name if isinstance(view, RetentionBatch) else None
