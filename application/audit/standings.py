"""Where a record or batch stood, with what other histories know of it."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from application.audit.filters import Filters
from application.audit.sentences import standing
from application.audit.sentences.records import FREE_TO_GO
from application.index import read_back_tag
from application.ports.journal import JournalReader, S, Selection
from application.wording import counted
from domain.catalogue import blank_subject
from domain.journal.history import JournaledAggregate
from domain.keywords.events import RecordEvent, Sent
from domain.keywords.readback import events as read_back
from domain.keywords.readback.aggregate import Target, target_of
from domain.keywords.sync import KeywordSync
from domain.retention.events import BatchEvent

_NOT_APPLIED = {
    read_back.Lost: "lost",
    read_back.Doubled: "doubled",
    read_back.Changed: "changed by someone else",
    read_back.Replaced: "lost (since replaced by a newer value)",
    read_back.Waived: "lost (since waived)",
}


def standings(journal: JournalReader, filters: Filters) -> Iterator[tuple[str, str]]:
    """Where each matching record and batch stood at the period's end, by all of its events."""
    selection, seen = filters.selection(), set[int]()
    for _, event in filters.matching(journal, journal.entries(selection)):
        blank: JournaledAggregate
        if isinstance(event, RecordEvent | read_back.ReadBackEvent):
            blank = KeywordSync(event.record_id)
        elif isinstance(event, BatchEvent):
            blank = blank_subject(event)
        else:
            continue
        if blank.id.int not in seen:
            seen.add(blank.id.int)
            subject = _recall(journal, blank, selection.before)
            yield event.subject, standing_of(journal, subject, selection.before)


def standing_of(
    journal: JournalReader, subject: JournaledAggregate, before: datetime | None = None
) -> str:
    """`subject` is as it stood then."""
    if not isinstance(subject, KeywordSync):
        return standing(subject)
    words, behind = standing(subject), subject.state.held_behind
    if behind is not None and not holds_others_back(journal, behind, before):
        words = f"{'reopened' if subject.state.reopened else 'open'}: {FREE_TO_GO}"
    wrong = _not_applied(journal, subject, before)
    found = " and ".join(f"{counted(count, 'call')} {how}" for how, count in wrong.items())
    return f"{words}, but read-back found {found}" if found else words


def holds_others_back(journal: JournalReader, record_id: int, before: datetime | None) -> bool:
    return _recall(journal, KeywordSync(record_id), before).state.holds_others_back


def _recall(journal: JournalReader, blank: S, before: datetime | None) -> S:
    if before is None:
        return journal.load(blank)
    events_then = sum(1 for _ in journal.entries(Selection(stream=blank.id, before=before)))
    return journal.load(blank, events_then)


def _not_applied(
    journal: JournalReader, sync: KeywordSync, before: datetime | None
) -> Counter[str]:
    """A finding about an earlier call says nothing of a later one."""
    findings = Selection(subject_tag=read_back_tag(sync.record_id), before=before)
    last: dict[Target, tuple[int, str | None]] = {}
    for _, event in journal.entries(findings):
        if isinstance(event, read_back.ReadBackEvent):
            target = target_of(event.instruction)
            about, _ = last.get(target, (0, None))
            about = event.sent_position if isinstance(event, read_back.Found) else about
            last[target] = about, _NOT_APPLIED.get(type(event))
    if any(how for _, how in last.values()):
        for stored, event in journal.entries(Selection(stream=sync.id, before=before)):
            if isinstance(event, Sent):
                target = target_of(event.instruction)
                if target in last and last[target][0] < stored.position:
                    del last[target]
    return Counter(how for _, how in last.values() if how)
