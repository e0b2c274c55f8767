"""This module connects to PostgreSQL, with the parameters and settings that each session needs.

A job's lock belongs to a session, so every connection must keep one server session to itself. A
direct connection does, and so does a session pooler. A transaction pooler does not, and is refused.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from adapters.http.remote import is_loopback
from adapters.store.database import unusable
from application.errors import JournalError, SettingsError

# With the keepalives, each end notices within a minute when the other has vanished. They do not
# fire while data is unacknowledged, which is what the user timeout is for.
_CLIENT_DEFAULTS = {
    "application_name": "onbase-sync",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
_SESSION_SETTINGS = {
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "60000",
    "idle_session_timeout": "0",  # the lock's session is idle for as long as a call takes
    "synchronous_commit": "on",
}
# These are set after connecting, since a pooler refuses libpq's `options`, and ours would replace
# the site's PGOPTIONS. What the site gave there stands, unless it turns a safeguard off.
_APPLY_SETTINGS = """
    SELECT set_config(name, wanted, false)
    FROM unnest(%s::text[], %s::text[]) AS ours (name, wanted) JOIN pg_settings USING (name)
    WHERE source <> 'client' OR setting = 'off'
"""


class PostgresServer:
    """This opens sessions with the server that a journal's URL names."""

    def __init__(self, url: str) -> None:
        try:
            self.given: dict[str, Any] = conninfo_to_dict(url)
        except psycopg.Error:
            raise SettingsError("the journal's postgresql:// URL is not valid.") from None
        hosts = str(self.given.get("host") or os.environ.get("PGHOST", ""))
        if "@" in hosts or not str(self.given.get("port", 0)).replace(",", "").isdigit():
            raise SettingsError("the journal's URL is not valid. Percent-encode its password.")

        self.name = f"postgresql://{hosts}/{self.given.get('dbname', '')}"
        self.parameters: dict[str, Any] = _CLIENT_DEFAULTS | self.given
        if _needs_verified_tls(self.given):
            self.parameters["sslmode"] = "verify-full"
        self._keeps_sessions = False

    @contextmanager
    def session(self) -> Iterator["PostgresSession"]:
        with self._connect() as session:
            if not self._keeps_sessions:
                self._refuse_transaction_pooler(session)
            session.ask(*settings_statement())
            yield session

    def _refuse_transaction_pooler(self, session: "PostgresSession") -> None:
        """A transaction pooler either moves a client between sessions, or lends it to another."""
        has_stayed = session.is_own()
        with self._connect():
            self._keeps_sessions = has_stayed and session.is_own()
        if not self._keeps_sessions:
            raise JournalError(
                f"the journal {self.name} is behind a pooler in transaction mode, through which "
                "two runs could both hold the lock. Connect directly, or use session pooling."
            )

    @contextmanager
    def _connect(self) -> Iterator["PostgresSession"]:
        try:
            connection = psycopg.connect(autocommit=True, **self.parameters)
        except psycopg.Error as error:
            raise unusable(self.name, error) from error
        with closing(connection):
            yield PostgresSession(self.name, connection)


class PostgresSession:
    """This connection marks its server session, so that it can tell if it loses it."""

    def __init__(self, journal: str, connection: psycopg.Connection[Any]) -> None:
        self._journal = journal
        self.connection = connection
        self._mark = secrets.token_hex(8)
        self.ask("SELECT set_config('onbase_sync.client', %s, false)", [self._mark])

    def is_own(self) -> bool:
        return bool(self.ask("SELECT current_setting('onbase_sync.client', true)") == self._mark)

    def ask(self, sql: str, parameters: list[Any] | None = None) -> Any:
        """Returns the first value of the result, if there is one. Raises JournalError."""
        try:
            cursor = self.connection.execute(sql, parameters, prepare=False)
            row = cursor.fetchone() if cursor.description else None
        except psycopg.Error as error:
            raise unusable(self._journal, error) from error
        return row[0] if row else None


def settings_statement(*, read_only: bool = False) -> tuple[str, list[Any]]:
    """Returns the SQL that prepares a new session, and its parameters."""
    settings = _SESSION_SETTINGS | ({"default_transaction_read_only": "on"} if read_only else {})
    return _APPLY_SETTINGS, [list(settings), list(settings.values())]


def _needs_verified_tls(given: dict[str, Any]) -> bool:
    """Whether the server is on another host, and the site has chosen no `sslmode`."""
    if "sslmode" in given or "PGSSLMODE" in os.environ:
        return False
    resolved = _as_libpq_resolves(given)
    hosts = f"{resolved.get('host', '')},{resolved.get('hostaddr', '')}".split(",")
    is_local = all(not host or host.startswith("/") or is_loopback(host) for host in hosts)
    return not is_local and resolved.get("sslmode") == "prefer"  # libpq's default


def _as_libpq_resolves(given: dict[str, Any]) -> dict[str, str]:
    """Adds what a service file and the PG variables say.

    libpq reads those only when asked to connect. The invalid option stops it before it does so.
    """
    stopped = make_conninfo(**given | {"target_session_attrs": "invalid"})
    with closing(psycopg.Connection(psycopg.pq.PGconn.connect_start(stopped.encode()))) as attempt:
        return {o.keyword.decode(): o.val.decode() for o in attempt.pgconn.info if o.val}
