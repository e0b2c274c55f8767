"""Moved to `remotes`."""

from application.ports.remotes import Documents, OpenDocuments

__all__ = ["Documents", "OpenDocuments"]
