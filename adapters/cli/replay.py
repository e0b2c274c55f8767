"""`replay`: a check of the journal, or with --set a what-if."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from adapters.cli.options import AsJson, Journal, Since, Until
from adapters.cli.session import Session
from application.audit.filters import Filters
from application.audit.replay import Difference, Replay
from application.errors import DifferenceError, ExitCode
from application.wording import counted


def replay(
    ctx: typer.Context,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Decide as if this setting had applied."),
    ] = None,
    since: Since = None,
    until: Until = None,
    as_json: AsJson = False,
    journal: Journal = None,
) -> None:
    """Decide every stored decision again, and list the differences."""
    session: Session = ctx.obj
    show, period = session.terminal.show, Filters(since=since, until=until).period()
    differing: set[str] = set()
    impossible: set[str] = set()
    with session.services(journal) as services:
        what_if = services.audit.what_if(assignments or [])
        with services.journal.store().read() as reader:
            masking, last = services.journal.masking_for(reader), reader.last_position()
            again = Replay(reader, masking, what_if, period.since, period.before)
            with session.terminal.progress("Replaying", last) as advance:
                for difference in again.differences(last, advance):
                    (impossible if difference.is_impossible else differing).add(difference.subject)
                    show(*_lines(difference, as_json=as_json))

    decisions, events = again.counts["decisions"], again.counts["events"]
    earlier, subjects = again.counts["earlier findings"], differing | impossible
    if as_json:
        summary = {"decisions": decisions, "events": events, "differing": len(subjects)}
        show(json.dumps({"summary": summary | ({"earlier_findings": earlier} if earlier else {})}))
    else:
        show(f"Replayed {counted(decisions, 'decision')} in {counted(events, 'event')}.")
        if earlier:
            show(f"Not judged: {counted(earlier, 'read-back finding')} made under earlier rules.")
    if faulty := impossible if what_if else subjects:
        raise DifferenceError(
            f"the replay differs from {counted(len(faulty), 'history', 'histories')}."
        )
    if not as_json:
        otherwise = (
            f"With those settings, {counted(len(subjects), 'record')} would have gone otherwise."
        )
        show(otherwise if subjects else "No differences.")
    raise typer.Exit(ExitCode.DIFFERENCE if subjects else ExitCode.DONE)


def _lines(difference: Difference, *, as_json: bool) -> list[str]:
    if as_json:
        return [json.dumps(asdict(difference))]
    return [
        f"{difference.subject}, event {difference.position}, run {difference.run}:",
        f"  stored:   {difference.stored}",
        f"  replayed: {difference.replayed}",
    ]
