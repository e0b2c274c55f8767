"""The outcomes that an auditor can ask for, and the events that are each."""

from collections.abc import Callable
from dataclasses import dataclass

from application.errors import ArgumentError
from domain.journal.history import Delivery, Event
from domain.journal.run import Finished
from domain.keywords import events as record
from domain.keywords.readback import events as read_back
from domain.retention import dates, holds
from domain.retention import events as batch


@dataclass(frozen=True)
class Outcome:
    kinds: tuple[type[Event], ...]
    condition: Callable[[Event], bool] = lambda _: True

    def is_of(self, event: Event) -> bool:
        return isinstance(event, self.kinds) and self.condition(event)


def _has_document(event: Event) -> bool:
    return not isinstance(event, batch.Resolved) or event.document_id is not None


def _is_in_doubt(event: Event) -> bool:
    return not isinstance(event, _FAILED) or event.delivery is Delivery.IN_DOUBT


def _is_no_success(event: Event) -> bool:
    return not isinstance(event, Finished) or event.exit_code != 0


_FAILED = (record.Failed, batch.Failed)
_NOT_APPLIED = (read_back.Lost, read_back.Doubled, read_back.Changed)

ANY_FAILURE = "any-failure"
OUTCOMES = {
    "sent": Outcome((record.Sent,)),
    "skipped": Outcome((record.Skipped,)),
    "failed": Outcome(_FAILED),
    "in-doubt": Outcome((*_FAILED, record.Interrupted), _is_in_doubt),
    "held": Outcome((record.Held,)),
    "dismissed": Outcome((record.Dismissed, record.Acknowledged)),
    "processed": Outcome((record.Processed,)),
    "cleared": Outcome((record.Cleared,)),
    "withdrawn": Outcome((record.Withdrawn, batch.Withdrawn)),
    **{kind.__name__.lower(): Outcome((kind,)) for kind in (read_back.Confirmed, *_NOT_APPLIED)},
    "unknown": Outcome((read_back.Unknown,)),
    "waived": Outcome((read_back.Waived,)),
    "archived": Outcome((batch.Archived, batch.Resolved), _has_document),
    "resolved": Outcome((batch.Resolved,)),
    "marked": Outcome((batch.Marked,)),
    "superseded": Outcome((batch.Superseded,)),
    "excluded": Outcome((holds.Excluded,)),
    ANY_FAILURE: Outcome(
        (*_FAILED, record.Interrupted, *_NOT_APPLIED, dates.Braked, dates.Missed, Finished),
        _is_no_success,
    ),
}


def outcome_named(name: str) -> Outcome:
    try:
        return OUTCOMES["-".join(name.lower().replace("_", " ").split())]
    except KeyError:
        raise ArgumentError(f'outcome "{name}" is not one of: {", ".join(OUTCOMES)}.') from None
