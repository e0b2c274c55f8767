"""The control report of a period (AUD-006), from one verified reading of the journal."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar

from application.audit.evidence import Evidence, UnverifiedError
from application.audit.filters import Filters
from application.audit.period import Balance, Dating, Period, Place, RollForward, WorkKind
from application.audit.report.actions import Actions
from application.audit.report.exceptions import Exceptions
from application.audit.report.readback import ReadBackCounts
from application.audit.report.retention import Claims
from application.audit.report.runs import RunCounts
from application.audit.report.settings import SettingsHistory
from application.audit.report.tables import Cell, Section, Table
from application.audit.report.timeliness import Timeliness
from application.errors import DamagedJournalError
from application.ports.journal import JournalInspector, Search
from application.ports.system import Advance, Clock
from application.verification.seals import Anchors
from application.views.gaps import Gap, OpenGap, PurgedGap, gaps_in, refuse_a_purged_period
from application.views.problems import Problem, problem_of_journal
from application.wording import counted, utc
from domain.keywords.sync import KeywordSync
from domain.retention.holds import AnyHoldEvent, LegalHolds

_RECORDS = (
    "Sent: OnBase accepted its calls. Skipped: it needed none. Dismissed: an operator gave it up. "
    "Cleared and withdrawn: Imaging dropped it. A resend or a repair makes it new again."
)
_BATCHES = (
    "Marked: sent for deletion, and marked in Imaging. Superseded: never sent. Withdrawn: sent, "
    "and no longer listed by Imaging."
)


@dataclass(frozen=True)
class Report:
    """A finished report, ready to be laid out as a workbook or a page.

    A layout shows the gaps first, then the verdict and the open problems, and then the rest.
    """

    TITLE: ClassVar = "Control report: OnBase keywords and retention"
    SIGNED_BY: ClassVar = ("Prepared by", "Reviewed by")

    period: str
    gaps: list[Gap]
    verdict: str
    problems: list[Problem]  # open at the period's end
    facts: list[tuple[str, str]]
    parts: list[Section]
    roll_forward: RollForward

    @property
    def needs_person(self) -> bool:
        return bool(self.roll_forward.unbalanced) or any(p.needs_person for p in self.problems)

    @property
    def summary(self) -> list[tuple[str, str]]:
        notes = (("Note", str(gap)) for gap in self.gaps)
        return [*notes, ("Verdict", self.verdict), ("Period", self.period), *self.facts]


def make_report(
    whole: JournalInspector,
    dates: Filters,
    clock: Clock,
    advance: Advance,
    anchors: Anchors | None = None,
) -> Report:
    """Makes the report of the filters' period. Raises UnverifiedError if a check fails."""
    dates.check()
    try:
        return _read_report(whole, dates, clock, advance, anchors)
    except DamagedJournalError as damage:  # a look-up met it before the verification did
        raise UnverifiedError(str(damage)) from damage


