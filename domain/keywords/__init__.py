"""The keyword job's rules, and the history of an Imaging record."""
