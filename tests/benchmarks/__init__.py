"""Speed and memory, measured on the installed product. Not part of the test suite."""
