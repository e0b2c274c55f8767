"""`replay`."""

from typing import Annotated

import typer

from adapters.cli.options import Journal
from adapters.cli.session import Session
from application.audit.replay import Replay
from application.errors import DifferenceError
from application.wording import counted


def replay(
    ctx: typer.Context,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Decide as if this setting had applied."),
    ] = None,
    journal: Journal = None,
) -> None:
    """Decide every stored decision again, and list the differences."""
    session: Session = ctx.obj
    terminal, subjects = session.terminal, set()
    with session.services(journal) as services:
        changes = services.audit.what_if(assignments or [])
        with services.journal.store().read() as reader:
            again, last = Replay(reader, changes), reader.last_position()
            with terminal.progress("Replaying", last) as advance:
                for difference in again.differences(last, advance):
                    subjects.add(difference.subject)
                    terminal.show(
                        f"{difference.subject}, event {difference.position}:",
                        f"  stored:   {difference.stored}",
                        f"  replayed: {difference.replayed}",
                    )
    decisions, events = again.counts["decisions"], again.counts["events"]
    terminal.show(f"Replayed {counted(decisions, 'decision')} in {counted(events, 'event')}.")
    if subjects:
        differing = counted(len(subjects), "history", "histories")
        settings = " with those settings" if changes else ""
        raise DifferenceError(f"the replay{settings} differs from {differing}.")
    terminal.show("No differences.")
