"""This package holds the keyword job's rules, and the history of each Imaging record.

Start with `records` for what Imaging queues, `decision` for the calls that a record becomes, and
`sync` for its life from listing to mark. `relation` says when the order of two calls matters.
`overtaking` applies that within one run, and `ordering` applies it to calls already made.
"""
