"""This package checks that the journal is the right one before anything is sent (OPS-011).

`trust` makes the check, `stop` words a refusal, and `tracing` keeps the traces up to date.
"""
