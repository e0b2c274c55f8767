"""The systems whose ids a journal holds. On a test system, the same ids name other claims."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Addresses:
    imaging: str | None = None
    onbase: str | None = None  # where retention archives

    @classmethod
    def in_settings(cls, settings: Mapping[str, Any]) -> Self:
        """From settings as a run journals them, in any format."""
        return cls(*(settings.get(section, {}).get("url") for section in ("imaging", "retention")))

    def as_settings(self) -> dict[str, Any]:
        urls = {"imaging": self.imaging, "retention": self.onbase}
        return {section: {"url": url} for section, url in urls.items() if url}


def is_same_address(one: str, other: str) -> bool:
    """As IIS sees it: letter case, a closing slash and the usual port make no difference."""
    return _parts(one) == _parts(other)


def _parts(url: str) -> tuple[object, ...]:
    parts = urlsplit(url.lower())
    port = parts.port or _USUAL_PORTS.get(parts.scheme)
    return parts.scheme, parts.hostname, port, parts.path.rstrip("/")
