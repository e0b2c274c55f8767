"""This module parses the command line, runs the command, and gives the exit code."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from adapters.cli.session import CONFIG_VARIABLE, Session
from adapters.cli.terminal import LogFormat
from application.errors import ArgumentError, ExitCode, SyncError
from application.wording import sentence

_INTERRUPTED = 130  # the exit code that Typer gives to Ctrl-C

# Every command, in the order of the help, with the module that has its function.
_MODULES = {
    "demo": "demo",
    "sandbox": "sandbox",
    "keywords": "keywords",
    "retention": "retention",
    "legal-hold": "retention",
    "confirm": "keywords",
    "waive": "keywords",
    "reconcile": "keywords",
    "check": "status",
    "status": "status",
    "dismiss": "keywords",
    "resend": "keywords",
    "resolve": "retention",
    "reindex": "journal",
    "adopt": "journal",
    "backup": "journal",
    "purge": "journal",
    "history": "history",
    "replay": "history",
    "verify": "evidence",
    "export": "evidence",
    "report": "evidence",
    "console": "pages",
    "rules": "pages",
}


def run(arguments: Sequence[str], session: Session) -> int:
    logging.getLogger().addHandler(logging.NullHandler())  # silences the libraries' own logging
    try:
        exit_code = _program().main(arguments, "onbase-sync", standalone_mode=False, obj=session)
        session.terminal.flush()
    except typer.TyperException as error:  # BR-WIN-003; Click would exit 2
        mistake = ArgumentError(f"{sentence(error.format_message())} --help shows the usage.")
        if "status" in arguments and {"nagios", "--format=nagios"}.intersection(arguments):
            from adapters.cli.status import NAGIOS_UNKNOWN, nagios_line

            session.terminal.show(nagios_line(NAGIOS_UNKNOWN, str(mistake)))
            return NAGIOS_UNKNOWN  # to Nagios, our exit code 1 would be a mere warning
        return session.report(mistake)
    except BrokenPipeError:  # the reader has seen enough, as with `history | head`
        return ExitCode.FAILURE
    except Exception as error:  # noqa: BLE001  (BR-WIN-005)
        return session.report(error)
    if exit_code == _INTERRUPTED:
        return session.report(SyncError("interrupted."))
    return exit_code or ExitCode.DONE


def _program() -> Any:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_root)

    # The shared options may come before the command or after it.
    group: Any = typer.main.get_command(app)
    shared = [option for option in group.params if option.name != "version"]
    for option in shared:
        option.expose_value = False
    group.commands = _Commands(shared)
    return group


def _store_in_session(ctx: typer.Context, option: typer.CallbackParam, value: Any) -> None:
    session: Session = ctx.obj
    if value:
        if option.name == "log_format":
            session.terminal.format = LogFormat(value)
        else:
            setattr(session, str(option.name), value)


def _show_version(ctx: typer.Context, is_asked: bool) -> None:
    if is_asked:
        ctx.obj.terminal.show(f"onbase-sync {ctx.obj.version}")
        raise typer.Exit


def _shared_option(*names: str, **details: Any) -> Any:
    return typer.Option(*names, callback=_store_in_session, is_eager=True, **details)


def _root(
    ctx: typer.Context,
    config: Annotated[
        Path | None,
        _shared_option(metavar="FILE", help=f"The settings file; or set {CONFIG_VARIABLE}."),
    ] = None,
    log_format: Annotated[
        LogFormat | None, _shared_option(help="json prints one object a line.")
    ] = None,
    verbose: Annotated[bool, _shared_option("--verbose", help="Show tracebacks.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """Keep OnBase keywords in step with Imaging, and send closed claims for retention."""
    if ctx.invoked_subcommand is None:
        typer.echo(ctx.get_help())
        raise ArgumentError("no command was given. To see it work, try: onbase-sync demo")


class _Commands(Mapping[str, Any]):
    """This gives Typer each command by name, and imports its module only when it is asked for.

    Every command takes the `shared` options after its own.
    """

    def __init__(self, shared: list[Any]) -> None:
        self._shared = shared

    def __getitem__(self, name: str) -> Any:
        function = resolve_name(f"adapters.cli.{_MODULES[name]}:{name.replace('-', '_')}")
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(name, short_help=function.__doc__)(function)
        command = typer.main.get_command(app)
        command.params += self._shared
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)
