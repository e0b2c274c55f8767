"""How work stands, for every reader: the fold, runs, records and the one list of problems."""
