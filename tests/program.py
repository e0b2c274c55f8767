"""Runs the program in this process, and reads what it printed."""

import io
import json
import re
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import bootstrap
from adapters.cli.app import run
from adapters.cli.session import Session
from tests.fakes import Crash, FakeShutdown


@dataclass
class Outcome:
    exit_code: int | None  # None after a crash
    stdout: str
    stderr: str

    @property
    def lines(self):
        return self.stdout.splitlines()

    @property
    def objects(self):
        return [json.loads(line) for line in self.lines]

    @property
    def seal(self):
        return re.search("^Seal: ([0-9a-f]{64})$", self.stdout, re.MULTILINE)[1]

    @property
    def error(self):
        """The one line of a failure."""
        assert re.fullmatch("Error: .*\n", self.stderr), self._instead_of("one line of error")
        return self.stderr.removesuffix("\n")

    def ok(self):
        assert (self.exit_code, self.stderr) == (0, ""), self._instead_of("exit code 0")
        return self

    def failed(self, cause, exit_code=5):
        assert self.exit_code == exit_code, self._instead_of(f"exit code {exit_code}")
        assert cause in self.error, self._instead_of(f'an error that says "{cause}"')
        return self

    @property
    def ending(self):
        code = "a crash" if self.exit_code is None else f"exit code {self.exit_code}"
        return f"{code}. {self.stderr}".strip()

    def _instead_of(self, expected):
        return f"Expected: {expected}\nGot:      {self.ending}"


def invoke(*arguments, wire=bootstrap.wire, shutdown=None):
    with redirect_stdout(io.StringIO()) as stdout, redirect_stderr(io.StringIO()) as stderr:
        session = Session(bootstrap.VERSION, wire, shutdown or FakeShutdown())
        try:
            exit_code = run([str(argument) for argument in arguments], session)
        except Crash:
            exit_code = None
    return Outcome(exit_code, stdout.getvalue(), stderr.getvalue())


def approved(arguments):
    """As a new site's operator runs retention, until its first batch is through."""
    needs_it = arguments[:1] == ("retention",) and "--approve" not in arguments
    return (*arguments, "--approve", "500") if needs_it else arguments


def write_settings(path, settings):
    def value(item):
        if isinstance(item, dict):
            return "{" + ", ".join(f"{json.dumps(k)} = {value(v)}" for k, v in item.items()) + "}"
        return json.dumps(item)

    path.write_text("".join(f"{json.dumps(k)} = {value(v)}\n" for k, v in settings.items()))
    return path
