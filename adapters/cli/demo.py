"""The `demo` command, which runs both jobs against the sandbox and shows how they recover.

It runs the real commands. To fit two screens it prints only the main lines of their output, and
keeps all of it in a log beside the journal.
"""

import io
import itertools
import json
import os
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.services import SandboxControls
from adapters.cli.session import Session
from adapters.cli.terminal import Terminal, shell_quoted
from application.errors import ExitCode, SyncError

_WIDTH = 100

# These are facts about the backlog, and must change with it.
_BACKLOG = Path(__file__).with_name("demo-backlog.json")
_REFUSED_CLAIM = "7000002A"
_SECURED_CLAIM = "7000001A"
_HELD_CLAIM = "05000007B"
_CLAIMS_NOT_HELD = 6
_BATCH_SIZE = 3
_CLAIM_IN_SECOND_BATCH = "05000004B"


def demo(
    ctx: typer.Context,
    folder: Annotated[
        Path | None, typer.Option("--dir", help="A new folder for the demo's journal.")
    ] = None,
) -> None:
    """Run both jobs against the sandbox, and leave a journal to explore."""
    session: Session = ctx.obj
    show = session.terminal.show
    folder = folder or _unused_folder()
    journal, log = folder / "journal.db", folder / "demo.log"
    if journal.exists():
        raise SyncError(f"{folder} already holds a journal. Name a new folder with --dir.")

    with (
        _without_site_settings(),
        session.services() as services,
        services.sandbox.start(folder=folder, file=_BACKLOG, batch_size=_BATCH_SIZE) as sandbox,
    ):
        show(
            "This demo runs the real commands against stand-ins for Imaging and OnBase.",
            f"It shows the main lines of their output. All of it is in {log}.",
        )
        _Story(sandbox, log, show, partial(_invoke, ctx)).tell()

    program, option = _program(), f"--journal {shell_quoted(journal)}"
    show(
        "",
        "== The stand-ins have stopped, and the journal remains. Try these:",
        f"{program} console {option}",
        f"{program} history --key {_CLAIM_IN_SECOND_BATCH} {option}",
        f"{program} report --output {shell_quoted(folder / 'report.xlsx')} {option}",
        f"{program} rules",
    )


def _invoke(ctx: typer.Context, arguments: list[str]) -> int:
    """Runs another command of this program, as if from the shell, and returns its exit code."""
    session = replace(ctx.obj, terminal=Terminal())
    try:
        ctx.find_root().command.main(arguments, standalone_mode=False, obj=session)
    except SyncError as error:
        return int(session.report(error))
    return ExitCode.DONE


