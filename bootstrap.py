"""The composition root: the one container, and `main`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from adapters.cli.app import run
from adapters.cli.session import Session
from adapters.system import SignalShutdown
from adapters.wiring.audit import AuditPart
from adapters.wiring.imaging import ImagingPart
from adapters.wiring.journal import JournalPart
from adapters.wiring.keywords import KeywordPart
from adapters.wiring.operations import OperationsPart
from adapters.wiring.process import ProcessPart
from adapters.wiring.readback import ReadBackPart
from adapters.wiring.retention import RetentionPart
from adapters.wiring.sandbox import SandboxPart

VERSION = "3.0.0"
FEATURES = Path(__file__).with_name("features")


class Container:
    """Nothing is built until it is asked for, so a command needs only its own settings."""

    def __init__(self, session: Session, journal: str | None) -> None:
        self.process = ProcessPart(VERSION, session.config, session.terminal, session.signals)
        self.journal = JournalPart(self.process, journal)
        self.imaging = ImagingPart(self.process)
        self.keywords = KeywordPart(self.process, self.journal, self.imaging)
        self.retention = RetentionPart(self.process, self.journal, self.imaging)
        self.readback = ReadBackPart(self.process, self.journal, self.keywords)
        self.operations = OperationsPart(
            self.process, self.journal, self.imaging, self.keywords, self.retention, self.readback
        )
        self.audit = AuditPart(self.process, self.journal, FEATURES)
        self.sandbox = SandboxPart()


@contextmanager
def wire(session: Session, journal: str | None) -> Iterator[Container]:
    container = Container(session, journal)
    with ExitStack() as stack:
        for part in vars(container).values():
            stack.callback(part.shutdown_resources)
        yield container


def main() -> None:
    gc.freeze()  # the modules are no garbage, and searching them costs a tenth of a second
    sys.exit(run(sys.argv[1:], Session(VERSION, wire, SignalShutdown())))


if __name__ == "__main__":
    main()
