"""The retention job."""
