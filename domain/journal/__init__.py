"""What all histories share: the aggregate base, runs and seals."""
