"""One thing that `status` lists, with the command that frees it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Stuck:
    kind: Literal["record", "batch", "date", "journal"]
    id: int | str
    cause: str
    since: datetime
    advice: str
    commands: tuple[str, ...]
    needs_attention: bool  # False for work that the next run finishes by itself
    keyword: str | None = None
    key: str | None = None
