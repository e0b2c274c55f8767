"""This module does all of the program's printing.

Control characters are escaped, so a value from Imaging can neither forge a line of the log nor send
commands to the terminal.
"""

import errno
import io
import json
import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from application.errors import ErrorLine, SyncError
from application.ports.system import Advance
from application.verification.seal_lines import RUN_OR_SEAL_LINE
from application.wording import visible

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as EINVAL


class LogFormat(StrEnum):
    """These are the values of --log-format."""

    TEXT = "text"
    JSON = "json"


class Terminal:
    """This is the `Log` port. Progress and warnings go to stdout, and errors to stderr."""

    def __init__(self) -> None:
        self.format = LogFormat.TEXT
        self.run: object = None
        self._lock = threading.RLock()
        _replace_closed_streams()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a legacy code page lacks most letters
                stream.reconfigure(errors="backslashreplace")

    def info(self, *messages: str, **context: object) -> None:
        self._write(sys.stdout, "".join(self._line("info", each, context) for each in messages))

    def warning(self, message: str, **context: object) -> None:
        self._write(sys.stdout, self._line("warning", f"Warning: {message}", context))

    def aside(self, message: str) -> None:
        """Prints a warning on stderr, to keep it out of a result that a script reads."""
        self._write(sys.stderr, self._line("warning", f"Warning: {message}", {}))

    def error(self, error: ErrorLine) -> None:
        about = {"code": error.code, "record": error.record, "batch": error.batch}
        context: dict[str, object] = {k: v for k, v in about.items() if v is not None}
        self._write(sys.stderr, self._line("error", f"Error: {error.text}", context))

    def trace(self, line: str) -> None:
        self._write(sys.stderr, self._line("debug", f"| {line}", {}))

    def show(self, *lines: str) -> None:
        """Prints a command's own result, which is the same in any log format."""
        with _showing():
            for line in lines:
                print(visible(line))

    def flush(self) -> None:
        with _showing():
            sys.stdout.flush()

    @contextmanager
    def progress(self, label: str, total: int) -> Iterator[Advance]:
        if not total or self.format is LogFormat.JSON or not sys.stderr.isatty():
            yield lambda _: None
            return

        from rich.console import Console  # slow to import, and a scheduled run has no terminal
        from rich.progress import MofNCompleteColumn, Progress

        with Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=Console(stderr=True, soft_wrap=True, highlight=False, markup=False),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
        ) as bar:
            task = bar.add_task(label, total=total)
            step, pending = max(total // 1000, 1), 0

            def advance(amount: int) -> None:
                nonlocal pending
                pending += amount
                if pending >= step:
                    bar.advance(task, pending)
                    pending = 0

            yield advance

    def _line(self, level: str, message: str, context: dict[str, object]) -> str:
        if self.format is LogFormat.TEXT:
            line = visible(message)
        elif message:
            self.run = context.get("run", self.run)
            time = datetime.now(UTC).isoformat(timespec="milliseconds")
            line = json.dumps(
                {"time": time, "level": level, "message": message, "run": self.run, **context}
            )
        else:
            return ""
        # `verify --log` relies on a run's first and last lines, so no other text may look like one.
        if message not in (f"Run: {context.get('run')}", f"Seal: {context.get('seal')}"):
            colon = r"\x3a" if self.format is LogFormat.TEXT else r"\u003a"
            line = RUN_OR_SEAL_LINE.sub(lambda match: match[0].replace(":", colon), line)
        return line + "\n"

    def _write(self, stream: TextIO, lines: str) -> None:
        with self._lock:
            try:
                stream.write(lines)
                stream.flush()
            except OSError as error:  # a closed pipe or a full disk must not stop a job halfway
                _discard(stream)
                self._write(
                    sys.stderr, self._line("warning", f"Warning: the log is lost: {error}.", {})
                )


def _replace_closed_streams() -> None:
    """Opens the null device for each standard stream that the program was started without.

    Otherwise a lock file or a socket could get that stream's descriptor, and be printed to. They
    are opened in order, so that each gets its usual number.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115  (stays open)


@contextmanager
def _showing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        _discard(sys.stdout)
        if error.errno in _CLOSED_PIPE:
            raise BrokenPipeError from error  # with no errno, or Typer would exit 1
        raise SyncError(f"the output cannot be written: {error.strerror}.") from error


def _discard(stream: TextIO) -> None:
    """Sends all further output on a broken stream to the null device."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def shell_quoted(argument: object) -> str:
    text = str(argument)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)
