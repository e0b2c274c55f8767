"""The journal's port, on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest

from adapters.wiring.journal import store_at
from application.errors import AlreadyRunningError, JournalError, NoJournalError
from application.ports.journal import Search
from application.verification.verify import verify
from domain.journal.run import Job
from domain.keywords.decision import DecisionSettings
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from tests.doctor import sql
from tests.world import change, due

SETTINGS = DecisionSettings(True, {"CLAIMS": "Claims Query"})


@pytest.fixture
def store(journal):
    return store_at(journal)


def decided(record, run="run-1"):
    sync = KeywordSync(record.id)
    sync.decide(run, record, SETTINGS)
    return sync


def processed(record, run="run-1"):
    sync = decided(record, run)
    sync.attempt(run, sync.unsent[0])
    sync.confirm_sent(run, sync.unsent[0], 9)
    sync.confirm_marked(run)
    return sync


def test_reading_creates_no_journal(store):
    for _ in range(2):
        with pytest.raises(NoJournalError), store.read():
            pass


def test_events_come_back_exactly_as_they_went_in(store):
    odd = replace(change(1, person="a\x00b" + "9" * 5000, claim="1"), prior_value="\ud800é\x00%s?")
    new = processed(odd).new_events()
    with store.write() as journal:
        journal.append([new])
    with store.read() as journal:
        found = journal.entries(Search(key=odd.keys.person))
        assert [entry.event for entry in found] == new.events


def test_a_conflicting_append_stores_nothing(store):
    with store.write() as journal:
        journal.append([decided(change(1)).new_events()])
        with pytest.raises(JournalError):
            journal.append([decided(change(2)).new_events(), decided(change(1)).new_events()])
        assert journal.count(Search()) == 1
        assert [sync.record_id for sync in journal.outstanding_records()] == [1]


def test_open_work_and_batches_by_id_are_found(store):
    batch = RetentionBatch("b")
    batch.plan("run-1", date(2026, 3, 1), 100, due("1B", "2B"))
    with store.write() as journal:
        for subject in (processed(change(1)), decided(change(2)), batch):
            journal.append([subject.new_events()])

        assert [sync.record_id for sync in journal.outstanding_records()] == [2]
        assert [found.claims for found in journal.open_batches()] == [batch.claims]
        ids = reversed(range(2, 900))
        assert [found.name for found in journal.batches_with_ids(ids)] == ["b"]
        assert journal.load(KeywordSync(1), version=3).state.is_settled


@pytest.mark.parametrize("ids", [(9, 5, 2), (5, 9, 2), (2, 5, 9)])
def test_the_highest_record_sent_is_found_whatever_its_keyword(store, ids):
    with store.write() as journal:
        journal.append([decided(change(70)).new_events()])
        assert journal.highest_record() is None

        for record_id, keyword in zip(ids, ("ADJUSTER", "INSURED", "UNIT"), strict=True):
            journal.append([processed(change(record_id, keyword)).new_events()])
        assert journal.highest_record() == 9


def test_searchs_hold_across_pages(store, monkeypatch):
    monkeypatch.setattr("adapters.store.events.PAGE", 3)
    changes = [processed(change(n), f"run-{n % 2}").new_events() for n in range(1, 6)]
    events = [event for each in changes for event in each.events]
    since, before = events[5].timestamp, events[15].timestamp
    expected = {
        Search(): events,
        Search(history=KeywordSync.create_id(2)): events[4:8],
        Search(key=" 7000003a"): events[8:12],
        Search(rule="BR-OBKS-010"): events[3::4],
        Search(run="run-0"): events[4:8] + events[12:16],
        Search(since=since, before=before): events[5:15],
        Search(run="run-0", since=since, last_position=14): events[5:8] + events[12:14],
        Search(key="7000002A", since=since): events[5:8],
        Search(before=events[0].timestamp): [],
    }
    with store.write() as journal:
        journal.append(changes)
        for search, wanted in expected.items():
            assert [entry.event for entry in journal.entries(search)] == wanted
            newest = journal.entries(search, newest_first=True, limit=4)
            assert [entry.event for entry in newest] == wanted[::-1][:4]
            assert journal.count(search) == len(wanted)


def test_a_lock_is_for_one_job_and_ends_with_its_holder(store):
    with store.lock(Job.KEYWORDS) as held, store.lock(Job.RETENTION):
        with pytest.raises(AlreadyRunningError), store.lock(Job.KEYWORDS):
            pass
        held.confirm()
    with store.lock(Job.KEYWORDS) as again:
        again.confirm()


def test_two_writers_create_and_seal_one_journal_while_it_is_verified(store):
    def write(first):
        with store.write() as journal:
            for record_id in range(first, first + 25):
                journal.append([processed(change(record_id)).new_events()])
                journal.seal("run-1")

    def check():
        with store.read() as journal:
            return verify(journal, None)

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write, first) for first in (100, 200)]
        with store.write():
            pass
        while not all(writer.done() for writer in writers):
            assert check().findings == []
    assert [writer.result() for writer in writers] == [None, None]
    assert (check().findings, check().seals, check().events) == ([], 50, 250)


def test_a_newer_format_is_refused(store, journal):
    with store.write():
        sql(journal, "UPDATE journal_format SET version = 4")
    for opening in (store.read, store.write):
        with pytest.raises(JournalError, match="format version 4, which is newer"), opening():
            pass


def test_another_programs_events_are_left_alone(store, journal):
    sql(journal, "CREATE TABLE stored_events (n INTEGER)", "INSERT INTO stored_events VALUES (1)")
    for opening in (store.read, store.write):
        with pytest.raises(JournalError, match="another program's database"), opening():
            pass
