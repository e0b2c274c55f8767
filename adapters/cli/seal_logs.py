"""Collects the seals from the logs that a scheduler kept."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from application.errors import ArgumentError
from application.ports.system import Log
from application.seal_lines import DIGITS, SEAL_LINE


def seals_in(file: Path, log: Log) -> dict[str, str]:
    """Each seal, with where it was found."""
    seals: dict[str, str] = {}
    try:
        for number, line in enumerate(_lines(file), start=1):
            for seal in SEAL_LINE.findall(line):
                if len(seal) == DIGITS:
                    seals.setdefault(seal.lower(), f"{file}, line {number:,}")
                else:
                    log.warning(f"The seal in {file}, line {number:,}, is not whole: not checked.")
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ArgumentError(f"the log {file} cannot be read: {cause}.") from None
    if not seals:
        raise ArgumentError(f'the log {file} has no "Seal:" line. Runs print it on stdout.')
    return seals


def _lines(file: Path) -> Iterator[str]:
    """Only ASCII matters. Without its NULs, PowerShell's UTF-16 reads like any other log."""
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        for line in lines:
            yield line.replace(b"\0", b"").decode("latin-1")