def _read_report(
    whole: JournalInspector, dates: Filters, clock: Clock, advance: Advance, anchors: Anchors | None
) -> Report:
    period, now, evidence = dates.period(), clock.now(), Evidence(whole, anchors)
    refuse_a_purged_period(whole, period)
    start = dates.since or "the journal's start"
    if not period.since and (purge := whole.last_purge()):
        period, start = replace(period, since=purge.cut_time), utc(purge.cut_time)
    journal, holds = evidence.journal, LegalHolds()
    dating, roll_forward = Dating(Period(period.since, period.before)), RollForward()
    exceptions, timeliness = Exceptions(journal, holds), Timeliness(journal)
    runs, settings, actions = RunCounts(journal), SettingsHistory(), Actions()
    claims, read_back = Claims(holds), ReadBackCounts()
    of_records = (roll_forward.add, exceptions.add, timeliness.add, actions.add, read_back.add)
    of_others = (*of_records, claims.add, settings.add)

    first: datetime | None = None
    last: datetime | None = None
    for step in evidence.steps(advance):
        dated, is_of_record = dating(step), step.view.KIND == KeywordSync.KIND  # as nearly all are
        first, last = first or step.event.timestamp, step.event.timestamp
        if not is_of_record:
            runs.add(dated)  # a run that began in the period may end after it
        if dated.place is not Place.AFTER:
            if not is_of_record and isinstance(step.event, AnyHoldEvent):
                holds.apply(step.event)
            for add in of_records if is_of_record else of_others:
                add(dated)

    end = min(period.before or now, now)
    gaps = gaps_in(journal, period)
    if any(isinstance(gap, OpenGap) for gap in gaps):
        why = "it lacks what this host last wrote, and nobody has adopted it"
        exceptions.add_open(problem_of_journal("not adopted", why, last or end))
    problems = exceptions.open_problems(Search(before=period.before))
    holds_caveat = _caveat_on_holds(gaps_in(journal, Search(before=period.before)))
    facts = [
        *((kind.title(), str(roll_forward.balance(kind))) for kind in WorkKind),
        ("Keyword calls", read_back.in_words()),
        ("Claims", claims.in_words()),
        ("Legal holds", ". ".join(filter(None, (claims.holds_in_words(), holds_caveat)))),
        ("Exceptions", f"{len(problems):,} open at the end, {exceptions.closed:,} closed"),
        ("Runs", runs.in_words()),
        ("Settings", counted(len(settings.changes), "change")),
        ("Actions", f"{len(actions.rows):,} by operators"),
        *evidence.summary_lines(),
        ("Journal", f"from {utc(first)} to {utc(last)}" if first and last else "empty"),
        ("Made", utc(now)),
    ]
    parts = [
        exceptions.part(end),
        _roll_forward_part(roll_forward, claims.totals()),
        timeliness.part(end),
        read_back.part(),
        claims.sent_for_deletion(),
        claims.legal_holds(holds_caveat),
        runs.part(period.since, end),
        settings.part(),
        actions.part(),
    ]
    verdict = _verdict(problems, roll_forward)
    evidence.require_look_ups_verified()
    in_words = _period_in_words(start, dates.until, is_over=end < now)
    return Report(in_words, gaps, verdict, problems, facts, parts, roll_forward)


def _caveat_on_holds(gaps: list[Gap]) -> str:
    """Holds build up over the whole journal, so a restore before the period matters too."""
    restores = [gap for gap in gaps if not isinstance(gap, PurgedGap)]
    if not restores:
        return ""
    until = restores[-1].until
    when = f" before {utc(until)}" if until else ""
    return f"A restore{when} may have lost a hold, unless it was placed again."


def _verdict(problems: list[Problem], roll_forward: RollForward) -> str:
    totals = "THE TOTALS DO NOT BALANCE." if roll_forward.unbalanced else "The totals balance."
    if not problems:
        return f"No problem was open at the period's end. {totals}"
    were = counted(len(problems), "problem was", "problems were")
    needing = sum(problem.needs_person for problem in problems)
    of_which = f"{needing:,}" if needing else "none"
    return f"{were} open at the period's end, of which {of_which} needed a person. {totals}"


def _roll_forward_part(roll_forward: RollForward, claims: Table) -> Section:
    records, batches = map(roll_forward.balance, WorkKind)
    tables = [
        Table("Keyword job", _RECORDS, ("Movement", "Records"), _movements(records)),
        Table("Retention job", _BATCHES, ("Movement", "Batches"), _movements(batches)),
        claims,
    ]
    return Section("Roll-forward", tables)


def _movements(balance: Balance) -> list[tuple[Cell, Cell]]:
    return [
        ("Brought forward", balance.brought_forward),
        ("New", balance.new - balance.again),
        ("New again, after an ending", balance.again),
        *((f"Closed: {ending}", count) for ending, count in balance.closed.items()),
        ("Carried forward", balance.carried_forward),
        ("Difference, which must be 0", balance.difference),
    ]


def _period_in_words(since: str, until: str | None, *, is_over: bool) -> str:
    if not until:
        return f"from {since} until now (UTC)"
    return f"from {since} through {until} (UTC){'' if is_over else ', which is not over yet'}"
