"""Each exception that was open during the period: its cause, its age, who closed it and why."""

from collections.abc import Callable, Iterable
from datetime import datetime

from application.audit.context import call_in
from application.audit.period.dating import Dated, Place
from application.audit.report.cases import Case
from application.audit.report.tables import Part, Table
from application.audit.report.troubles import (
    UNANSWERED,
    cause_in,
    closing_in,
    is_answer,
    is_asking,
)
from domain.catalogue import AnyEvent
from domain.keywords.instruction import Instruction

_NOTE = (
    "Each record, call, batch or retention date that failed, was held, braked, missed or left in "
    "doubt, or that read-back found wrong, each legal hold that came too late, and each stop that "
    "an adoption cleared, as it stood at the period's end. Open ones come first, then the oldest. "
    "The age runs until it was closed, or to the period's end."
)
_COLUMNS = ("About", "State", "Since", "Age", "Cause", "Closed", "Closed by", "Why")


class Exceptions:
    def __init__(self, account_of: Callable[[str], str]) -> None:
        self._account_of = account_of
        self._open: dict[int, Case] = {}
        self._open_besides: list[Case] = []
        self._closed: list[Case] = []
        self._unanswered: dict[int, dict[Instruction | None, Case]] = {}

    def add(self, dated: Dated) -> None:
        event, time, place = dated
        history = event.originator_id.int
        self._follow_calls(history, event, time)
        if cause := cause_in(event):
            case = self._open.setdefault(history, Case(event.subject, time, cause))
            case.latest_cause = None if cause == case.cause else cause

        if history in self._open and (closing := closing_in(event)):
            case = self._open.pop(history)
            case.closed, case.why = time, closing.why
            case.closed_by = closing.account or f"a run, as {self._account_of(event.run)}"
            if place is Place.WITHIN:
                self._closed.append(case)

    def include(self, cases: Iterable[Case]) -> None:
        """Those that no single history shows."""
        for case in cases:
            (self._closed if case.closed else self._open_besides).append(case)

    def _follow_calls(self, history: int, event: AnyEvent, time: datetime) -> None:
        """A run that is killed records no failure: its call just never has an answer."""
        if not (is_asking(event) or history in self._unanswered):
            return
        calls, call = self._unanswered.pop(history, {}), call_in(event)
        if is_answer(event):
            calls.pop(call, None)
        elif calls and (call in calls or not is_asking(event)):
            self._open.setdefault(history, next(iter(calls.values())))
            calls.clear()
        if is_asking(event):
            calls[call] = Case(event.subject, time, UNANSWERED)
        if calls:
            self._unanswered[history] = calls

    def _still_open(self) -> list[Case]:
        asked = {history: next(iter(calls.values())) for history, calls in self._unanswered.items()}
        return [*(asked | self._open).values(), *self._open_besides]

    def counts(self) -> tuple[int, int]:
        """Open, and closed."""
        return len(self._still_open()), len(self._closed)

    def part(self, end: datetime) -> Part:
        cases = [*self._still_open(), *self._closed]
        cases.sort(key=lambda case: (case.closed is not None, case.since))
        rows = [case.cells(end) for case in cases]
        return Part("Exceptions", [Table("Exceptions", _NOTE, _COLUMNS, rows)])
