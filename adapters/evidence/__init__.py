"""Exports as CSV, JSON Lines and workbooks, and the report's workbook."""
