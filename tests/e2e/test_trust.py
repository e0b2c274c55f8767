"""The trace, adoption and backups, where a scenario would need files and SQL."""

import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from pathlib import Path

import pytest

import bootstrap
from adapters.store.trace_file import SqliteTraceFile
from adapters.wiring.journal import store_at
from application.errors import TraceError
from application.trust import trust
from application.trust.tracing import Tracing
from domain.journal.trust import is_same_address
from tests import fakes, journals
from tests.doctor import sql
from tests.program import invoke
from tests.world import NEVER_CALLED, World, change, due

removes_an_open_file = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids it")


@pytest.fixture
def used(tmp_path, journal):
    world = World(tmp_path, journal)
    world.queue(change(1))
    world.run("keywords").ok()
    return world


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("https://IMAGING.example:443/Api", True),
        ("https://imaging.example:8443/api/", False),
        ("https://imaging.example/api/test/", False),
        ("https://imaging-test.example/api/", False),
    ],
)
def test_only_the_spelling_of_an_address_may_differ(other, is_same):
    assert is_same_address("https://imaging.example/api/", other) is is_same


def test_the_attempt_is_in_the_trace_before_its_call(used):
    seen = []
    used.imaging.claims = due("05000001B")
    used.faults.add("before call", lambda: seen.append(store_at(used.journal).trace.read()))
    used.run("retention").ok()

    query = "SELECT {position} FROM stored_events WHERE topic = 'RetentionBatch.Attempted'"
    assert [(trace.attempt.position,) for trace in seen] == sql(used.journal, query)


def test_the_trace_only_moves_forward_while_two_jobs_write(used):
    store = store_at(used.journal)

    def write(_):
        positions = []
        with store.write() as journal:
            for _ in range(15):
                journal.seal("run-1")
                Tracing([store.trace], journal, store.name, log=None).sealed()
                positions.append(store.trace.read().seal.position)
        return positions

    with ThreadPoolExecutor() as pool:
        seen = list(pool.map(write, range(2)))
    assert seen == [sorted(positions) for positions in seen]
    with store.read() as journal:
        assert store.trace.read().seal.position == journal.last_position()


@removes_an_open_file
def test_a_journal_that_is_put_back_needs_no_adoption(world):
    world.run("keywords").ok()
    elsewhere = world.journal.rename(world.folder / "elsewhere.db")
    world.run("keywords").failed("missing or empty")
    assert not world.journal.exists()

    elsewhere.rename(world.journal)
    world.run("keywords").ok()


def test_a_journal_that_was_copied_over_during_a_run_stays_stopped(world):
    """Its -wal survives, so it holds the newest events and lacks some before them."""
    world.run("keywords").ok()
    older = world.journal.read_bytes()
    world.queue(*map(change, range(1, 9)))
    world.run("keywords").ok()
    world.imaging.claims = due("05000001B")
    world.faults.add("after call", lambda: world.journal.write_bytes(older), times=1)

    assert world.run("retention").exit_code == 5
    assert world.store.trace.read().went_away
    assert (world.run("retention").exit_code, world.imaging.retained) == (5, [])


@removes_an_open_file
def test_a_journal_that_was_moved_during_a_run_keeps_the_last_reply(world):
    world.imaging.claims = due("05000001B")
    elsewhere = world.folder / "elsewhere.db"
    world.faults.add("after call", lambda: world.journal.rename(elsewhere), times=1)
    world.run("retention").failed("while this run was using it")

    elsewhere.rename(world.journal)
    world.run("retention").failed("went away during a run")
    world.run("verify").ok()
    world.run("adopt", "--reason", "Moved by mistake, and put back").ok()
    world.run("retention").ok()
    assert (world.onbase.archives, world.imaging.retained) == ([["05000001B"]], [1])


@pytest.mark.parametrize("fate", ["deleted", "emptied", "replaced", "log deleted"])
@removes_an_open_file
def test_the_keyword_job_stops_when_its_journal_goes(world, fate):
    world.run("keywords").ok()
    backup = journals.back_up(world.journal)
    action = {
        "deleted": lambda: journals.delete(world.journal),
        "emptied": lambda: journals.empty(world.journal),
        "replaced": lambda: journals.restore(world.journal, backup),
        "log deleted": Path(f"{world.journal}-wal").unlink,
    }[fate]
    world.queue(*map(change, (1, 2, 3)))
    world.faults.add("after call", action, times=1)

    outcome = world.run("keywords", "--keep-going")

    assert (outcome.exit_code, len(world.onbase.updates)) == (5, 1)
    assert "while this run was using it" in outcome.stderr
    assert "Seal:" not in outcome.stdout


def test_jobs_with_settings_of_their_own_keep_their_own_addresses(world):
    world.run("keywords").ok()
    world.settings["imaging"]["url"] = NEVER_CALLED + "alias"
    world.run("retention").failed("last used with Imaging")
    world.run("adopt", "--reason", "Another name for the same server").ok()
    world.run("retention").ok()

    world.settings["imaging"]["url"], retention = NEVER_CALLED, world.settings.pop("retention")
    world.run("adopt", "--reason", "The keyword job's name for it").ok()
    world.run("keywords").ok()
    world.settings["imaging"]["url"], world.settings["retention"] = (
        NEVER_CALLED + "alias",
        retention,
    )
    world.run("retention").ok()


@pytest.mark.parametrize("job", ["keywords", "retention"])
def test_no_number_of_runs_with_broken_settings_hides_the_last_address(world, job, monkeypatch):
    monkeypatch.setattr(trust, "_MOST_FAILED_RUNS_SKIPPED", 2)
    world.run(job).ok()
    world.settings[job]["timeout_s"] = "soon"
    for _ in range(3):
        world.run(job).failed("timeout_s")

    del world.settings[job]["timeout_s"]
    world.settings["imaging"]["url"] = NEVER_CALLED + "production"
    world.run(job).failed("last used with Imaging")


