"""This package has the retention job's rules, and its aggregates: batches, dates and holds."""
