"""Exports as CSV, JSON Lines and workbooks."""
