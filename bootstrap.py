"""This is the composition root: it puts the parts of the program together, and starts it."""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from adapters.cli.app import run
from adapters.cli.session import Session
from adapters.system import SignalShutdown
from adapters.wiring import ContainerPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.process import ProcessPart

if TYPE_CHECKING:
    from adapters.wiring.audit import AuditPart
    from adapters.wiring.imaging import ImagingPart
    from adapters.wiring.keywords import KeywordPart
    from adapters.wiring.operations import OperationsPart
    from adapters.wiring.readback import ReadBackPart
    from adapters.wiring.retention import RetentionPart
    from adapters.wiring.sandbox import SandboxPart

VERSION = "3.0.0"
FEATURES = Path(__file__).with_name("features")

Part = TypeVar("Part", bound=ContainerPart)


class Container:
    """This holds the parts of the program, each a container of `adapters.wiring`.

    A part is imported and built only when a command asks for it, and so is each object in it. A
    command therefore starts quickly, and needs only its own settings.
    """

    def __init__(self, session: Session, journal: str | None, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.process = self._own(
            ProcessPart(VERSION, session.config, session.terminal, session.signals)
        )
        self.journal = self._own(JournalPart(self.process, journal))

    @cached_property
    def imaging(self) -> "ImagingPart":
        from adapters.wiring.imaging import ImagingPart

        return self._own(ImagingPart(self.process))

    @cached_property
    def keywords(self) -> "KeywordPart":
        from adapters.wiring.keywords import KeywordPart

        return self._own(KeywordPart(self.process, self.journal, self.imaging))

    @cached_property
    def retention(self) -> "RetentionPart":
        from adapters.wiring.retention import RetentionPart

        return self._own(RetentionPart(self.process, self.journal, self.imaging))

    @cached_property
    def readback(self) -> "ReadBackPart":
        from adapters.wiring.readback import ReadBackPart

        return self._own(ReadBackPart(self.process, self.journal, self.keywords))

    @cached_property
    def operations(self) -> "OperationsPart":
        from adapters.wiring.operations import OperationsPart

        return self._own(
            OperationsPart(
                self.process,
                self.journal,
                self.imaging,
                self.keywords,
                self.retention,
                self.readback,
            )
        )

    @cached_property
    def audit(self) -> "AuditPart":
        from adapters.wiring.audit import AuditPart

        return self._own(AuditPart(self.process, self.journal, FEATURES))

    @cached_property
    def sandbox(self) -> "SandboxPart":
        from adapters.wiring.sandbox import SandboxPart

        return self._own(SandboxPart())

    def _own(self, part: Part) -> Part:
        """Has the part's connections closed when the command ends."""
        self._cleanup.callback(part.shutdown_resources)
        return part


@contextmanager
def wire(session: Session, journal: str | None) -> Iterator[Container]:
    with ExitStack() as cleanup:
        yield Container(session, journal, cleanup)


def main() -> None:
    gc.freeze()  # the collector would spend a tenth of a second on the modules imported so far
    gc.set_threshold(20_000)  # events are read by the page, and few of them form cycles
    sys.exit(run(sys.argv[1:], Session(VERSION, wire, SignalShutdown())))


if __name__ == "__main__":
    main()
