"""The sandbox has stand-ins for Imaging, OnBase and the Environment API.

It shares no code with the product, so that the two cannot share a mistake.
"""
