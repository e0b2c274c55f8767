"""What happened, in plain words."""

import json

import typer

from adapters.cli import options
from adapters.cli.session import Session
from application.audit.filters import Filters
from application.audit.history import Row, answers
from application.audit.one_key.standing import standing_of_key
from application.audit.sentences.one_key import no_such_key
from application.audit.standings import standings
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
    filters.selection()  # a mistyped question is refused before the journal is opened
    with session.services(journal) as services, services.journal.store().read() as reader:
        if as_json:
            for found in answers(reader, filters):
                show(json.dumps(found.as_json()))
            return
        if standing := standing_of_key(reader, filters):
            when = f"stood at the end of {until}" if until else "stands"
            show(f"How {standing.name} {when}:", *(f"  {line}" for line in standing.lines()), "")
        row = None
        for row in answers(reader, filters):
            show(_line(row))
        if row is None:
            show("No events match.", *([no_such_key(key)] if key and not standing else []))
        elif until and not key:
            show("", f"As things stood at the end of {until}:")
            for subject, then in standings(reader, filters):
                show(f"  {subject}: {then}")


def _line(row: Row) -> str:
    about = ", ".join(filter(None, (row.one_key, row.keyword)))
    subject = (
        f"{row.subject} ({about})" if about and row.subject != f"claim {about}" else row.subject
    )
    rules = f" [{', '.join(row.rules)}]" if row.rules else ""
    rules += f" [also {', '.join(row.further_rules)}]" if row.further_rules else ""
    by = row.account if row.subject.startswith("run") else f"{row.account}, run {row.run}"
    by += ", interrupted" if row.is_interrupted else ""
    return f"{utc(row.time)}  {subject}  {row.event}: {row.description}{rules} ({by})"
