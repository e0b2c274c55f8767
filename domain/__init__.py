"""The domain holds the business rules and the aggregates. It does no I/O and reads no settings."""
