"""The retention job's rules, and the history of a batch."""
