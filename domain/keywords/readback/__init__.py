"""Read-back finds out whether the documents in OnBase show what it was asked to set.

A `reading` is what OnBase showed. `judge` compares it with the call, allowing for `spelling`, and
gives a finding. `aggregate` and `events` keep the history of each call's findings.
"""
