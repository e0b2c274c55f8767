"""Read-only web pages over the journal, and the same rule pages as static files."""
