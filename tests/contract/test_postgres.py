"""PostgreSQL as sites really run it: behind PgBouncer, managed, and named in several ways."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from adapters.store.postgres_connection import PostgresServer
from adapters.wiring.journal import store_at
from application.errors import AlreadyRunningError, LockLostError
from domain.journal.run import Job
from tests.conftest import needs
from tests.site import backlog


def run_sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


@pytest.fixture
def pgbouncer(postgres_url, stack):
    """Starts PgBouncer in front of the test's database, and returns the URL through it."""
    program = shutil.which("pgbouncer") or needs("pgbouncer is not on the PATH")
    server = conninfo_to_dict(postgres_url)

    def start(**settings):
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
        lines = [
            "[databases]",
            "journal = " + " ".join(f"{name}={value}" for name, value in server.items()),
            "[pgbouncer]",
            "auth_type = any",
            *(f"{name} = {value}" for name, value in settings.items()),
        ]
        (folder / "pgbouncer.ini").write_text("\n".join(lines))
        account = ["--user", "nobody"] if os.geteuid() == 0 else []  # it will not run as root
        process = stack.enter_context(
            subprocess.Popen([program, "--quiet", *account, folder / "pgbouncer.ini"])
        )
        stack.callback(process.terminate)
        while process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return f"postgresql://{server['user']}@127.0.0.1:{port}/journal"
            time.sleep(0.02)
        pytest.fail("PgBouncer did not start")

    return start


def test_session_pooling_serves_both_jobs_and_keeps_the_lock(start_site, pgbouncer):
    url = pgbouncer(pool_mode="session")
    site = start_site(backlog(records=8, claims=2), url)

    for command in ("check", "keywords", "retention", "verify", "keywords"):
        site.run(command).ok()

    assert (len(site.imaging.marks), site.retained) == (8, [1, 2])
    with store_at(url).lock(Job.KEYWORDS), pytest.raises(AlreadyRunningError):
        store_at(url).lock(Job.KEYWORDS).__enter__()


@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "ignore_startup_parameters": "options"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "statement"},
    ],
    ids=lambda settings: " ".join(map(str, settings.values())),
)
def test_a_transaction_pooler_is_refused(start_site, pgbouncer, postgres_url, settings):
    url = pgbouncer(**settings)
    if "server_round_robin" in settings:  # which needs two server sessions to choose between
        with psycopg.connect(url) as one, psycopg.connect(url) as other:
            one.execute("SELECT 1"), other.execute("SELECT 1")
    site = start_site(backlog(records=1), url)

    site.run("keywords").failed("behind a pooler in transaction mode")

    assert "transaction mode" in site.run("check").failed("journal").stdout
    assert site.onbase.updates == []
    assert run_sql(postgres_url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_lock_is_lost_if_another_client_is_given_its_session(pgbouncer, monkeypatch):
    """On a busy transaction pooler, the check at the start could pass by chance."""
    monkeypatch.setattr(PostgresServer, "_refuse_transaction_pooler", lambda *_: None)
    url = pgbouncer(pool_mode="transaction", default_pool_size=1)

    with store_at(url).lock(Job.KEYWORDS) as first, store_at(url).lock(Job.KEYWORDS) as second:
        second.confirm()
        with pytest.raises(LockLostError):
            first.confirm()


@pytest.fixture
def ordinary_url(postgres_url):
    """The test's database, for a role that is not a superuser."""
    role, admin = f"role_{uuid.uuid4().hex}", conninfo_to_dict(postgres_url)["user"]
    run_sql(postgres_url, f"CREATE ROLE {role} LOGIN; GRANT ALL ON SCHEMA public TO {role}")
    yield postgres_url.replace(f"//{admin}@", f"//{role}@")
    run_sql(postgres_url, f"DROP OWNED BY {role}; DROP ROLE {role}")


def test_a_server_may_refuse_to_show_its_wal_position(start_site, postgres_url, ordinary_url):
    """Aurora does. The journal stays the same journal when that changes."""
    site = start_site(backlog(records=1, claims=1), ordinary_url)
    site.run("keywords").ok()
    run_sql(postgres_url, "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn() FROM PUBLIC")

    site.run("retention").ok()

    assert site.retained == [1]


def test_check_fails_where_a_run_could_not_identify_the_server(
    start_site, postgres_url, ordinary_url
):
    run_sql(postgres_url, "REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC")
    site = start_site(backlog(), ordinary_url)

    assert "pg_control_system" in site.run("check").failed("journal").stdout


def test_pgoptions_is_honoured(start_site, postgres_url, monkeypatch):
    run_sql(postgres_url, "CREATE SCHEMA sync")
    monkeypatch.setenv("PGOPTIONS", "-c search_path=sync")
    site = start_site(backlog(records=1), postgres_url)

    site.run("keywords").ok()
    site.run("verify").ok()

    tables = "SELECT schemaname FROM pg_tables WHERE tablename = 'stored_events'"
    assert run_sql(postgres_url, tables) == [("sync",)]


@pytest.mark.parametrize(("given", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_pgoptions_cannot_make_a_commit_unsafe(postgres_url, monkeypatch, given, used):
    monkeypatch.setenv("PGOPTIONS", f"-c synchronous_commit={given}")

    with PostgresServer(postgres_url).session() as session:
        assert session.ask("SHOW synchronous_commit") == used


def test_the_server_does_not_end_an_idle_lock_but_frees_a_dead_hosts_in_a_minute(postgres_url):
    database = conninfo_to_dict(postgres_url)["dbname"]
    run_sql(postgres_url, f"ALTER DATABASE {database} SET idle_session_timeout = '30s'")

    with PostgresServer(postgres_url).session() as session:
        setting = lambda name: int(session.ask(f"SHOW {name}"))  # noqa: E731
        probes_s = setting("tcp_keepalives_interval") * setting("tcp_keepalives_count")

        assert setting("idle_session_timeout") == 0
        assert setting("tcp_keepalives_idle") + probes_s == 60
        assert setting("tcp_user_timeout") == 60_000


@pytest.mark.parametrize(
    ("url", "variables", "is_verified"),
    [
        ("//db.example/sync", {}, True),
        ("///sync?hostaddr=192.0.2.7", {}, True),
        ("//localhost/sync?hostaddr=192.0.2.7", {}, True),
        ("///sync", {"PGHOSTADDR": "192.0.2.7"}, True),
        ("///?service=distant", {}, True),
        ("///sync", {"PGSERVICE": "distant"}, True),
        ("///?service=chosen", {}, False),
        ("///?service=local", {}, False),
        ("//127.0.0.1/sync", {}, False),
        ("///sync", {}, False),
        ("//db.example/sync?sslmode=prefer", {}, False),
        ("//db.example/sync", {"PGSSLMODE": "require"}, False),
    ],
)
def test_another_host_is_verified_however_it_is_named(
    tmp_path, monkeypatch, url, variables, is_verified
):
    """No connection is made."""
    (tmp_path / "services").write_text(
        "[distant]\nhost=db.example\n[chosen]\nhost=db.example\nsslmode=verify-ca\n"
        "[local]\nhost=127.0.0.1\n"
    )
    for name, value in (variables | {"PGSERVICEFILE": str(tmp_path / "services")}).items():
        monkeypatch.setenv(name, value)

    parameters = PostgresServer(f"postgresql:{url}").parameters

    assert (parameters.get("sslmode") == "verify-full") == is_verified
