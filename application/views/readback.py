"""Finds the accepted calls that no `confirm` has read yet (OPS-020).

Each `confirm` records the position up to which it has read, and the next goes on from there,
whatever the clock says. The clock counts only for a site's first `confirm` of release 3 or later,
which goes back seven days.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta

from application.ports.journal import JournalReader, Search
from domain.journal.run import ReadUpTo, Run
from domain.keywords.events import Sent
from domain.keywords.readback.aggregate import AcceptedCall

FIRST_REACH = timedelta(days=7)


def calls_to_take_on(
    journal: JournalReader, now: datetime, last_position: int
) -> Iterator[tuple[AcceptedCall, datetime]]:
    """Each comes with the time at which OnBase accepted it. Some may be closed already."""
    calls, mark = Search(kinds=(Sent,), last_position=last_position), journal.read_back_up_to()
    searches = []
    if mark and _is_under_todays_rules(journal, mark):
        searches.append(replace(calls, first_position=mark.position + 1))
    # A mark from the future was made by a wrong clock, which may have misplaced the seven days.
    if not searches or (mark and mark.timestamp > now):
        searches.append(replace(calls, since=now - FIRST_REACH))
    for search in searches:
        for stored, sent in journal.entries(search):
            assert isinstance(sent, Sent)
            yield AcceptedCall(sent.record_id, stored.position, sent.instruction), sent.timestamp


def oldest_unread_call(journal: JournalReader, now: datetime) -> datetime | None:
    """When OnBase accepted the oldest call that still waits for its first `confirm`."""
    mark = journal.read_back_up_to()
    calls = Search(
        kinds=(Sent,),
        first_position=mark.position + 1 if mark else None,
        since=None if mark and _is_under_todays_rules(journal, mark) else now - FIRST_REACH,
    )
    return next((sent.timestamp for _, sent in journal.entries(calls, limit=1)), None)


def _is_under_todays_rules(journal: JournalReader, mark: ReadUpTo) -> bool:
    """Release 2 passed calls that had no proof, so its mark is no place to go on from."""
    started = journal.load(Run(mark.run), version=1).started
    return started is not None and started.identity.release >= 3
