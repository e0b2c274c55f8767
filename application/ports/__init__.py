"""The ports are the interfaces that the application needs and the adapters implement."""
