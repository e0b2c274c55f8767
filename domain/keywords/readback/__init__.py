"""Read-back: whether the documents in OnBase show what it was asked to set."""
