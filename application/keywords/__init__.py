"""This package holds the keyword job, and the commands that share its parts.

Read `run` for the steps of a run, `plan` for what is done with each record, and `dispatch` for how
its calls and its mark are sent and journaled. `resend` sends finished records along the same path.
`confirm` and `reconcile` read the documents back from OnBase.
"""
