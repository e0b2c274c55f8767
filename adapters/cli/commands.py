"""Every command, in the order of the help. Each is loaded only when it is asked for."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Any

import typer

_FUNCTIONS = {
    "demo": "demo:demo",
    "sandbox": "sandbox:sandbox",
    "keywords": "jobs:keywords",
    "retention": "retention:retention",
    "legal-hold": "legal_hold:legal_hold",
    "confirm": "readback:confirm",
    "waive": "readback:waive",
    "reconcile": "reconcile:reconcile",
    "check": "operator:check",
    "status": "status:status",
    "dismiss": "operator:dismiss",
    "resend": "jobs:resend",
    "resolve": "operator:resolve",
    "reindex": "operator:reindex",
    "adopt": "journal:adopt",
    "backup": "journal:backup",
    "purge": "journal:purge",
    "history": "history:history",
    "replay": "replay:replay",
    "verify": "verify:verify",
    "export": "evidence:export",
    "report": "evidence:report",
    "console": "pages:console",
    "rules": "pages:rules",
}


class Commands(Mapping[str, Any]):
    """Each takes the `shared` options after its own."""

    def __init__(self, shared: list[Any]) -> None:
        self._shared = shared

    def __getitem__(self, name: str) -> Any:
        function = resolve_name(f"adapters.cli.{_FUNCTIONS[name]}")
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(name, short_help=function.__doc__)(function)
        command = typer.main.get_command(app)
        command.params += self._shared
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_FUNCTIONS)

    def __len__(self) -> int:
        return len(_FUNCTIONS)
