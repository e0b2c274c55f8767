"""These helpers serve the commands that show what a run would do, and store nothing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from application.errors import NoJournalError
from application.ports.journal import JournalReader, OpenReader

DRY_RUN = "dry run"  # stands for the run's name in events that are never stored


@contextmanager
def journal_if_any(open_journal: OpenReader) -> Iterator[JournalReader | None]:
    """Opens the journal to read, or yields None if no run has created it yet."""
    with ExitStack() as stack:
        try:
            journal = stack.enter_context(open_journal())
        except NoJournalError:
            journal = None
        yield journal
