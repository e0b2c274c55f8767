"""This module answers the application's questions about the journal, using the index.

`application.ports.journal` says what each question means.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import chain
from typing import Any, get_args

from adapters.store import index
from adapters.store.database import Transaction, select_among
from adapters.store.events import PAGE, SqlEvents, TagSearch
from adapters.store.index import IndexEntry, index_entry, time_at
from application.errors import DamagedJournalError
from application.ports.journal import A, Entry, Extent, Inspected, Search, Waiting
from domain.claim_numbers import ConnectedNumbers
from domain.journal.purge import ClaimsRemoved, Purged
from domain.journal.run import Job, ReadUpTo, Run, Started
from domain.journal.seal import Sealed
from domain.journal.standing import Wait
from domain.keys import Key
from domain.keywords.events import Cleared, HoldsRecord, Listed
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.records import Record
from domain.keywords.relation import Family
from domain.keywords.sync import KeywordSync
from domain.renumberings import claims_renumbered_by
from domain.retention.batch import RetentionBatch
from domain.retention.dates import Completed, RetentionDate


class SqlReader(SqlEvents):
    """This is the `JournalReader` port."""

    # Runs

    def runs_of(
        self,
        job: Job,
        *,
        only_succeeded: bool = False,
        after: int | None = None,
        oldest_first: bool = False,
    ) -> Iterator[Run]:
        tag = index.succeeded_tag(job) if only_succeeded else index.started_tag(job)
        search = TagSearch(tag=tag, first_position=None if after is None else after + 1)
        for _, event in self.entries(search, newest_first=not oldest_first):
            yield self.load(Run(event.run))

    def is_locked(self, job: Job) -> bool:
        return self._is_locked(job)

    def restores(self) -> list[Entry]:
        return list(self.entries(TagSearch(tag=index.RESTORE_TAG)))

    def is_behind_a_trace(self) -> bool:
        return False

    def sensitive_keywords(self) -> frozenset[str]:
        """Each run stores all the names so far, so the last run of each job has them."""
        names: set[str] = set()
        for job in Job:
            starts = TagSearch(tag=index.started_tag(job))
            with suppress(DamagedJournalError):  # a damaged journal can still be read in part
                for _, event in self.entries(starts, newest_first=True, limit=1):
                    names.update(event.sensitive if isinstance(event, Started) else ())
        return frozenset(names)

    def last_purge(self) -> Purged | None:
        latest = self.entries(TagSearch(tag=index.PURGE_TAG), newest_first=True, limit=1)
        return next((event for _, event in latest if isinstance(event, Purged)), None)

    def last_seal_before(self, time: datetime, now: datetime) -> Entry | None:
        # "+ 0" makes the database use the index on time, and not scan by position.
        sql = "SELECT MIN(position + 0) FROM event_index WHERE micros BETWEEN ? AND ?"
        [(first_newer,)] = self._rows(sql, [index.micros(time), index.micros(now)])
        older = Search(kinds=(Sealed,), before=time, last_position=first_newer)
        return next(self.entries(older, newest_first=True, limit=1), None)

    # Keywords

    def outstanding_records(self) -> list[KeywordSync]:
        return self._outstanding(KeywordSync)

    def waiting_records(self) -> list[KeywordSync]:
        return self._outstanding(KeywordSync, is_waiting=True)

    def waiting(self) -> Waiting:
        [(count, *oldest)] = self._rows(
            "SELECT COUNT(waiting_since), MIN(waiting_since), "
            "MIN(CASE WHEN is_securing = 1 THEN waiting_since END) FROM outstanding"
        )
        return Waiting(count, *(None if at is None else index.time_at(at) for at in oldest))

    def records_changing(self, key: Key) -> list[KeywordSync]:
        return self._tagged(KeywordSync, [index.key_change_tag(key)])

    def records_in_doubt(self) -> list[KeywordSync]:
        waits = self.entries(TagSearch(tag=index.OUTWAITED_TAG), newest_first=True, limit=1)
        since = next((stored.position for stored, _ in waits), 0)
        return self._tagged(KeywordSync, [index.DOUBT_TAG], after=since)

    def highest_record(self) -> int | None:
        highest: int | None = self._rows("SELECT MAX(record) FROM record_changes")[0][0]
        return highest

    def versions_of(self, record_id: int) -> set[Record]:
        """A stuck record fails in every run, so this must not read all of its failures.

        Each version came with a Listed or a Cleared, except in format 1, which has no Listed.
        """
        own = Search(history=KeywordSync.create_id(record_id))
        entries: list[Entry] = []
        with suppress(DamagedJournalError):  # whoever reads that event reports it
            entries += self.entries(replace(own, kinds=(Listed, Cleared)))
            first = next((stored for stored, event in entries if isinstance(event, Listed)), None)
            if first is None or first.version > 1:
                until = first.position if first else None
                entries += self.entries(
                    replace(own, kinds=get_args(HoldsRecord), last_position=until)
                )
        return {e.record for _, e in entries if isinstance(e, HoldsRecord) and e.record}

    def callers(self, among: Key | Family) -> Iterator[int]:
        return self._records_with(index.call_trait(among))

    def dismissed_records(self) -> Iterator[int]:
        return self._records_with(index.DISMISSED_TRAIT)

    def outstanding_read_backs(self) -> list[ReadBack]:
        return self._outstanding(ReadBack)

    def read_backs_of(self, record_ids: Iterable[int]) -> list[ReadBack]:
        return self._tagged(ReadBack, map(index.read_back_tag, record_ids))

    def read_back_up_to(self) -> ReadUpTo | None:
        latest = self.entries(TagSearch(tag=index.READ_UP_TO_TAG), newest_first=True, limit=1)
        return next((event for _, event in latest if isinstance(event, ReadUpTo)), None)

    def _records_with(self, trait: str) -> Iterator[int]:
        """Yields record ids from the highest down, one query each, since few are usually needed."""
        sql = "SELECT record FROM record_changes WHERE trait = ? AND record < ? "
        below = 2**63 - 1
        while rows := self._rows(f"{sql} ORDER BY record DESC LIMIT 1", [trait, below]):
            [(below,)] = rows
            yield below

    # Retention

    def open_batches(self) -> list[RetentionBatch]:
        return self._outstanding(RetentionBatch)

    def open_dates(self) -> list[RetentionDate]:
        return self._outstanding(RetentionDate)

    def batches_with_ids(self, retention_ids: Iterable[int]) -> list[RetentionBatch]:
        return self._tagged(RetentionBatch, map(index.retention_id_tag, retention_ids))

    def batches_with_claims(self, numbers: Iterable[str]) -> list[RetentionBatch]:
        return self._tagged(RetentionBatch, map(index.claim_tag, numbers))

    def batch_archived_as(self, document_id: int) -> RetentionBatch | None:
        return next(iter(self._tagged(RetentionBatch, [index.document_tag(document_id)])), None)

    def has_archived(self) -> bool:
        return any(self.entries(TagSearch(tag=index.ARCHIVED_TAG), limit=1))

    def purged_retention_ids(self, among: Iterable[int]) -> set[int]:
        removals = (event for _, event in self.entries(TagSearch(tag=index.PURGED_CLAIMS_TAG)))
        purged = (e.retention_ids for e in removals if isinstance(e, ClaimsRemoved))
        return set(among).intersection(chain.from_iterable(purged))

    def completed_dates(self, since: date) -> set[date]:
        """Format 1 has no Completed events. There, a run that succeeded completed its date."""
        days = set()
        for tag in (index.COMPLETED_TAG, index.succeeded_tag(Job.RETENTION)):
            for _, event in self.entries(TagSearch(tag=tag), newest_first=True):
                day = event.day if isinstance(event, Completed) else self._date_of(event.run)
                if day:
                    days.add(day)
                    if max(day, event.timestamp.date()) < since:
                        break  # older runs are for earlier dates, since none is for a future one
        return days

    def legal_hold_events(self, after: int) -> Iterator[Entry]:
        return self.entries(TagSearch(tag=index.LEGAL_HOLD_TAG, first_position=after + 1))

    def connected_numbers(
        self, numbers: Iterable[str], before: datetime | None = None
    ) -> ConnectedNumbers:
        connected, asked = ConnectedNumbers(), set[str]()
        while tags := set(map(index.renumbering_tag, numbers)) - asked:
            asked |= tags
            numbers = found = list[str]()
            sql = "SELECT DISTINCT position FROM event_tags WHERE tag IN ({})"
            for (position,) in list(select_among(self._database, sql, list(tags))):
                there = Search(first_position=position, last_position=position)
                for _, event in self.entries(there):
                    if before is None or event.timestamp < before:
                        connected.connect(renumbered := claims_renumbered_by(event))
                        found += renumbered
        return connected

    def _date_of(self, run: str) -> date | None:
        started = self.load(Run(run), version=1).started
        return date.fromisoformat(started.settings["date"]) if started else None

    # Finding aggregates

    def _outstanding(self, kind: type[A], *, is_waiting: bool = False) -> list[A]:
        waiting = "IS NOT NULL" if is_waiting else "IS NULL"
        sql = f"SELECT stream FROM outstanding WHERE kind = ? AND waiting_since {waiting}"
        return self._load_all(kind, [stream for (stream,) in self._rows(sql, [kind.KIND])])

    def _tagged(self, kind: type[A], tags: Iterable[str], after: int = 0) -> list[A]:
        rows = select_among(
            self._database,
            f"SELECT DISTINCT e.stream FROM event_tags t CROSS JOIN {self._database.events} e "
            "WHERE e.position = t.position AND t.tag IN ({}) AND t.position > ? AND e.topic LIKE ?",
            list(set(tags)),
            after,
            f"{kind.KIND}.%",
        )
        return self._load_all(kind, {stream for (stream,) in rows})

    def _load_all(self, kind: type[A], streams: Sequence[str] | set[str]) -> list[A]:
        return [each for each in self._histories.load(streams) if isinstance(each, kind)]


class SqlInspector(SqlReader):
    """This is the `JournalInspector` port, which shows `verify` the stored rows and their index."""

    def extent(self) -> Extent:
        # A single statement sees one consistent state, even while a job is writing.
        rows = self._rows(
            f"SELECT (SELECT MAX(position) FROM {self._database.events} e), "
            "(SELECT MAX(position) FROM event_index), (SELECT MAX(position) FROM event_tags), "
            "o.stream, o.kind, o.waiting_since, o.is_securing "
            "FROM (SELECT 1) one LEFT JOIN outstanding o ON 1 = 1"
        )
        last, indexed, tagged = (position or 0 for position in rows[0][:3])
        try:
            outstanding = {
                stream: (kind, None if since is None else Wait(time_at(since), bool(is_securing)))
                for *_, stream, kind, since, is_securing in rows
                if kind
            }
            return Extent(last, max(indexed, tagged, 0), outstanding)
        except (TypeError, OverflowError) as error:
            raise DamagedJournalError(
                "the journal's index holds a position or a time that is no number."
            ) from error

    def inspect(self, last_position: int, on_orphan: Callable[[int], None]) -> Iterator[Inspected]:
        first = -(2**63)
        while True:
            with self._database.transaction(write=False) as transaction:
                rest = Search(first_position=first, last_position=last_position)
                page = self._page(transaction, rest, PAGE)
                if not page:
                    return
                index = _index_between(transaction, first, page[-1].position)
            for stored in page:
                indexed, event = index.pop(stored.position, None), self._decode_or_none(stored)
                yield Inspected(stored, event, event is None or indexed == index_entry(event))
            for position in index:
                on_orphan(position)
            first = page[-1].position + 1

    def wrong_snapshots(self) -> int:
        return self._histories.wrong_snapshots()

    def structural_faults(self) -> list[str]:
        return self._database.structural_faults()


def _index_between(transaction: Transaction, first: int, last: int) -> dict[int, IndexEntry]:
    def rows(columns: str, table: str) -> list[Any]:
        sql = f"SELECT position, {columns} FROM {table} WHERE position BETWEEN ? AND ?"
        return transaction.run(sql, [first, last])

    tags: defaultdict[int, list[str]] = defaultdict(list)
    for position, tag in rows("tag", "event_tags"):
        tags[position].append(tag)
    changes: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for position, record, trait in rows("record, trait", "record_changes"):
        changes[position].append((record, trait))
    index = {
        p: IndexEntry(topic, run, at, frozenset(tags.pop(p, ())), frozenset(changes.pop(p, ())))
        for p, topic, run, at in rows("topic, run, micros", "event_index")
    }
    return index | {p: IndexEntry("", "", 0, frozenset()) for p in (*tags, *changes)}
