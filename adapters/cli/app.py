"""The program: the options that all commands share, and the exit code."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli.commands import Commands
from adapters.cli.session import CONFIG_VARIABLE, Session
from adapters.cli.terminal import LogFormat
from application.errors import ArgumentError, ExitCode, SyncError
from application.wording import sentence

_INTERRUPTED = 130  # what Typer makes of Ctrl-C


def run(arguments: Sequence[str], session: Session) -> int:
    logging.getLogger().addHandler(logging.NullHandler())  # libraries' notes are not our log
    try:
        exit_code = _program().main(arguments, "onbase-sync", standalone_mode=False, obj=session)
        session.terminal.flush()
    except typer.TyperException as error:  # BR-WIN-003; Click would exit 2
        mistake = ArgumentError(f"{sentence(error.format_message())} --help shows the usage.")
        if "status" in arguments and {"nagios", "--format=nagios"}.intersection(arguments):
            from adapters.cli.monitors import NAGIOS_UNKNOWN, nagios_line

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
    group.commands = Commands(shared)
    return group


def _remember(ctx: typer.Context, option: typer.CallbackParam, value: Any) -> None:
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


def _shared(*names: str, **details: Any) -> Any:
    return typer.Option(*names, callback=_remember, is_eager=True, **details)


def _root(
    ctx: typer.Context,
    config: Annotated[
        Path | None, _shared(metavar="FILE", help=f"The settings file; or set {CONFIG_VARIABLE}.")
    ] = None,
    log_format: Annotated[LogFormat | None, _shared(help="json prints one object a line.")] = None,
    verbose: Annotated[bool, _shared("--verbose", help="Show tracebacks.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the release.")
    ] = False,
) -> None:
    """Keep OnBase keywords in step with Imaging, and send closed claims for retention."""
    if ctx.invoked_subcommand is None:
        typer.echo(ctx.get_help())
        raise ArgumentError("no command was given. To see it work, try: onbase-sync demo")
