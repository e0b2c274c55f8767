"""Rewrites a SQLite journal's file, so that nothing which was deleted from it can be recovered.

A deleted row stays in the file's free space, and in the write-ahead log. `secure_delete` would not
reach the copies that earlier writes left there, so the whole file is written anew.
"""

import sqlite3
from contextlib import closing

# An event's position is its rowid, which the seals cover. VACUUM may close the gaps between rowids
# unless a column stands for them, and the library's table has no such column.
_PIN_POSITIONS = """
    BEGIN IMMEDIATE;
    CREATE TABLE pinned_events (
        originator_id TEXT, originator_version INTEGER, topic TEXT, state BLOB,
        position INTEGER PRIMARY KEY, UNIQUE (originator_id, originator_version)
    );
    INSERT INTO pinned_events
        SELECT originator_id, originator_version, topic, state, rowid FROM stored_events;
    DROP TABLE stored_events;
    ALTER TABLE pinned_events RENAME TO stored_events;
    COMMIT;
"""
_IS_PINNED = "SELECT 1 FROM pragma_table_info('stored_events') WHERE name = 'position'"


def compact(uri: str, busy_s: float) -> None:
    """Raises sqlite3.Error. Each step is atomic, and all can be repeated."""
    with closing(sqlite3.connect(uri, timeout=busy_s, isolation_level=None, uri=True)) as database:
        database.execute("PRAGMA synchronous = FULL")
        if not database.execute(_IS_PINNED).fetchall():
            database.executescript(_PIN_POSITIONS)
        database.execute("VACUUM")
        [(is_busy, _, _)] = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        if is_busy:
            raise sqlite3.OperationalError("another program is still reading it")
