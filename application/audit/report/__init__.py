"""The control report of a period (AUD-006). Each module follows the events for one part."""
