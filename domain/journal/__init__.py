"""This package has what both jobs' histories share: the aggregate base, runs, seals and trust."""
