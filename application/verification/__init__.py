"""This package checks that the journal is as it was written, by its seals and its index."""
