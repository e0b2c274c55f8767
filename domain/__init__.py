"""The business rules and the histories they leave. No I/O and no settings."""
