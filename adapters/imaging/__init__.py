"""The Imaging API, on httpx."""
