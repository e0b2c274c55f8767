"""Checks that the journal is as it was written: its seals, those in the logs, and its index."""
