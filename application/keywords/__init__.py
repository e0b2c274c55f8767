"""The keyword job."""
