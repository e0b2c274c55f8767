"""The report's Actions sheet: what each account ran, and what each operator decided."""

from collections import Counter
from dataclasses import fields

from application.audit.period import Dated, Place
from application.audit.report.tables import Cell, Reference, Section, Table
from application.sentences import describe
from domain.catalogue import EVENTS
from domain.journal.run import Started

# An event names an account of its own exactly when a person decided it.
_ACTIONS = frozenset(
    kind for kind in EVENTS.values() if any(field.name == "account" for field in fields(kind))
)
_ACCOUNTS = "The account is the one under which the operating system ran the program."
_OF_RELEASE_1 = (
    " Release 1 took it from the environment (LOGNAME and the like), which whoever started the "
    "program could set. Those accounts are marked as self-declared."
)
_SELF_DECLARED = " (self-declared)"
_RUN_COLUMNS = ("Account", "Command", "Host", "Runs")
_NOTE = "Each dismissal, resend, repair, waiver, resolution, approval, legal hold and adoption."
_COLUMNS = ("Account", "Time", "Action", "About", "What and why", "Run")


class Actions:
    """Collects the period's runs by account, and its operators' decisions."""

    def __init__(self) -> None:
        self.rows: list[tuple[Cell, ...]] = []
        self._runs: Counter[tuple[str, str, str]] = Counter()
        self._of_release_1: set[str] = set()

    def add(self, dated: Dated) -> None:
        event, time, place = dated.step.event, dated.time, dated.place
        if isinstance(event, Started):
            if event.identity.release == 1:
                self._of_release_1.add(event.run)
            if place is Place.WITHIN:
                account = self._marked(event.identity.account, event.run)
                self._runs[account, event.job.value, event.identity.host] += 1
        elif type(event) in _ACTIONS and place is Place.WITHIN:
            about, run = Reference.of(event.subject), Reference("run", event.run)
            account = self._marked(vars(event)["account"], event.run)
            self.rows.append((account, time, event.name, about, describe(event), run))

    def _marked(self, account: str, run: str) -> str:
        return account + _SELF_DECLARED if run in self._of_release_1 else account

    def part(self) -> Section:
        runs = [(*who, count) for who, count in sorted(self._runs.items())]
        by_account = sorted(self.rows, key=lambda row: str(row[0]))
        is_any_marked = any(account.endswith(_SELF_DECLARED) for account, _, _ in self._runs)
        note = _ACCOUNTS + (_OF_RELEASE_1 if is_any_marked else "")
        tables = [
            Table("Runs by account", note, _RUN_COLUMNS, runs),
            Table("Operators' actions", _NOTE, _COLUMNS, by_account),
        ]
        return Section("Actions", tables)
