"""`demo`: both jobs against the sandbox, each with a failure and its recovery."""

import io
import itertools
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli.services import Sandbox
from adapters.cli.session import Session
from adapters.cli.terminal import Terminal, quoted
from application.errors import ExitCode, SyncError

_BACKLOG = Path(__file__).with_name("demo-backlog.json")
_SECURED_CLAIM, _DOUBTFUL_CLAIM = "7000001A", "05000004B"
_HELD_CLAIM, _UNHELD_CLAIMS = "05000007B", "6"
_SECURING_CALL = 4  # among those that OnBase accepts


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
    journal = folder / "journal.db"
    if journal.exists():
        raise SyncError(f"{folder} already holds a journal. Name a new folder with --dir.")

    with (
        _without_site_settings(),
        session.services() as services,
        services.sandbox.start(folder=folder, file=_BACKLOG, batch_size=3) as site,
    ):
        show("Stand-ins for Imaging and OnBase are running on this computer. Nothing is real.")
        _Story(site, show, partial(_invoke, ctx)).tell()

    program, option = _program(), f"--journal {quoted(journal)}"
    show("", "== The sandbox has stopped, and its journal remains. Try:", "")
    for command in (
        f"console {option}",
        f"history --key {_DOUBTFUL_CLAIM} {option}",
        f"replay --set keywords.count_documents=false {option}",
        f"verify {option}",
        f"export --format xlsx --output {quoted(folder / 'evidence.xlsx')} {option}",
        f"report --output {quoted(folder / 'report.xlsx')} {option}",
        "rules",
    ):
        show(f"{program} {command}")


def _invoke(ctx: typer.Context, arguments: list[str]) -> int:
    """Runs another command of this program, as if from the shell."""
    session = replace(ctx.obj, terminal=Terminal())
    try:
        ctx.find_root().command.main(arguments, standalone_mode=False, obj=session)
    except SyncError as error:
        return int(session.report(error))
    return ExitCode.DONE


class _Story:
    def __init__(
        self, site: Sandbox, show: Callable[..., None], invoke: Callable[[list[str]], int]
    ) -> None:
        self._site = site
        self._show = show
        self._invoke = invoke

    def tell(self) -> None:
        site, before = self._site, self._site.documents()

        self._heading(f"The keyword job. We have told OnBase to refuse claim {_SECURED_CLAIM}.")
        site.fault_on.add(_SECURED_CLAIM)
        self._run("keywords", expect=ExitCode.FAILURE)
        self._heading("OnBase is mended. The next run sends only what is left.")
        site.fault_on.clear()
        site.workflow(lose_every=_SECURING_CALL, apply_ms=0, adds_beside=False)
        self._run("keywords")
        self._heading("OnBase accepted every call, and silently lost one. Reading back finds it.")
        self._run("confirm", "--repair")
        self._run("confirm")
        self._heading("The documents in OnBase, before and after")
        self._show(*_changes(before, site.documents()))

        self._heading(f"Retention deletes documents, so counsel has claim {_HELD_CLAIM} kept.")
        self._run("legal-hold", "add", _HELD_CLAIM, "--reason", "Lawsuit filed")
        self._heading("The retention job. The brake stops a new journal's first run.")
        self._run("retention", expect=ExitCode.FAILURE)
        self._heading("An operator approves it. We have told OnBase to drop its second reply.")
        site.drop_reply_on.add(_DOUBTFUL_CLAIM)
        self._run("retention", "--approve", _UNHELD_CLAIMS, expect=ExitCode.FAILURE)
        self._heading("An operator finds the document in OnBase. It is not archived again.")
        problems = json.loads(self._output("status", "--json"))["stuck"]
        [stuck] = [problem for problem in problems if problem["kind"] == "batch"]
        document = str(site.retention_document_of(_DOUBTFUL_CLAIM))
        self._run("resolve", stuck["id"], "--archived", document, "--reason", "Found it in OnBase")
        self._run("retention")

        self._heading(f"What an auditor sees of claim {_SECURED_CLAIM}")
        self._run("history", "--key", _SECURED_CLAIM)

    def _heading(self, text: str) -> None:
        self._show("", f"== {text}", "")

    def _run(self, *arguments: str, expect: ExitCode = ExitCode.DONE) -> None:
        self._show(f"$ onbase-sync {' '.join(map(quoted, arguments))}")
        self._show(
            *(f"  {line}".rstrip() for line in self._output(*arguments, expect=expect).splitlines())
        )

    def _output(self, *arguments: str, expect: ExitCode = ExitCode.DONE) -> str:
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
            exit_code = self._invoke([*arguments, "--config", str(self._site.settings_file)])
        if exit_code != expect:
            last_line = output.getvalue().strip().rpartition("\n")[2]
            raise SyncError(f"the demo's {arguments[0]} exited {exit_code}: {last_line}")
        return output.getvalue()


def _changes(before: dict[int, dict[str, str]], after: dict[int, dict[str, str]]) -> Iterator[str]:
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
        return f"{quoted(sys.executable)} {quoted(started_as)}"
    return "onbase-sync" if on_path and Path(on_path) == started_as else quoted(started_as)
