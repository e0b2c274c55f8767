"""What each account ran, and each thing that an operator decided."""

from collections import Counter
from dataclasses import fields

from application.audit.period.dating import Dated, Place
from application.audit.report.tables import Cell, Named, Part, Table
from application.audit.sentences import describe
from domain.catalogue import EVENTS
from domain.journal.run import Started

# An event names an account of its own exactly when a person decided it.
_ACTIONS = frozenset(
    kind for kind in EVENTS.values() if any(field.name == "account" for field in fields(kind))
)
_ACCOUNTS = "The account is the one under which the operating system ran the program."
_NOTE = "Each dismissal, resend, repair, waiver, resolution, approval, legal hold and adoption."
_COLUMNS = ("Account", "Time", "Action", "About", "What and why", "Run")


class Actions:
    def __init__(self) -> None:
        self.rows: list[tuple[Cell, ...]] = []
        self._runs: Counter[tuple[str, str, str]] = Counter()

    def add(self, dated: Dated) -> None:
        event, time, place = dated
        if place is not Place.WITHIN:
            return
        if isinstance(event, Started):
            self._runs[event.identity.account, event.job.value, event.identity.host] += 1
        elif type(event) in _ACTIONS:
            about, run = Named.of(event.subject), Named("run", event.run)
            account = vars(event)["account"]
            self.rows.append((account, time, event.name, about, describe(event), run))

    def part(self) -> Part:
        runs = [(*who, count) for who, count in sorted(self._runs.items())]
        by_account = sorted(self.rows, key=lambda row: str(row[0]))
        tables = [
            Table("Runs by account", _ACCOUNTS, ("Account", "Command", "Host", "Runs"), runs),
            Table("Operators' actions", _NOTE, _COLUMNS, by_account),
        ]
        return Part("Actions", tables)
