"""The records that earlier keyword runs left unfinished, set against today's listing (OPS-006)."""

from collections.abc import Container

from application.ports.journal import JournalReader, Selection
from domain.conflicts import Reach, reach_of
from domain.keyword_events import Sent
from domain.keyword_sync import KeywordSync
from domain.records import Record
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

    def take(self, record_id: int) -> KeywordSync:
        """The record's history so far, which for most is blank."""
        self._already_sent.pop(record_id, None)
        if sync := self._waiting.pop(record_id, None):
            return sync
        blank = KeywordSync(record_id)
        return self._journal.recall(blank) if self._journal else blank

    def went_ahead_of(self, sync: KeywordSync) -> list[Sent]:
        """The calls of later, finished records since a corrected record got stuck.

        They were let through because they did not conflict with it as it was then.
        """
        if not (self._journal and sync.was_corrected and sync.unsent):
            return []
        keyword = canonical(sync.unsent[0].keyword)
        return [
            sent
            for _, sent in self._journal.entries(Selection(topic=Sent.TOPIC, since=sync.open_since))
            if isinstance(sent, Sent)
            and sent.record_id > sync.record_id
            and sent.record_id not in self._listed
            and canonical(sent.instruction.keyword) == keyword
        ]

    def overtaken_by(self, call: Reach) -> list[KeywordSync]:
        """Later records, sent in an earlier run, whose value this call may overwrite. Once each."""
        overtaken = [i for i, later in self._already_sent.items() if later.must_follow(call)]
        for record_id in overtaken:
            del self._already_sent[record_id]
        return [self._waiting[record_id] for record_id in overtaken]
