"""Stand-ins for Imaging, OnBase and the Environment API, sharing no code with the product."""
