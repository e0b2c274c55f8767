"""Every command that writes to a file that the user names checks that name here first."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from adapters.cli.services import Services
from adapters.cli.session import Session
from application.errors import ArgumentError, SettingsError


def require_safe_output(
    output: Path, session: Session, services: Services, inputs: Iterable[Path] = ()
) -> None:
    """Raises ArgumentError if `output` names a file that the jobs or this command depend on.

    Any other file, such as yesterday's export, may be replaced. Call this before the journal is
    opened: it may read the file, and closing it again would drop SQLite's locks on it.
    """
    if output.is_dir():
        raise ArgumentError(f"{output} is a folder. Name a file in it.")
    if what := _use_of(output, session, services, inputs):
        raise ArgumentError(f"writing {output} would replace {what}. Name another file.")


def _use_of(file: Path, session: Session, services: Services, inputs: Iterable[Path]) -> str | None:
    def is_among(others: Iterable[Path]) -> bool:
        return file.exists() and any(other.exists() and file.samefile(other) for other in others)

    if _is_a_database(file):
        return "a journal, or a journal's backup or trace"
    if session.config and is_among([session.config]):
        return "the settings"
    if is_among(inputs):
        return "a file that this command reads"
    if is_among(services.journal.files_in_settings()):
        return "a file that the settings name"
    with suppress(SettingsError):  # `reconcile` may be run with settings that name no journal
        if services.journal.keeps(file):
            return "one of the journal's own files"
    return None


def _is_a_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"