@dataclass(frozen=True)
class _Story:
    """The demo's scenes. Each makes the sandbox fail in one way, and shows the recovery."""

    sandbox: SandboxControls
    log: Path
    show: Callable[..., None]
    invoke: Callable[[list[str]], int]

    def tell(self) -> None:
        before = self.sandbox.documents()
        self._refuse_a_call()
        self._lose_a_call()
        self._heading("The documents in OnBase are now right.")
        self.show(*_changes(before, self.sandbox.documents()))
        self._stop_at_the_brake()
        self._drop_a_reply()
        self._audit()

    def _refuse_a_call(self) -> None:
        self._heading("Imaging has queued keyword changes, and OnBase refuses one of the calls.")
        self.sandbox.fault_on.add(_REFUSED_CLAIM)
        self._run("keywords", showing=("Failed:", "Summary:"), expect=ExitCode.FAILURE)
        self._run("status", showing=("Not healthy", "Warning (1): OnBase", "record 2 ("))
        self.sandbox.fault_on.clear()

    def _lose_a_call(self) -> None:
        self._heading("OnBase works again. The next run sends only what is left.")
        self.sandbox.lose_on.add(_SECURED_CLAIM)
        self._run("keywords", showing=("Summary:",))

        self._heading(
            "OnBase accepted the call that secures a claim, and silently lost it. Reading back "
            "repairs that."
        )
        self._run("confirm", "--repair", showing=("Warning:", "Update sent"))
        self._run("confirm", showing=("Record ",))

    def _stop_at_the_brake(self) -> None:
        self._heading(
            "Retention deletes documents, so it obeys legal holds, and its first run needs "
            "approval."
        )
        self._run(
            "legal-hold",
            "add",
            _HELD_CLAIM,
            "--reason",
            "Lawsuit",
            showing=("Placed a legal hold on claim",),
        )
        self._run("retention", showing=("Leaving out", "Error:"), expect=ExitCode.FAILURE)

    def _drop_a_reply(self) -> None:
        self._heading("An operator approves it. OnBase's reply to the second batch never arrives.")
        self.sandbox.drop_reply_on.add(_CLAIM_IN_SECOND_BATCH)
        approval = ("--approve", str(_CLAIMS_NOT_HELD))
        self._run(
            "retention", *approval, showing=("Claims sent", "Error:"), expect=ExitCode.FAILURE
        )

        self._heading("The operator finds that batch in OnBase, so it is never sent a second time.")
        problems = json.loads(self._output("status", "--json"))["stuck"]
        [batch] = [problem["id"] for problem in problems if problem["kind"] == "batch"]
        document = str(self.sandbox.retention_document_of(_CLAIM_IN_SECOND_BATCH))
        found = ("--archived", document, "--reason", "Found in OnBase")
        self._run("resolve", batch, *found, showing=("Batch ",))
        self._run("retention", showing=("Batch ", "Summary:"))
        self._run("status", showing=("Healthy",))

    def _audit(self) -> None:
        self._heading("An auditor asks about the secured claim, and checks the journal's seals.")
        self._run("history", "--key", _SECURED_CLAIM, showing=("How ", "CLAIM", "Retention:"))
        self._run("verify", "--log", str(self.log), showing=("Read ", "Checked", "Every seal"))

    def _heading(self, text: str) -> None:
        self.show("", f"== {text}")

    def _run(
        self, *arguments: str, showing: tuple[str, ...], expect: ExitCode = ExitCode.DONE
    ) -> None:
        """Runs a command, and prints those lines of its output that begin with one of `showing`."""
        self.show(_as_typed(arguments))
        for line in self._output(*arguments, expect=expect).splitlines():
            if line.lstrip().startswith(showing):
                self.show(*_wrapped(line))

    def _output(self, *arguments: str, expect: ExitCode = ExitCode.DONE) -> str:
        with redirect_stdout(io.StringIO()) as stream, redirect_stderr(stream):
            exit_code = self.invoke([*arguments, "--config", str(self.sandbox.settings_file)])
        output = stream.getvalue()
        with self.log.open("a", encoding="utf-8") as log:
            log.write(f"{_as_typed(arguments)}\n{output}\n")
        if exit_code != expect:
            last_line = output.strip().rpartition("\n")[2]
            raise SyncError(f"the demo's {arguments[0]} exited {exit_code}: {last_line}")
        return output


def _as_typed(arguments: tuple[str, ...]) -> str:
    return f"$ onbase-sync {' '.join(map(shell_quoted, arguments))}"


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(
        line, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )


def _changes(before: dict[int, dict[str, str]], after: dict[int, dict[str, str]]) -> Iterator[str]:
    """A table of the keywords that differ. A document's first keyword is its claim or policy."""
    row = "  {:<10}{:<11}{:<22}{:<10}{}".format
    yield row("Document", "Of", "Keyword", "Before", "After")
    for handle, old in before.items():
        new, owner = after[handle], next(iter(old.values()))
        for keyword in old | new:
            if old.get(keyword) != new.get(keyword):
                yield row(
                    handle, owner, keyword, old.get(keyword, "-"), new.get(keyword, "(deleted)")
                )


@contextmanager
def _without_site_settings() -> Iterator[None]:
    """A variable beats a settings file, and could name the real OnBase or journal."""
    names = [name for name in os.environ if name.upper().startswith("ONBASE_SYNC_")]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _unused_folder() -> Path:
    suffixes = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    return next(f for f in (Path(f"onbase-sync-demo{s}") for s in suffixes) if not f.exists())


def _program() -> str:
    """How to start this program again from the user's shell."""
    started_as, on_path = Path(sys.argv[0]), shutil.which("onbase-sync")
    if started_as.suffix == ".py":
        return f"{shell_quoted(sys.executable)} {shell_quoted(started_as)}"
    return "onbase-sync" if on_path and Path(on_path) == started_as else shell_quoted(started_as)
