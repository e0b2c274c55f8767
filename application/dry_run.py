"""What the two dry runs share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from application.errors import NoJournalError
from application.ports.journal import JournalReader, OpenReader

DRY_RUN = "dry run"  # names the run in events that are never stored


@contextmanager
def journal_if_any(open_journal: OpenReader) -> Iterator[JournalReader | None]:
    """A dry run may come before the first real one, and must not create the journal."""
    with ExitStack() as stack:
        try:
            journal = stack.enter_context(open_journal())
        except NoJournalError:
            journal = None
        yield journal
