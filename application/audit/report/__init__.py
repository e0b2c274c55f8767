"""The control report of a period (AUD-006). `report.py` assembles it from one module a sheet."""
