"""This package keeps the journal in SQLite or PostgreSQL.

`sqlite.py` and `postgres.py` each implement the `Store` port, and provide a `Database`. The rest is
the same for both, and each class extends the one before it: `SqlEvents` reads events, `SqlReader`
answers questions from the index, and `SqlJournal` also writes.
"""
