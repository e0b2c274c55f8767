"""Direct access to a journal's tables, as someone tampering with it would have."""

import sqlite3
from contextlib import closing
from pathlib import Path


def sql(journal, *statements):
    """`{position}` stands for the events' position column. Returns the last statement's rows."""
    if isinstance(journal, Path):
        connection, position = sqlite3.connect(journal, isolation_level=None), "rowid"
    else:
        import psycopg

        connection, position = psycopg.connect(journal, autocommit=True), "notification_id"
    with closing(connection):
        for statement in statements:
            cursor = connection.execute(statement.replace("{position}", position))
        return cursor.fetchall() if cursor.description else None
