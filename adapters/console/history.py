"""The pages about what happened: a search, one key, one record, one batch and one run.

Each opens with how its subject stands, and has the events beneath.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from adapters.console.forms import asked_filters, typed_filters
from adapters.console.paging import PAGE_SIZE, page_of
from application.audit.filters import ANY_FAILURE, Filters
from application.audit.history import standing_in_words
from application.audit.key_standing import Chapter, KeyChangeLine, standing_of_key
from application.errors import ArgumentError
from application.ports.journal import JournalReader, OpenReader, Search
from application.sentences.records import change
from application.sentences.runs import work_of
from application.views.gaps import Gap, gaps_in
from application.views.holds import CurrentHolds
from application.views.problems import problems_among
from application.views.records import record_view
from application.views.runs import NOW, RunViews
from domain.journal.history import JournaledAggregate
from domain.journal.run import Run
from domain.retention.batch import RetentionBatch

_KEYS_SHOWN = 20  # of one record; a person's may have thousands


class HistoryPages:
    """Looks up events by an auditor's filters, or by the name of their subject."""

    def __init__(self, open_journal: OpenReader) -> None:
        self._open_journal = open_journal

    def search(self) -> ResponseReturnValue:
        typed = typed_filters()
        try:
            filters = asked_filters()
        except ArgumentError as error:
            return render_template("search.html", typed=typed, mistakes=error.messages), 400
        with self._open_journal() as journal:
            page = page_of(journal, filters.search(journal), filters, start_at_end=not typed)
            if standing := standing_of_key(journal, filters):
                return render_template(
                    "key.html",
                    typed=typed,
                    page=page,
                    standing=standing,
                    chapters=[_newest_first(chapter) for chapter in reversed(standing.chapters)],
                )
            gaps = gaps_in(journal, filters.period_that_matters())
        nothing = filters.why_nothing_matches()
        return render_template("search.html", typed=typed, page=page, gaps=gaps, nothing=nothing)

    def record(self, record_id: int) -> str:
        with self._open_journal() as journal:
            view = record_view(journal, record_id, NOW)
            record = view.sync.state.record
            keys = list(dict.fromkeys(u.keys.query for u in record.updates)) if record else []
            return _timeline(
                "record.html",
                journal,
                Filters(record=record_id),
                [view.sync, *view.read_backs.values()],
                sync=view.sync,
                standing=view.in_words(),
                change=record and change(record),
                results={key: view.result_for(key) for key in keys[:_KEYS_SHOWN]},
                more_keys=len(keys[_KEYS_SHOWN:]),
            )

    def batch(self, name: str) -> str:
        with self._open_journal() as journal:
            batch = journal.load(RetentionBatch(name))
            standing, _ = standing_in_words(journal, name, NOW)
            filters = Filters(batch=name)
            return _timeline(
                "batch.html", journal, filters, [batch], batch=batch, standing=standing
            )

    def run(self, name: str) -> str:
        with self._open_journal() as journal:
            run = journal.load(Run(name))
            view = RunViews(journal).view_of(run) if run.version else None
            filters = Filters(run=name)
            return _timeline("run.html", journal, filters, [run], run=view, work_of=work_of)


def _timeline(
    template: str,
    journal: JournalReader,
    whole: Filters,
    views: list[JournaledAggregate],
    **values: object,
) -> str:
    """`whole` names one record, batch or run. `views` begins with its own aggregate."""
    [(kind, name)] = whole.given().items()
    if not views[0].version:
        gaps = map(str, gaps_in(journal, Search()))
        abort(404, " ".join([*gaps, f"The journal has no {kind} {name}."]))
    filters = replace(whole, outcome=ANY_FAILURE) if "failures" in request.args else whole
    return render_template(
        template,
        title=f"{kind.capitalize()} {name}",
        gaps=_gaps_during(journal, whole, views),
        problems=problems_among(views, CurrentHolds(journal)(), RunViews(journal)),
        page=page_of(journal, filters.search(journal), filters),
        typed=filters.given(),
        **values,
    )


def _gaps_during(
    journal: JournalReader, whole: Filters, views: Iterable[JournaledAggregate]
) -> list[Gap]:
    """From the subject's first event to its last, or until now if it is still outstanding."""
    search = whole.search(journal)
    ends = (journal.entries(search, newest_first=is_last, limit=1) for is_last in (False, True))
    times = [event.timestamp for end in ends for _, event in end]
    is_over = not any(view.standing.is_outstanding for view in views)
    last = max(times, default=None) if is_over else None
    return gaps_in(journal, Search(since=min(times, default=None), before=last))


class _ShownChapter(NamedTuple):
    """A chapter of a key's changes, cut to the length of a page."""

    heading: str | None
    changes: list[KeyChangeLine]
    latest: set[KeyChangeLine]  # of each keyword
    left_out: int


def _newest_first(chapter: Chapter) -> _ShownChapter:
    """However many changes there are, the latest of each keyword is among those shown."""
    latest = {keyword.newest for keyword in chapter.keywords}
    changes = [
        line for n, line in enumerate(reversed(chapter.changes)) if n < PAGE_SIZE or line in latest
    ]
    return _ShownChapter(chapter.heading, changes, latest, len(chapter.changes) - len(changes))
