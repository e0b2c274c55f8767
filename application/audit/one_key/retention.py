"""Where one claim is in retention."""

from application.wording import utc
from domain.catalogue import AnyEvent
from domain.retention import events as batch
from domain.retention import holds
from domain.retention.batch import BatchState, RetentionBatch


class Retention:
    """Follows the claim's own parts of events, so each batch seems to hold it alone."""

    def __init__(self) -> None:
        self._batches: dict[str, RetentionBatch] = {}
        self._marked: set[str] = set()
        self._placed: dict[object, holds.Placed] = {}
        self._before_hold: dict[object, list[RetentionBatch]] = {}
        self._excluded: holds.Excluded | None = None

    def follow(self, event: AnyEvent) -> None:
        if isinstance(event, batch.AnyBatchEvent):
            self._batches.setdefault(event.batch, RetentionBatch(event.batch)).evolve(event)
            if isinstance(event, batch.Marked) and event.ids:
                self._marked.add(event.batch)
        elif isinstance(event, holds.Placed) and event.originator_id not in self._placed:
            self._placed[event.originator_id] = event
            self._before_hold[event.originator_id] = list(filter(_has_left, self._batches.values()))
        elif isinstance(event, holds.Lifted):
            self._placed.pop(event.originator_id, None)
        elif isinstance(event, holds.Excluded):
            self._excluded = event

    def lines(self) -> list[str]:
        """Every batch that reached OnBase or may have; of the others, only the last."""
        batches = list(self._batches.values())
        telling = [each for each in batches if _has_left(each) or each is batches[-1]]
        lines = [f"{self._fate(b)} (batch {b.name}, due on {b.day})." for b in telling]
        if not lines and self._excluded:
            lines.append(f"never archived: a legal hold kept it when due on {self._excluded.day}.")
        if placed := next(iter(self._placed.values()), None):
            since = f"under a legal hold since {utc(placed.timestamp)}, by {placed.account}."
            lines.append(since + _lateness(self._before_hold[placed.originator_id]))
        return lines or ["in no batch, and under no legal hold."]

    def _fate(self, its: RetentionBatch) -> str:
        if its.is_archived:
            mark = "marked in Imaging" if its.name in self._marked else "no mark is confirmed"
            return f"archived for deletion as document {its.document_id}, and {mark}"
        if its.state is BatchState.IN_DOUBT:
            return "in doubt: OnBase may have archived it for deletion"
        return "planned, and not yet sent" if its.state is BatchState.PLANNED else "not archived"


def _has_left(its: RetentionBatch) -> bool:
    return its.is_archived or its.state is BatchState.IN_DOUBT


def _lateness(before_hold: list[RetentionBatch]) -> str:
    if any(each.is_archived for each in before_hold):
        return " The hold came too late: the claim had already gone to OnBase for deletion."
    if any(map(_has_left, before_hold)):
        return " The hold may have come too late: the claim's batch was already in doubt."
    return ""
