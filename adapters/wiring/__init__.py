"""This package has one container for each part of the program, which `bootstrap.py` assembles.

Each provider wraps an ordinary call, such as `Factory(lambda: Dismiss(...))`, so that mypy checks
its arguments, and each adapter against its port. Adapters with a large library, such as zeep or
Flask, are imported inside the function that builds them, since they would double every start-up.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:

    class ContainerPart:
        """mypy sees this class, since the library's stubs would accept a misspelt provider."""

        def shutdown_resources(self) -> None: ...

else:
    from dependency_injector.containers import DynamicContainer as ContainerPart

__all__ = ["ContainerPart"]
