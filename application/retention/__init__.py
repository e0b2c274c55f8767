"""This package is the retention job.

`plan` works out what a run will do, `run` does it, and `batches` makes the calls. The dry run and
`check`, in `preview`, show the same plan.
"""
