"""What `status` shows of the read-back: calls that are lost, and the week's other differences."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from application.audit.sentences.readback import describe
from application.index import finding_tag, started_tag
from application.keywords.confirm.due import OLDEST
from application.keywords.confirm.lookup import bar_to
from application.ports.journal import JournalReader, Selection
from application.stuck import Stuck
from application.wording import counted
from domain.journal.run import Job
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.events import Found, Lost
from domain.keywords.readback.finding import Finding
from domain.keywords.readback.repair import Bar


class ReadBackStatus(NamedTuple):
    jobs: tuple[Job, ...]  # none at a site that does not read back, or has stopped
    calls: list[Stuck]


def read_back_status(journal: JournalReader, now: datetime) -> ReadBackStatus:
    week = now - OLDEST
    calls = [_lost(journal, call, call.loss) for call in journal.unfinished(ReadBack) if call.loss]
    calls += _recent_differences(journal, week)
    runs = journal.entries(Selection(tag=started_tag(Job.CONFIRM)), newest_first=True, limit=1)
    return ReadBackStatus(tuple(Job.CONFIRM for _, run in runs if run.timestamp >= week), calls)


def _lost(journal: JournalReader, call: ReadBack, loss: Lost) -> Stuck:
    cause, waive = (
        "a call was accepted and lost",
        f'onbase-sync waive {call.record_id} --reason "..."',
    )
    advice, command = "Repair it, set it by hand, or give it up.", "onbase-sync confirm --repair"
    if bar := bar_to(journal, call):
        cause += f", and {bar}"
    if bar is Bar.KEY_IS_LOST:
        advice = f"Mend record {loss.known.lost_key_change} and repair this one, or give it up."
    elif bar:
        where = f" on {moved.key}" if (moved := loss.known.renumbering) else ""
        advice = f"Set it by hand{where} and confirm, or give it up."
        command = "onbase-sync confirm"
    since = call.open_since or loss.timestamp
    return Stuck(
        "record", call.record_id, cause, since, f"{describe(loss)} {advice}", (command, waive), True
    )


def _recent_differences(journal: JournalReader, since: datetime) -> Iterator[Stuck]:
    """They are never read again, so nothing could clear them if they needed attention."""
    for finding in (Finding.DOUBLED, Finding.CHANGED):
        tag = finding_tag(finding)
        for _, newest in journal.entries(Selection(tag=tag), newest_first=True, limit=1):
            if isinstance(newest, Found) and newest.timestamp >= since:
                calls = counted(journal.count(Selection(tag=tag, since=since)), "call")
                cause = f"the newest of {calls} found {finding} in the last {OLDEST.days} days"
                command = f"onbase-sync history --run {newest.run}"
                yield Stuck(
                    "record",
                    newest.record_id,
                    cause,
                    newest.timestamp,
                    describe(newest),
                    (command,),
                    False,
                )
