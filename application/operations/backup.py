"""A copy of the journal that is known to be sound (OPS-012)."""

from pathlib import Path

from application.audit.verify import verify
from application.errors import DifferenceError
from application.ports.journal import Store
from application.ports.system import Log
from application.wording import counted


def back_up(store: Store, file: Path, log: Log) -> None:
    """It is the copy that is verified, and it takes its name only then."""
    with store.copy(file) as copy, log.progress("Events", copy.last_position()) as advance:
        result = verify(copy, None, advance)
        if result.findings:
            raise DifferenceError(
                *result.findings,
                f"{file} was not written, since the journal fails verification. Keep the earlier "
                "backups, and a plain copy of the journal for its auditor.",
            )
    size = f"{counted(result.events, 'event')} and {counted(result.seals, 'seal')}"
    log.info(f"Wrote {file}, and verified its {size}.")
