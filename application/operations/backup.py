"""`backup` writes a verified copy of the journal (OPS-012)."""

from pathlib import Path

from application.errors import DifferenceError, SyncError
from application.ports.journal import Store
from application.ports.system import Log, Shutdown
from application.verification.verify import verify
from application.wording import counted


def back_up(store: Store, file: Path, log: Log, shutdown: Shutdown) -> None:
    """Verifies the copy itself, and gives it the file's name only if it passes."""
    with store.copy(file) as copy, log.progress("Events", copy.last_position()) as advance:

        def advance_unless_stopped(events: int) -> None:
            if shutdown.requested:
                raise SyncError(f"the backup was asked to stop, so {file} was not written.")
            advance(events)

        result = verify(copy, None, advance_unless_stopped)
        if result.findings:
            raise DifferenceError(
                *result.findings,
                f"{file} was not written, since the journal fails verification. Keep the earlier "
                "backups, and a plain copy of the journal for its auditor.",
            )
    size = f"{counted(result.events, 'event')} and {counted(result.seals, 'seal')}"
    log.info(f"Wrote {file}, and verified its {size}.")
