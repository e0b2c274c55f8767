"""Reading the journal: history, replay, verification and evidence."""
