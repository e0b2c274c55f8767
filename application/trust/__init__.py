"""Whether the journal is the right one, asked before anything is sent (OPS-011)."""
