"""`reconcile` compares a list of wanted values with the documents in OnBase."""
