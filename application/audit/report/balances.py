"""The roll-forward of both jobs, and the claims behind the retention batches."""

from collections import Counter

from application.audit.period.dating import Dated, Place
from application.audit.period.movements import Work
from application.audit.period.roll_forward import Balance, RollForward
from application.audit.report.tables import Cell, Part, Table
from application.audit.report.unbatched import Unbatched
from domain.retention.events import Archived, Planned, Resolved
from domain.retention.holds import Excluded

_RECORDS = (
    "A record is new when Imaging lists or clears it, and new again if it is listed after an "
    "ending, resent or repaired. Sent: OnBase accepted its calls. Skipped: it needed none. "
    "Dismissed: an operator gave it up. Cleared and withdrawn: Imaging dropped it."
)
_BATCHES = (
    "A batch is new when it is planned. Marked: archived in OnBase, and marked in Imaging. "
    "Superseded: never archived. Withdrawn: archived, and no longer listed by Imaging."
)
_CLAIMS = (
    "A claim under a legal hold counts in the period in which it was first left out. A claim "
    "enters the journal with its batch: of those that no run has reached, it has only the number."
)
_UNBATCHED = "Listed, and in no batch at the end"
_ARCHIVED, _EXCLUDED = "Archived, which starts their deletion", "Left out under a legal hold"


class Balances:
    def __init__(self, roll_forward: RollForward) -> None:
        self._roll_forward = roll_forward
        self._unbatched = Unbatched()
        self._sizes: dict[str, int] = {}
        self._claims = Counter({_ARCHIVED: 0, _EXCLUDED: 0})

    def add(self, dated: Dated) -> None:
        event, _, place = dated
        self._unbatched.add(event)
        if isinstance(event, Planned):
            self._sizes[event.batch] = len(event.claims)
        elif place is Place.WITHIN and isinstance(event, Archived | Resolved | Excluded):
            if isinstance(event, Excluded):
                self._claims[_EXCLUDED] += 1
            elif event.document_id is not None:
                self._claims[_ARCHIVED] += self._sizes.get(event.batch, 0)

    def part(self) -> Part:
        records, batches = map(self._roll_forward.balance, Work)
        claims = [*self._claims.items(), (_UNBATCHED, self._unbatched.total)]
        tables = [
            Table("Keyword job", _RECORDS, ("Movement", "Records"), _lines(records)),
            Table("Retention job", _BATCHES, ("Movement", "Batches"), _lines(batches)),
            Table("Claims", _CLAIMS, ("In the period", "Claims"), claims),
        ]
        return Part("Roll-forward", tables)


def _lines(balance: Balance) -> list[tuple[Cell, Cell]]:
    closed = sum(balance.closed.values())
    return [
        ("Brought forward", balance.brought_forward),
        ("New", balance.new - balance.again),
        ("New again, after an ending", balance.again),
        *((f"Closed: {ending}", count) for ending, count in balance.closed.items()),
        ("Carried forward", balance.carried_forward),
        ("Difference, which must be 0", balance.seen - closed - balance.carried_forward),
    ]