def test_an_adoption_that_was_cut_off_counts_for_nothing(used):
    used.settings["imaging"]["url"] = NEVER_CALLED + "production"
    used.faults.add("after write", fakes.crash, times=1)
    assert used.run("adopt", "--reason", "It has moved").exit_code is None
    used.run("keywords").failed("last used with Imaging")


def test_no_call_is_made_if_the_trace_cannot_be_written(world, monkeypatch):
    world.imaging.claims = due("05000001B")
    unwritable = fakes.raising(lambda: TraceError("the trace cannot be kept."))
    monkeypatch.setattr(SqliteTraceFile, "change", lambda *_: unwritable())
    world.run("retention").failed("trace cannot be kept")
    assert (world.onbase.archives, world.status()["stuck"]) == ([], [])


def test_a_host_with_no_folder_for_a_trace_runs_on_postgresql(tmp_path, postgres_url, monkeypatch):
    (tmp_path / "no-home").touch()
    monkeypatch.setenv(journals.STATE_VARIABLE, str(tmp_path / "no-home"))
    world = World(tmp_path, postgres_url)
    world.imaging.claims = due("05000001B")
    assert world.run("retention").ok().stdout.count("A restore may go unnoticed") == 1
    assert world.imaging.retained == [1]
    assert "adopted" in world.run("adopt", "--reason", "Checked").ok().stdout


def test_an_account_with_no_home_runs_on_postgresql(tmp_path, postgres_url, monkeypatch):
    no_home = fakes.raising(lambda: RuntimeError("could not determine the home directory"))
    monkeypatch.setattr("adapters.store.postgres.user_state_path", lambda *_, **__: no_home())
    world = World(tmp_path, postgres_url)
    assert "no home folder" in world.run("retention").ok().stdout
    world.settings["journal"]["trace_file"] = "host.trace"
    assert "Warning" not in world.run("retention").ok().stdout


def test_an_older_database_is_not_let_in_by_its_old_adoption(tmp_path, postgres_url, request):
    world, (server, _, name) = World(tmp_path, postgres_url), postgres_url.rpartition("/")
    request.addfinalizer(lambda: journals.discard_backup(postgres_url))

    def swap():
        renames = ((name, f"{name}_x"), (f"{name}_backup", name), (f"{name}_x", f"{name}_backup"))
        sql(f"{server}/postgres", *(f"ALTER DATABASE {a} RENAME TO {b}" for a, b in renames))

    world.run("adopt", "--reason", "The first database").ok()
    journals.back_up(postgres_url)
    swap()
    world.run("adopt", "--reason", "Its copy").ok()
    world.run("keywords").ok()
    swap()
    world.run("keywords").failed("restored, rewritten or replaced")


def test_a_standby_does_not_name_its_own_old_batch(tmp_path, postgres_url, monkeypatch, request):
    world = World(tmp_path, postgres_url)
    request.addfinalizer(lambda: journals.discard_backup(postgres_url))
    monkeypatch.setenv(journals.STATE_VARIABLE, str(tmp_path / "standby"))
    world.imaging.claims = due("05000001B")
    world.run("retention").ok()
    journals.restore(postgres_url, journals.back_up(postgres_url))

    error = world.run("retention").failed("not in the database where it was last used").error
    assert "the last tried" not in error
    assert "run status on any other host" in error


def test_a_backup_is_one_private_file_that_a_job_can_run_on(world):
    world.run("keywords").ok()
    before, backup = set(world.folder.iterdir()), world.folder / "night.db"
    world.run("backup", backup).ok()
    assert set(world.folder.iterdir()) - before == {backup}
    assert sys.platform == "win32" or backup.stat().st_mode & 0o777 == 0o600

    journals.restore(world.journal, backup)
    world.run("keywords").ok()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("journal.db", "already exists"),
        ("nowhere/night.db", "not a folder"),
        (".", "is a folder"),
    ],
)
def test_a_backup_goes_only_to_a_new_file(world, name, cause):
    world.run("keywords").ok()
    world.run("backup", world.folder / name).failed(cause)


def test_a_backup_needs_a_journal_in_sqlite(world, postgres_url):
    world.run("backup", world.folder / "night.db").failed("there is no journal")
    invoke("backup", world.folder / "night.db", "--journal", postgres_url).failed("pg_dump")


@pytest.mark.skipif(sys.platform == "win32", reason="splits commands as a POSIX shell does")
def test_the_sandboxs_commands_work_after_each_restart(tmp_path):
    command = [sys.executable, bootstrap.__file__, "sandbox", "--dir", tmp_path, "--records", "12"]
    for start in range(5):
        sizes = ("--claims", str(4 + start), "--seed", str(start // 3))
        with subprocess.Popen([*command, *sizes], stdout=subprocess.PIPE, text=True) as p:
            try:
                lines = takewhile(lambda line: "Ctrl-C" not in line, p.stdout)
                printed = [
                    line.partition("onbase-sync ")[2] for line in lines if "--config" in line
                ]
                assert printed
                for arguments in printed:
                    invoke(*shlex.split(arguments)).ok()
                invoke("replay", "--journal", tmp_path / "journal.db").ok()
            finally:
                p.send_signal(signal.SIGTERM)
        if start == 3:
            journals.delete(tmp_path / "journal.db")
    invoke("verify", "--journal", tmp_path / "earlier-1" / "journal.db").ok()
