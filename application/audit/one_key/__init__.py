"""What is asked about one key shows that key alone. Others are only counted (AUD-005)."""
