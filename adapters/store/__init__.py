"""The journal, on eventsourcing's SQLite and PostgreSQL recorders."""
