"""This package writes exports, reports and tables as CSV, JSON Lines and workbooks."""
