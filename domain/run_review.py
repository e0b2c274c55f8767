"""This part of `replay` checks that each event agrees with the run that wrote it.

For example, only a `dismiss` run may write Dismissed, and the counts in a run's Finished event must
be those of its events.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from domain.catalogue import AnyEvent, outcome_of, records_counted_as
from domain.journal.run import AnyRunEvent, Finished, Job, Started
from domain.journal.seal import Sealed
from domain.journal.standing import Ending
from domain.keywords import events as record
from domain.keywords.decision import DecisionSettings
from domain.keywords.flags import default_flags
from domain.keywords.records import Record
from domain.retention import batch
from domain.retention.claims import DEFAULT_BATCH_SIZE, parse_batch_size
from domain.text import canonical

# A run that ends with this error code may have counted too few events, since a write can be stored
# although the run was told that it failed.
_MAY_UNDERCOUNT = "journal-unusable"


@dataclass
class _OpenRun:
    """A run whose start the review has seen, with the counts of its events so far."""

    started: Started
    is_whole: bool  # False if it started before a purge's cut, and so may have lost events
    counts: Counter[str] = field(default_factory=Counter)


class RunReview:
    """The review is given every event of a journal in order, and follows the runs that are open."""

    def __init__(self) -> None:
        self._open: dict[str, _OpenRun] = {}

    def objection(
        self, event: AnyEvent, closed_as: Ending | None, *, is_before_cut: bool
    ) -> str | None:
        """Returns why the event does not fit its run, or None if it does.

        `closed_as` is set if the event closed a record or a batch.
        """
        if isinstance(event, Sealed):
            return None
        if isinstance(event, Started):
            self._open[event.run] = _OpenRun(event, is_whole=not is_before_cut)
            return None
        run = self._open.get(event.run)
        if run is None:
            return f"its run {event.run} never started, or had finished"
        if isinstance(event, Finished):
            return _objection_to_ending(event, self._open.pop(event.run))
        if not isinstance(event, AnyRunEvent):
            run.counts[outcome_of(event)] += 1
        started = run.started
        if closed_as and isinstance(event, record.RecordEvent) and started.identity.release >= 3:
            run.counts[records_counted_as(closed_as)] += 1
        account = getattr(event, "account", started.identity.account)
        if account != started.identity.account:
            return f"its run was {started.identity.account}'s, not {account}'s"
        if started.job not in _jobs_that_write(event, started.job):
            return f"no {started.job} run does that"
        setting = _contradicted_setting(event, started.settings)
        return setting and f"it contradicts its run's setting {setting}"


def _objection_to_ending(ending: Finished, run: _OpenRun) -> str | None:
    stated = Counter(ending.counts)
    if ending.job is not run.started.job:
        return f"it started as {run.started.job}"
    is_undercounted = ending.code == _MAY_UNDERCOUNT and stated <= run.counts
    if run.is_whole and stated != run.counts and not is_undercounted:
        found = ", ".join(f"{n:,} {outcome}" for outcome, n in sorted(run.counts.items()))
        return f"its events count {found or 'nothing'}"
    if ending.job is Job.KEYWORDS and run.counts["failed"] and not ending.exit_code:
        return "a keyword run with a failure does not exit 0"
    return None


def _jobs_that_write(event: AnyEvent, otherwise: Job) -> tuple[Job, ...]:
    if isinstance(event, record.Dismissed | record.Acknowledged | record.StraysDismissed):
        return (Job.DISMISS,)
    if isinstance(event, record.Listed | record.Processed | record.Cleared | record.Withdrawn):
        return (Job.KEYWORDS,)
    if isinstance(event, record.RecordEvent):
        return Job.KEYWORDS, Job.RESEND, Job.REPAIR
    if isinstance(event, batch.BatchEvent):
        return (Job.RESOLVE if isinstance(event, batch.Resolved) else Job.RETENTION,)
    return (otherwise,)


def _contradicted_setting(event: AnyEvent, settings: dict[str, Any]) -> str | None:
    keywords, retention = (_table(settings, name) for name in ("keywords", "retention"))
    agrees: dict[str, bool] = {}
    match event:
        case (
            record.Decided(record=Record() as listed, settings=DecisionSettings() as used)
            | record.Failed(record=Record() as listed, settings=DecisionSettings() as used)
        ):
            queries = DecisionSettings(False, _table(keywords, "custom_queries")).narrowed_to(
                listed
            )
            agrees["keywords.flags"] = _has_the_runs_codes(used, listed, _table(keywords, "flags"))
            agrees["keywords.count_documents"] = (
                keywords.get("count_documents") is used.count_documents
            )
            agrees["keywords.custom_queries"] = queries.custom_queries == used.custom_queries
        case record.Sent():
            agrees["keywords.asynchronous"] = keywords.get("asynchronous") is (
                event.document_handle is None
            )
        case batch.Planned():
            size = retention.get("batch_size")  # None if it came from the Environment API
            limit = parse_batch_size(str(size)) or DEFAULT_BATCH_SIZE
            agrees["retention.batch_size"] = size is None or limit == event.size_limit
            agrees["date"] = str(event.day) <= str(settings.get("date", ""))
        case batch.Marked():
            agrees["retention.audit_user"] = retention.get("audit_user") == event.audit_user
    return next((name for name, is_true in agrees.items() if not is_true), None)


def _has_the_runs_codes(used: DecisionSettings, listed: Record, own_flags: dict[str, Any]) -> bool:
    """Whether a decision used the yes and no codes that its run's settings give the keyword.

    A run stores only the flags that the site has set. Any other keyword has its default codes.
    """
    name = canonical(listed.keyword)
    flag, entry = used.flags.get(name), _table(own_flags, name)
    if not entry:
        return flag == default_flags().get(name)
    return flag is not None and [[*flag.yes], [*flag.no]] == [entry.get("yes"), entry.get("no")]


def _table(settings: dict[str, Any], name: str) -> dict[str, Any]:
    table = settings.get(name)
    return table if isinstance(table, dict) else {}
