"""What a purge removes and keeps, and that everything works afterwards, on both stores."""

import hashlib
import json
import os
import random
import shutil
import sqlite3
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import count

import openpyxl
import pytest

from adapters.wiring.journal import store_at
from application.errors import JournalError
from application.verification.verify import verify
from domain.journal.run import Job
from domain.retention.claims import DueClaim
from tests import fakes, journals
from tests.doctor import sql
from tests.fake_documents import read_back_settings
from tests.steps.purge import DAY_S, bytes_on_disk, purge
from tests.steps.seals import sign_with
from tests.steps.upgrade import GOLDEN
from tests.world import World, change, due

EVENTS = (
    "SELECT {position}, originator_id, originator_version, topic, state FROM stored_events "
    "ORDER BY 1"
)
REASON = ("--reason", "Ticket 4411")


class Site(World):
    """Begins three years ago, and keeps the log of every run."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.clock.skipped_s = -3 * 365 * DAY_S
        self.log = self.folder / "all.log"

    def run(self, *arguments):
        self.wait(seconds=2)
        outcome = super().run(*arguments)
        with self.log.open("a") as log:
            log.write(outcome.stdout)
        return outcome

    def wait(self, **time):
        self.clock.skipped_s += timedelta(**time).total_seconds()

    def send(self, *records):
        self.queue(*records)
        return self.run("keywords", "--keep-going")

    def archive(self, ids, *options):
        self.imaging.claims = [DueClaim(n, f"{n:08}B", "2019-03-01") for n in ids]
        return self.run("retention", *options)

    def day(self, days_back):
        return (self.clock.now() - timedelta(days=days_back)).date()

    def rows(self):
        return sql(self.journal, EVENTS)

    def holds(self, text):
        return any(text.encode() in bytes(state) for *_, state in self.rows())

    def history(self, *filters):
        """After a purge, a note about it goes to stderr."""
        return self.read("history", "--json", *filters).objects

    def problems(self):
        [status] = self.read("status", "--json").objects
        return [problem | {"age_s": None} for problem in status["stuck"]]

    def passes_every_check(self):
        self.read("verify", "--log", self.log).ok()
        self.read("replay").ok()
        for command, name in (("report", "report.xlsx"), ("export", "events.jsonl")):
            self.read(command, "--output", self.folder / name, "--log", self.log).ok()


def with_old_work(site):
    site.send(change(1, to="Zyzzyva"), change(2, to="Zyzzyva")).ok()
    site.imaging.claims = due("05000001B", "05000002B")
    site.run("retention").ok()
    for _ in range(2):
        site.send().ok()
    return site


def years_later(site):
    """With a run of each job, so that the old ones are not the last."""
    site.wait(days=3 * 365 - 1)
    site.send(change(100))
    site.run("retention")
    return site


@pytest.fixture
def site(tmp_path):
    return with_old_work(Site(tmp_path))


@pytest.fixture
def either(tmp_path, journal):
    return with_old_work(Site(tmp_path, journal))


# What goes, and what works afterwards


def test_old_histories_go_and_everything_still_works(either):
    site = years_later(either)
    before = site.rows()

    outcome = purge(site).ok()

    assert "the histories of 2 records, 1 batch and 2 runs" in outcome.stdout
    assert not any(map(site.holds, ("Zyzzyva", "ZYZZYVA", "7000001A", "05000001B")))
    remaining = [row for row in site.rows() if row[0] <= before[-1][0]]
    assert set(remaining) < set(before)  # with the positions and the bytes that they had
    site.passes_every_check()
    site.status()

    site.send(change(101)).ok()
    site.archive([3]).ok()
    assert (site.imaging.marks[-1], site.onbase.archives[-1]) == (101, ["00000003B"])
    site.run("reindex").ok()
    site.passes_every_check()


def test_a_purged_journal_can_be_backed_up_and_restored(site):
    purge(years_later(site)).ok()
    site.read("backup", site.folder / "copy.db").ok()
    journals.restore(site.journal, site.folder / "copy.db")

    site.send(change(101)).ok()
    site.passes_every_check()


def test_the_purged_values_are_in_none_of_sqlites_files(tmp_path, monkeypatch):
    """Debian's SQLite overwrites what it deletes, and the one that Windows has does not."""
    connect = sqlite3.connect

    def without_secure_delete(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", without_secure_delete)
    site = with_old_work(Site(tmp_path))
    site.send(*(change(n, to="Zyzzyva") for n in range(3, 90))).ok()
    site.run("reindex").ok()  # leaves the old index in free pages
    years_later(site)
    size = site.journal.stat().st_size

    with site.store.read() as console:  # while it is open, the write-ahead log stays
        console.last_position()
        purge(site).ok()
        on_disk = bytes_on_disk(site).upper()

    assert [value for value in (b"ZYZZYVA", b"7000001A", b"5000001B") if value in on_disk] == []
    assert b"7000100A" in on_disk
    assert site.journal.stat().st_size < size / 2


def test_postgresql_rewrites_its_table_or_says_that_it_may_not(tmp_path, postgres_url):
    site = years_later(with_old_work(Site(tmp_path, postgres_url)))
    its_file = "SELECT pg_relation_filenode('stored_events')"
    before = sql(postgres_url, its_file)

    with pytest.raises(JournalError, match="cannot be compacted"):
        store_at(f"{postgres_url}?options=-c%20role%3Dpg_read_all_data").compact()
    assert sql(postgres_url, its_file) == before

    purge(site).ok()
    assert sql(postgres_url, its_file) != before


def test_positions_survive_a_dump_and_a_reload(site):
    """That is how a VACUUM may behave, and what a database administrator may do."""
    purge(years_later(site)).ok()
    source, copy = sqlite3.connect(site.journal), sqlite3.connect(site.folder / "reloaded.db")
    copy.executescript("\n".join(source.iterdump()))
    source.close(), copy.close()
    assert sql(site.folder / "reloaded.db", EVENTS) == site.rows()


@pytest.mark.parametrize("golden", ["format-1", "format-1-open-work", "format-2"])
def test_a_journal_of_an_earlier_format(tmp_path, golden):
    site = Site(tmp_path)
    shutil.copy(GOLDEN / f"{golden}.db", site.journal)
    site.log.write_text(f"Seal: {(GOLDEN / f'{golden}.txt').read_text()}")
    site.wait(days=8 * 365)
    site.run("adopt", *REASON).ok()
    holds = site.read("legal-hold", "list").ok().stdout
    problems = site.problems()

    assert "Removed" in purge(site).ok().stdout

    assert site.read("legal-hold", "list").ok().stdout == holds
    assert site.problems() == problems
    site.passes_every_check()
    site.send(change(5000))
    site.archive([5000])
    assert (site.imaging.marks[-1], site.onbase.archives[-1]) == (5000, ["00005000B"])
    site.passes_every_check()


def test_a_dry_run_says_the_same_and_changes_nothing(either):
    before = years_later(either).rows()

    told = purge(either, "--dry-run").ok().lines

    assert either.rows() == before
    assert told[0].replace("Would remove", "Removed") in purge(either).ok().lines


def test_a_second_purge(either):
    site = either
    site.run("legal-hold", "add", "7000001A", *REASON).ok()
    purge(years_later(site)).ok()
    events = len(site.rows())

    assert "nothing to purge" in purge(site).ok().stdout
    assert "already purged up to" in purge(site, days_back=2000).ok().stdout
    assert len(site.rows()) == events

    site.run("legal-hold", "remove", "7000001A", *REASON).ok()
    assert "1 record," in purge(site).ok().stdout
    assert not site.holds("Zyzzyva")
    site.passes_every_check()
    site.send(change(2)).failed("purged")  # the first purge removed the higher id
    site.imaging.records.clear()
    site.run("dismiss", 2, *REASON).ok()
    site.send()

    site.wait(days=3 * 365)
    purge(site).ok()
    assert not any(map(site.holds, ("7000001A", "7000100A")))
    site.passes_every_check()
    site.imaging.retention_marks.clear()
    site.run("retention").failed("was sent for deletion before")


# What stays


def test_what_is_open_or_has_a_problem_stays(either):
    site = either
    site.faults.add("before call", fakes.refuse("OnBase"), "7000003A")
    site.faults.add("before call", fakes.refuse("OnBase"), "7000004A")
    site.faults.add("after call", fakes.lose_reply, "00000009B")
    site.send(change(3), change(4))
    del site.imaging.records[4]  # withdrawn unsent: ended, and yet a problem
    site.send()
    site.archive([9])
    site.wait(days=3 * 365)
    problems = site.problems()

    purge(site).ok()

    assert site.problems() == problems
    assert all(map(site.holds, ("7000003A", "7000004A", "00000009B")))
    assert not site.holds("7000001A")
    site.passes_every_check()


def test_a_history_that_crosses_the_cut_stays_whole(site):
    site.faults.add("before call", fakes.refuse("OnBase"), "7000003A", times=1)
    site.send(change(3))
    years_later(site)
    events = site.history("--record", 3)

    purge(site).ok()

    assert site.history("--record", 3) == events != []
    site.passes_every_check()


def test_no_hold_is_lost_and_a_held_claims_history_stays(either):
    site = either
    site.send(
        replace(change(3, "CLAIM NUMBER", to="8000002A", claim="7000002A"), prior_value="7000002A")
    )
    site.run("legal-hold", "add", "8000002a", "9-B", *REASON).ok()
    site.run("legal-hold", "add", "5000001B", *REASON)  # too late
    site.archive([9]).ok()
    years_later(site)

    def answers():
        histories = [site.history("--key", key) for key in ("7000002A", "05000001B", "9B")]
        return site.read("legal-hold", "list").ok().stdout, *histories

    before = answers()

    purge(site).ok()

    assert answers() == before
    assert all(before)
    assert not site.holds("7000001A")
    site.archive([9]).ok()
    assert ["00000009B"] not in site.onbase.archives
    site.passes_every_check()


def test_a_claim_that_is_only_in_the_hold_file_stays(site):
    years_later(site)
    site.settings["retention"]["legal_hold_file"] = "holds.csv"
    purge(site).failed("retention.legal_hold_file")
    (site.folder / "holds.csv").write_text("Claim Number\n7000001A\n")

    purge(site).ok()

    assert (site.holds("7000001A"), site.holds("7000002A")) == (True, False)


def test_a_call_stays_until_it_is_proved(site):
    site.settings["readback"] = read_back_settings(site.folder)
    site.documents.lose("7000003A", 1)
    site.send(change(3), change(4)).ok()
    assert site.run("confirm").exit_code == 4
    site.send(change(5)).ok()  # which no confirm has read
    site.wait(days=3 * 365)

    purge(site).ok()

    assert [site.holds(f"700000{n}A") for n in (3, 4, 5)] == [True, False, True]
    site.run("confirm", "--repair")
    assert [call.key.value for call in site.instructions].count("7000003A") == 1
    assert site.history("--record", 5)[-1]["event"] == "Confirmed"
    site.run("waive", 3, *REASON).ok()
    site.passes_every_check()


def test_a_keyword_that_only_a_purged_run_named_stays_masked(site):
    site.settings["keywords"]["sensitive"] = ["ADJUSTER"]
    site.run("legal-hold", "add", "9B", *REASON).ok()
    del site.settings["keywords"]["sensitive"]
    site.run("legal-hold", "remove", "9B", *REASON).ok()
    site.wait(days=3 * 365)
    (site.folder / "holds.csv").write_text("Claim Number\n7000001A\n")
    site.settings["retention"]["legal_hold_file"] = "holds.csv"

    purge(site).ok()

    assert site.holds("Zyzzyva")
    assert "Zyzzyva" not in site.read("history").ok().stdout


def test_a_hold_placed_after_the_purge_covers_an_old_renumbering(site):
    renumbering = change(3, "CLAIM NUMBER", to="00000009B", claim="7000002A")
    site.send(replace(renumbering, prior_value="7000002A")).ok()
    purge(years_later(site)).ok()

    placed = site.run("legal-hold", "add", "7000002A", *REASON).ok()
    site.archive([9]).ok()

    assert ["00000009B"] not in site.onbase.archives
    assert "purged" in placed.stdout  # so it cannot tell whether the hold came too late


@pytest.mark.parametrize("runs_since", [0, 2])
@pytest.mark.parametrize(("options", "limit"), [((), 1200), (("--approve", 400), 500)])
def test_the_brake_is_as_it_was(site, options, limit, runs_since):
    site.archive(range(10, 410), *options).ok()
    site.wait(days=3 * 365)
    for _ in range(runs_since):
        site.archive([]).ok()

    purge(site).ok()

    assert not site.holds("00000010B")
    site.archive(range(1000, 1001 + limit)).failed(f"{limit:,}")
    site.archive(range(1000, 1000 + limit)).ok()
    site.read("replay").ok()


def test_replay_judges_a_run_by_the_brake_of_its_time(site):
    site.archive(range(10, 410)).ok()
    site.wait(days=3 * 365)
    site.archive(range(1000, 1600)).ok()
    for _ in range(60):
        site.archive([]).ok()

    purge(site).ok()

    site.read("replay").ok()


def test_a_missed_date_is_still_noticed(site):
    site.wait(days=3 * 365)
    purge(site).ok()
    site.imaging.lists_exact_date = True
    site.imaging.due_on[9] = site.day(days_back=5)

    site.archive([9]).failed(str(site.day(days_back=5)))


def test_a_restore_before_the_cut_is_still_explained(site):
    backup = journals.back_up(site.journal)
    lost = site.send().seal
    journals.restore(site.journal, backup)
    site.run("adopt", *REASON).ok()
    site.send().ok()

    purge(years_later(site)).ok()

    assert f"Lost: {lost}" in site.read("verify", "--log", site.log).ok().stdout


def test_a_wrong_clock_does_not_move_the_cut_forward(site):
    years_later(site)
    site.clock.error_s = -10 * 365 * DAY_S
    site.send()
    site.clock.error_s = 0

    purge(site).ok()

    assert site.holds("7000100A")


@pytest.mark.parametrize("seed", range(4))
def test_a_purge_changes_no_problem_or_hold_of_a_random_history(tmp_path, seed):
    site, chance, ids = Site(tmp_path), random.Random(seed), count(1)
    site.settings["readback"] = read_back_settings(site.folder)

    def claim():
        return f"{chance.randint(1, 9):08}B"

    def trouble():
        point = chance.choice(["before call", "after call", "before mark"])
        action = chance.choice([fakes.refuse("It"), fakes.lose_reply, fakes.crash])
        site.faults.add(point, action, times=chance.choice([1, 1, 5]))

    def renumber():
        old = claim()
        site.send(replace(change(next(ids), "CLAIM NUMBER", claim(), claim=old), prior_value=old))

    actions = [
        *[lambda: site.send(change(next(ids), to=chance.choice("XY"), claim=claim()))] * 4,
        *[lambda: site.archive(chance.sample(range(1, 30), 2), "--keep-going")] * 2,
        lambda: site.run("confirm", "--repair"),
        lambda: site.run("legal-hold", chance.choice(["add", "remove"]), claim(), *REASON),
        lambda: site.run("dismiss", min(site.imaging.records, default=1), *REASON),
        lambda: site.documents.lose(claim(), 1),
        trouble,
        renumber,
    ]

    def standing():
        return site.problems(), site.read("legal-hold", "list").stdout

    site.send().ok()
    for _ in range(2):
        for _ in range(20):
            chance.choice(actions)()
            site.wait(days=chance.choice([0, 0, 1, 120]))
        before = standing()
        purge(site, days_back=370).ok()
        assert standing() == before
        site.passes_every_check()


# What comes back


def test_an_old_id_fails_until_it_is_dismissed(either):
    purge(years_later(either)).ok()
    calls = len(either.instructions)

    for _ in range(2):
        either.send(change(2)).failed("purged")
    either.run("dismiss", 2, *REASON).ok()
    either.send(change(3)).ok()

    assert [call.key.value for call in either.instructions[calls:]] == ["7000003A"]
    assert either.imaging.marks[-2:] == [2, 3]
    either.passes_every_check()


def test_a_kept_record_is_not_sent_over_a_purged_newer_one(site):
    site.run("legal-hold", "add", "7000001A", *REASON).ok()
    purge(years_later(site)).ok()
    calls = len(site.instructions)

    for record in (1, 2):  # the first was kept, and the second was not
        site.run("resend", "--record", record, *REASON).failed("purged")

    assert len(site.instructions) == calls


def test_one_old_record_with_a_huge_id_does_not_fail_every_new_one(site):
    site.send(change(999_999)).ok()
    purge(years_later(site)).ok()
    site.send(change(101)).ok()


@pytest.mark.parametrize("number", ["05000001B", "06000007B"], ids=["same claim", "id reused"])
def test_an_archived_id_is_neither_archived_nor_marked_again(either, number):
    purge(years_later(either)).ok()
    either.imaging.retention_marks.clear()
    either.imaging.claims = [DueClaim(1, number, "2019-03-01"), DueClaim(7, "7B", "2019-03-01")]

    either.run("retention", "--keep-going").failed("was sent for deletion before")

    assert (either.onbase.archives[1:], either.imaging.retained) == ([["7B"]], [7])


# The trace and the locks


def test_a_trace_from_before_the_cut_still_matches(site):
    """As that of a standby host does, which has not run for years."""
    trace = site.folder / ".journal.db.trace"
    site.archive([5]).ok()
    old_trace = trace.read_bytes()
    site.send().ok()
    purge(years_later(site)).ok()

    trace.write_bytes(old_trace)

    site.archive([6]).ok()


def test_a_backup_from_before_the_purge_is_noticed_and_cannot_be_purged(site):
    backup = journals.back_up(years_later(site).journal)
    purge(site).ok()
    journals.restore(site.journal, backup)

    site.send().failed("may be the wrong one")
    purge(site).failed("may be the wrong one")


@pytest.mark.parametrize("job", sorted({job.lock for job in Job} - {Job.UPGRADE}))
def test_it_overlaps_no_other_run(site, job):
    before = years_later(site).rows()
    with store_at(site.journal).lock(job):
        purge(site).failed("holds the journal's lock", exit_code=3)
    assert site.rows() == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
def test_a_kill_at_any_statement_leaves_the_journal_whole(site, tmp_path_factory):
    years_later(site)
    original = shutil.copytree(site.folder, tmp_path_factory.mktemp("original") / "site")
    outcomes = set()

    for nth in count(1):
        journals.delete(site.journal)
        shutil.copytree(original, site.folder, dirs_exist_ok=True)
        if not is_killed_at_change(nth, lambda: purge(site)):
            break
        site.read("verify", "--log", site.log).ok()
        outcomes.add(site.holds("Zyzzyva"))
        purge(site).ok()
        assert b"Zyzzyva" not in bytes_on_disk(site)
        site.send().ok()

    assert outcomes == {True, False}


def is_killed_at_change(nth, action):
    """Ends a child process at once, as the nth different statement that writes is begun."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    connect, seen = sqlite3.connect, []

    def kill_in_time(statement):
        kind = statement.split()[:3]
        if kind[0] not in ("SELECT", "BEGIN", "ROLLBACK", "--") and seen[-1:] != [kind]:
            seen.append(kind)
            if len(seen) == nth:
                os._exit(9)

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(kill_in_time)
        return connection

    try:
        sqlite3.connect = traced
        action()
    finally:
        os._exit(0)


def test_a_failure_in_the_middle_changes_nothing(either, monkeypatch):
    before = years_later(either).rows()
    monkeypatch.setattr("domain.journal.purge.Purge.complete", lambda *_, **__: fakes.crash())

    assert purge(either).exit_code is None

    assert either.rows() == before
    either.read("verify").ok()


def test_a_reader_that_keeps_the_old_pages_is_reported(site, monkeypatch):
    years_later(site)
    monkeypatch.setattr("adapters.store.sqlite._BUSY_S", 0.05)
    reader = sqlite3.connect(site.journal, isolation_level=None)
    reader.executescript("BEGIN; SELECT COUNT(*) FROM stored_events")

    outcome = purge(site)

    assert outcome.exit_code == 5
    assert "Run the same purge again" in outcome.stderr
    reader.close()
    purge(site).ok()
    assert b"Zyzzyva" not in bytes_on_disk(site)


def test_a_purge_during_a_verification_is_not_called_tampering(site, monkeypatch):
    monkeypatch.setattr("adapters.store.reader.PAGE", 5)
    years_later(site)
    purges = []

    def purge_once(_):
        if not purges:
            purges.append(None)
            purge(site).ok()

    with site.store.read() as journal, pytest.raises(JournalError, match="purged while"):
        verify(journal, None, purge_once)


@pytest.mark.parametrize(
    ("before", "cause"),
    [("last year", "YYYY-MM-DD"), ("2020-02-30", "YYYY-MM-DD"), ("9999-12-31", "a year back")],
)
def test_a_wrong_date_is_refused(site, before, cause):
    site.run("purge", "--before", before, *REASON).failed(cause, exit_code=1)


def test_it_creates_no_journal(world):
    purge(world).failed("there is no journal")
    assert not world.journal.exists()


# The evidence


def test_a_change_to_a_kept_event_of_any_kind_is_found(either):
    site = either
    site.run("legal-hold", "add", "7000001A", *REASON).ok()
    purge(years_later(site)).ok()
    sql(site.journal, "CREATE TABLE original AS SELECT *, {position} AS place FROM stored_events")
    columns = "originator_id, originator_version, topic, state"

    first_of_each_kind = {topic: position for position, _, _, topic, _ in reversed(site.rows())}

    for position in first_of_each_kind.values():
        at = f"WHERE {{position}} = {position}"
        for edit in (
            "UPDATE stored_events SET originator_version = 77",
            "DELETE FROM stored_events",
        ):
            sql(site.journal, f"{edit} {at}")
            assert site.read("verify").exit_code == 4, (edit, position)
            sql(
                site.journal,
                f"DELETE FROM stored_events {at}",
                f"INSERT INTO stored_events ({columns}, {{position}}) "
                f"SELECT {columns}, place FROM original WHERE place = {position}",
            )
    site.read("verify").ok()


def test_a_kept_value_cannot_be_edited_nor_the_edit_purged_away(site):
    site.run("legal-hold", "add", "7000001A", *REASON).ok()
    purge(years_later(site)).ok()
    sql(
        site.journal,
        "UPDATE stored_events SET state = CAST(replace(state, 'Zyzzyva', 'Mallory') AS BLOB)",
    )
    site.wait(days=3 * 365)
    before = site.rows()

    site.read("verify").failed("The digest of the purge", exit_code=4)
    assert purge(site).exit_code == 4
    assert site.rows() == before


def test_the_manuals_recipe_gives_the_digest(site):
    purge(years_later(site)).ok()
    [purged] = [json.loads(state) for *_, topic, state in site.rows() if topic == "Purge.Purged"]
    kept = b"".join(
        f"{position} {stream} {version} {topic} {len(state)}\n".encode() + state
        for position, stream, version, topic, state in site.rows()
        if position <= purged["cut_position"]
    )
    assert hashlib.sha256(kept).hexdigest() == purged["kept_digest"]


def test_a_removed_seal_is_purged_and_any_other_fails(site):
    old = site.send().seal
    cut = site.send().seal
    newest = purge(years_later(site)).ok().seal

    assert "Purged: 1 given seal" in site.read("verify", "--seal", old).ok().stdout
    assert "for all before it." in site.read("verify", "--seal", newest).ok().stdout
    assert "for all before it" not in site.read("verify", "--seal", cut).ok().stdout
    site.read("verify", "--seal", f"{old} {'a' * 64}").failed("a" * 64, exit_code=4)


def test_a_recent_seal_cannot_be_passed_off_as_purged(site):
    old = site.send().seal
    site.send()
    purge(years_later(site)).ok()
    site.log.write_text(f"Run: {site.clock.now():%Y%m%d-%H%M%S}-abcdef\nSeal: {old}")

    site.read("verify", "--log", site.log).failed(old, exit_code=4)


def test_signatures_hold_across_a_purge(tmp_path):
    site = Site(tmp_path)
    public = sign_with(site, "site")
    purge(years_later(with_old_work(site))).ok()
    site.read("verify", "--public-key", public).ok()


def test_whatever_an_auditor_reads_states_the_purge(site):
    purge(years_later(site)).ok()
    site.passes_every_check()
    summary = openpyxl.load_workbook(site.folder / "report.xlsx").worksheets[0]

    for text in (
        site.read("verify").stdout,
        site.read("history", "--key", "7000001A").stdout,
        site.read("history", "--record", 1).stdout,
        str(list(summary.values)),
        (site.folder / "events.jsonl").read_text(),
    ):
        assert "The journal was purged" in text


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_period_that_begins_before_the_cut_is_refused(site, command):
    purge(years_later(site)).ok()
    output = ("--output", site.folder / "evidence.xlsx")

    site.read(command, *output, "--since", site.day(1200)).failed("purged", exit_code=1)
    site.read(command, *output, "--until", site.day(1200)).failed("purged", exit_code=1)
    site.read(command, *output, "--since", site.day(730)).ok()


def test_a_later_periods_report_is_as_it_was(site):
    site.faults.add("before call", fakes.refuse("OnBase"), "7000003A", times=1)
    site.send(change(3))
    site.settings["keywords"]["sleep_ms"] = 1
    years_later(site)
    assert site.run("legal-hold", "add", "05000001B", *REASON).exit_code  # it comes too late
    site.run("legal-hold", "remove", "05000001B", *REASON).ok()
    site.wait(days=2)
    period = ("--since", site.day(730), "--until", site.day(1))

    def sheets():
        site.read("report", "--output", site.folder / "report.xlsx", *period).ok()
        book = openpyxl.load_workbook(site.folder / "report.xlsx")
        return {sheet.title: Counter(sheet.values) for sheet in book.worksheets[1:]}

    before = sheets()
    purge(site).ok()

    assert sheets() == before
