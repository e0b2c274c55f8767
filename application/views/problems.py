"""The one list of problems. `status`, the console, a key's standing and the report all show it.

A problem is something that went wrong, or whose outcome is unknown, and that has not been put
right. Work that is waiting its turn is no problem. A problem ends on evidence or on an operator's
word, and never because time has passed. Healthy means that there are none.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import partial

from application.ports.journal import JournalReader, Search
from application.readings import finding_in_words
from application.views.holds import CurrentHolds
from application.views.runs import NOW, RunView, RunViews
from application.wording import sentence
from domain.journal.history import JournaledAggregate
from domain.journal.run import SCHEDULED_JOBS, Job
from domain.journal.standing import NEEDS_PERSON, Cause
from domain.keys import Key, KeyType
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.sync import KeywordSync
from domain.retention.batch import RetentionBatch
from domain.retention.dates import RetentionDate
from domain.retention.holds import HoldCause, LegalHolds


class About(StrEnum):
    """What kind of thing a problem is about."""

    JOURNAL = "journal"
    CLAIM = "claim"
    BATCH = "batch"
    DATE = "date"
    RECORD = "record"
    RUN = "run"


class JournalCause(Cause):
    """The cause of a problem with the journal itself."""

    WRONG = "wrong-journal", "The journal may be the wrong one, so the jobs stop.", NEEDS_PERSON


@dataclass(frozen=True)
class Problem:
    """One open problem, about one record, batch, date, claim, run or journal.

    Its `cause` has a fixed sentence that is safe to pass on. Its `detail` is free text, which may
    name any key or value.
    """

    about: About
    name: int | str  # a record's id, a batch's name, a date, a claim's number or a run's name
    job: Job  # the scheduled job whose work it is
    cause: Cause
    since: datetime
    detail: str | None = None
    status: str | None = None  # of its record, call, batch, date or run
    keyword: str | None = None
    key: Key | None = None
    leaves_documents_open: bool = False  # a change that secures them has not taken effect
    in_hand_of: str | None = None  # see Trouble
    source: JournaledAggregate | None = field(default=None, compare=False, repr=False)

    @property
    def subject(self) -> str:
        return f"{self.about} {self.name}"

    @property
    def needs_person(self) -> bool:
        return self.cause.needs_person

    @property
    def in_full(self) -> str:
        if self.detail is None:
            return self.cause.sentence
        return f"{self.cause.sentence.removesuffix('.')}: {sentence(self.detail)}"


def open_problems(journal: JournalReader, runs: RunViews) -> list[Problem]:
    """Every problem that the journal has now."""
    holds = CurrentHolds(journal)()
    held = holds.connected.claims_of(hold.number for hold in holds.in_force())
    of_held_claims = journal.batches_with_claims(held.numbers)
    batches = {batch.name: batch for batch in (*journal.open_batches(), *of_held_claims)}
    views = (
        *batches.values(),
        *journal.open_dates(),
        *journal.outstanding_records(),
        *journal.outstanding_read_backs(),
    )
    problems = problems_among(views, holds, runs)
    failures = filter(None, (runs.job(job).failures for job in SCHEDULED_JOBS))
    return in_order([*problems, *(problem_of_runs(*each) for each in failures)])


def problems_among(
    views: Iterable[JournaledAggregate], holds: LegalHolds, runs: RunViews, moment: Search = NOW
) -> list[Problem]:
    """The problems of these aggregates, less any that a run still had in hand at that moment."""
    problems = (problem for view in views for problem in problems_of(view, holds))
    return in_order(problem for problem in problems if not runs.is_in_hand(problem, moment))


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Sorts first those that need a person, and then by the order of `About`."""
    kinds = list(About)

    def place(problem: Problem) -> tuple[bool, int, str]:
        return not problem.needs_person, kinds.index(problem.about), f"{problem.name:>20}"

    return sorted(problems, key=place)


def problems_of(view: JournaledAggregate, holds: LegalHolds) -> list[Problem]:
    """Returns the aggregate's own trouble and, for a batch, each legal hold that came too late.

    A run may still be dealing with some of them. `RunViews.is_in_hand` tells which.
    """
    problems = list(_late_holds(view, holds)) if isinstance(view, RetentionBatch) else []
    trouble = view.trouble
    if trouble is None or view.trouble_since is None:
        return problems

    problem = partial(
        Problem,
        cause=trouble.cause,
        since=view.trouble_since,
        detail=trouble.detail,
        status=view.status,
        in_hand_of=trouble.in_hand_of,
        source=view,
    )
    match view:
        case KeywordSync():
            record, state = view.state.record, view.state
            keyword, key = (record.keyword, record.keys.trigger) if record else (None, None)
            leaves_documents_open = state.is_securing and not state.is_settled
            if stray := next(iter(state.calls.open_strays), None):
                keyword, key = stray.keyword, stray.key
                leaves_documents_open |= state.unsecures(stray)
            own = problem(
                About.RECORD,
                view.record_id,
                Job.KEYWORDS,
                keyword=keyword,
                key=key,
                leaves_documents_open=leaves_documents_open,
            )
        case ReadBack():
            own = problem(
                About.RECORD,
                view.record_id,
                Job.CONFIRM,
                keyword=view.instruction.keyword,
                key=view.instruction.key,
                detail=finding_in_words(view.finding) if view.finding else None,
                leaves_documents_open=view.leaves_documents_open,
            )
        case RetentionBatch():
            own = problem(About.BATCH, view.name, Job.RETENTION)
        case RetentionDate():
            own = problem(About.DATE, str(view.day), Job.RETENTION)
        case _:
            raise TypeError(f"no problem is made of the trouble of a {view.KIND}")
    return [own, *problems]


def problem_of_runs(first: RunView, last: RunView) -> Problem:
    """A job's runs that have gone wrong since its last success are one problem."""
    since = first.end.timestamp if first.end else first.started
    detail = last.end.error if last.end else None
    cause = last.history.cause_of_failure
    return Problem(About.RUN, last.name, last.job, cause, since, detail, last.status)


def problem_of_journal(name: str, why: str, since: datetime) -> Problem:
    """A stop is kept in a host's trace, and reaches the journal only with the adoption."""
    detail = f"{why[:1].upper()}{why[1:]}."
    return Problem(About.JOURNAL, name, Job.RETENTION, JournalCause.WRONG, since, detail)


def _late_holds(batch: RetentionBatch, holds: LegalHolds) -> Iterator[Problem]:
    if batch.is_archived:
        cause, fate = HoldCause.TOO_LATE, f"was archived as document {batch.document_id}"
    else:
        cause, fate = HoldCause.MAYBE_TOO_LATE, "is in doubt"
    is_on_its_way = batch.trouble if not batch.is_archived else None
    for late in holds.too_late_for(batch):
        held_since = min(hold.placements[0].timestamp for hold in late.holds)
        yield Problem(
            About.CLAIM,
            late.claim,
            Job.RETENTION,
            cause,
            since=max(held_since, batch.attempted.timestamp if batch.attempted else held_since),
            detail=f"Batch {batch.name} {fate}.",
            status=batch.status,
            key=Key(KeyType.CLAIM, late.claim),
            in_hand_of=is_on_its_way.in_hand_of if is_on_its_way else None,
            source=batch,
        )
