"""This module wires the sandbox."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from adapters.wiring import ContainerPart
from application.errors import SyncError

if TYPE_CHECKING:
    from adapters.sandbox.site import Sandbox


class SandboxPart(ContainerPart):
    """This starts the stand-ins, and translates their errors into the product's."""

    @contextmanager
    def start(
        self, folder: Path, file: Path | None, batch_size: int = 100, **made_up: int
    ) -> Iterator["Sandbox"]:
        from adapters.sandbox.backlog import BacklogError, generate, load
        from adapters.sandbox.site import Sandbox

        try:
            with Sandbox(load(file) if file else generate(**made_up), folder, batch_size) as site:
                yield site
        except (BacklogError, OSError) as error:
            raise SyncError(f"the sandbox cannot start: {error}") from error
