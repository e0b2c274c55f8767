"""The application has the use cases, and the ports through which they reach other systems."""
