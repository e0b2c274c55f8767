"""What happened, in plain words."""

import json

import typer

from adapters.cli import options
from adapters.cli.session import Session
from application.audit.filters import Filters
from application.audit.history import EventRow, answers, standings
from application.audit.key_standing import standing_of_key
from application.views.gaps import gaps_in
from application.wording import utc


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
        gaps = [str(gap) for gap in gaps_in(reader, filters.period())]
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
            show(_line(row))
        if row is None:
            show("No events match." if standing else filters.why_nothing_matches())
        if until and not key:
            for number, (subject, then) in enumerate(standings(reader, filters)):
                if number == 0:
                    show("", f"As things stood at the end of {until}:")
                show(f"  {subject}: {then}")


def _line(row: EventRow) -> str:
    about = ", ".join(filter(None, (row.one_key, row.keyword)))
    subject = (
        f"{row.subject} ({about})" if about and row.subject != f"claim {about}" else row.subject
    )
    rules = f" [{', '.join(row.rules)}]" if row.rules else ""
    by = row.account if row.subject.startswith("run") else f"{row.account}, run {row.run}"
    by += ", interrupted" if row.is_interrupted else ""
    return f"{utc(row.time)}  {subject}  {row.event}: {row.description}{rules} ({by})"
