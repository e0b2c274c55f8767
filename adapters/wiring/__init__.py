"""One sub-container for each part of the program. `bootstrap.py` puts them together.

Each provider wraps an ordinary call, so that mypy checks its arguments, and each adapter against
its port. zeep, Flask and the like are imported at first use: they would double every start-up.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:

    class ContainerPart:
        """The library's stubs let any attribute pass for a provider, a misspelt one too."""

        def shutdown_resources(self) -> None: ...

else:
    from dependency_injector.containers import DynamicContainer as ContainerPart

__all__ = ["ContainerPart"]
