"""The records that earlier keyword runs left unfinished, set against today's listing (OPS-006)."""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from itertools import islice

from application.ports.journal import JournalReader, Selection
from domain.keys import QUERY_TYPES, KeyType
from domain.keywords.conflicts import Reach, reach_of
from domain.keywords.events import Sent
from domain.keywords.records import Record
from domain.keywords.sync import KeywordSync
from domain.text import canonical


class Leftovers:
    def __init__(self, journal: JournalReader | None, listed: Container[int]) -> None:
        self.vanished: list[KeywordSync] = []  # unsettled, and no longer listed
        self.owed_a_mark: dict[int, Record] = {}  # settled, and no longer listed
        self._journal = journal
        self._listed = listed
        self._waiting: dict[int, KeywordSync] = {}
        self._already_sent: dict[int, Reach] = {}

        for sync in journal.unfinished(KeywordSync) if journal else ():
            self._waiting[sync.record_id] = sync
            if sync.record_id in listed:
                if sync.record and sync.sent and not sync.dismissed:
                    self._already_sent[sync.record_id] = reach_of(sync.record)
            elif sync.record and sync.is_settled:
                self.owed_a_mark[sync.record_id] = sync.record
            else:
                self.vanished.append(sync)
        waiting = self._waiting.values()
        self._stuck_since = min((s.open_since for s in waiting if s.open_since), default=None)

    def take(self, record_id: int) -> KeywordSync:
        """The record's history so far, which for most is blank."""
        self._already_sent.pop(record_id, None)
        if sync := self._waiting.pop(record_id, None):
            return sync
        blank = KeywordSync(record_id)
        return self._journal.recall(blank) if self._journal else blank

    def went_ahead_of(self, sync: KeywordSync) -> list[Sent]:
        """The newest rival calls of later, finished records, since a corrected one got stuck.

        They were let through because they did not conflict with it as it was then.
        """
        if not (sync.was_corrected and sync.open_since):
            return []
        stuck_since = sync.open_since

        def newest(calls: list[Sent]) -> list[Sent]:
            later = (c for c in reversed(calls) if c.record_id > sync.record_id)
            return list(islice((c for c in later if c.timestamp >= stuck_since), 1))

        found = []
        for call in sync.unsent:
            keyword, key = canonical(call.keyword), canonical(call.key.value)
            for key_type in QUERY_TYPES:  # a key of another type may find any of its documents
                own = key if key_type is call.key.type else None
                found += newest(self._finished_calls.get((keyword, key_type, own), []))
        return found

    @cached_property
    def _finished_calls(self) -> dict[tuple[str, KeyType, str | None], list[Sent]]:
        """Read once, since one change of settings can correct thousands of records.

        Each call is filed under its key, and under None for any key of its type.
        """
        calls = defaultdict(list)
        period = Selection(topic=Sent.TOPIC, since=self._stuck_since)
        for _, sent in self._journal.entries(period) if self._journal else ():
            if isinstance(sent, Sent) and sent.record_id not in self._listed:
                keyword, key = canonical(sent.instruction.keyword), sent.instruction.key
                for value in (canonical(key.value), None):
                    calls[keyword, key.type, value].append(sent)
        return dict(calls)

    def overtaken_by(self, call: Reach) -> list[KeywordSync]:
        """Later records, sent in an earlier run, whose value this call may overwrite. Once each."""
        overtaken = [i for i, later in self._already_sent.items() if later.must_follow(call)]
        for record_id in overtaken:
            del self._already_sent[record_id]
        return [self._waiting[record_id] for record_id in overtaken]
