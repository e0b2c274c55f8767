"""These commands look back: `history` tells what happened, and `replay` decides it all again."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from adapters.cli import options
from adapters.cli.session import Session
from application.audit.filters import Filters
from application.audit.history import EventRow, answers, standings
from application.audit.key_standing import standing_of_key
from application.audit.replay import Difference, Replay
from application.errors import DifferenceError, ExitCode
from application.views.gaps import gaps_in
from application.wording import counted, utc


def history(
    ctx: typer.Context,
    record: options.RecordId = None,
    batch: options.Batch = None,
    key: options.Key = None,
    run: options.RunId = None,
    since: options.Since = None,
    until: options.Until = None,
    keyword: options.Keyword = None,
    outcome: options.Outcome = None,
    as_json: options.AsJson = False,
    journal: options.Journal = None,
) -> None:
    """Tell what happened, in plain words. With --until, also how things then stood."""
    session: Session = ctx.obj
    show = session.terminal.show
    filters = Filters(record, batch, key, run, since, until, keyword, outcome)
    filters.check()  # a mistyped question is refused before the journal is opened
    with session.services(journal) as services, services.journal.read_masked() as reader:
        gaps = [str(gap) for gap in gaps_in(reader, filters.period_that_matters())]
        if as_json:
            for gap in gaps:
                session.terminal.aside(gap)
            for found in answers(reader, filters):
                show(json.dumps(found.as_json()))
            return
        if gaps:
            show(*gaps, "")
        if standing := standing_of_key(reader, filters):
            when = f"stood at the end of {until}" if until else "stands"
            lines = (f"  {line}" for line in standing.lines() if line not in gaps)
            show(f"How {standing.name} {when}:", *lines, "")
        row = None
        for row in answers(reader, filters):
            show(_event_line(row))
        if row is None:
            show("No events match." if standing else filters.why_nothing_matches())
        if until and not key:
            for number, (subject, then) in enumerate(standings(reader, filters)):
                if number == 0:
                    show("", f"As things stood at the end of {until}:")
                show(f"  {subject}: {then}")


def _event_line(row: EventRow) -> str:
    about = ", ".join(filter(None, (row.one_key, row.keyword)))
    subject = (
        f"{row.subject} ({about})" if about and row.subject != f"claim {about}" else row.subject
    )
    rules = f" [{', '.join(row.rules)}]" if row.rules else ""
    by = row.account if row.subject.startswith("run") else f"{row.account}, run {row.run}"
    by += ", interrupted" if row.is_interrupted else ""
    return f"{utc(row.time)}  {subject}  {row.event}: {row.description}{rules} ({by})"


def replay(
    ctx: typer.Context,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Decide as if this setting had applied."),
    ] = None,
    since: options.Since = None,
    until: options.Until = None,
    as_json: options.AsJson = False,
    journal: options.Journal = None,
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
                    show(*_difference_lines(difference, as_json=as_json))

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


def _difference_lines(difference: Difference, *, as_json: bool) -> list[str]:
    if as_json:
        return [json.dumps(asdict(difference))]
    return [
        f"{difference.subject}, event {difference.position}, run {difference.run}:",
        f"  stored:   {difference.stored}",
        f"  replayed: {difference.replayed}",
    ]
