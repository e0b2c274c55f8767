"""These rules decide which histories a purge removes, and which it keeps (OPS-030).

A history is all the events about one subject, such as "record 7" with the reading back of its
calls, or "batch 20260301-9f3a". It is removed whole or kept whole. The "cut" is the last seal
before the operator's date. A history that ended before the cut is removed, unless `Kept` has a
reason to keep it.
"""

from array import array
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from domain.catalogue import AnyEvent
from domain.claim_numbers import ClaimNumbers
from domain.journal.purge import AnyPurgeEvent, Removed
from domain.journal.run import Adopted, AnyRunEvent, Finished, Job, ReadUpTo, Started, Upgraded
from domain.journal.seal import Sealed
from domain.keys import Key, KeyType
from domain.keywords.events import Cleared, HoldsRecord, RecordEvent, Sent
from domain.keywords.relation import is_key_keyword
from domain.retention.batch import Archived, Planned, Resolved
from domain.retention.brake import RUNS_REMEMBERED
from domain.retention.dates import Completed
from domain.retention.holds import HoldEvent, LegalHolds


class Kept(StrEnum):
    """These are the reasons to keep an old history. A purge reports the first that applies."""

    HELD = "about a claim under a legal hold"
    OPEN = "still open, or with a problem"
    RENUMBERING = "renumberings"
    CONTINUED = "with events after the cut"
    NEEDED = "needed by the jobs, or the run of a kept event"


@dataclass(frozen=True)
class Removal:
    """A removal is a purge's plan: remove each event up to the cut, except `kept_positions`."""

    kept_positions: list[int]  # in order; the last is the cut
    kept: Counter[Kept]  # the number of histories kept for each reason
    removed: Removed
    seals: list[str]  # the digests of the removed seals
    retention_ids: list[int]  # of the removed claims that were archived
    highest_record: int | None
    brake_runs: list[str]  # the last retention runs before the cut


class PurgeSurvey:
    """The survey is given every event in order, and then works out the removal.

    `cut` is the position of a seal. `lifted` has the claims whose hold was lifted after the cut:
    their batches stay, since a later period's report must still show a hold that came too late.
    Calls accepted after the position `read_up_to` still wait to be read back; it is None at a site
    that does not read back.
    """

    def __init__(
        self, cut: int, holds: LegalHolds, lifted: ClaimNumbers, read_up_to: int | None
    ) -> None:
        self._cut = cut
        self._holds = holds
        self._lifted = lifted
        self._read_up_to = read_up_to
        # These three have one entry for each event before the cut, except seals. There may be
        # millions, so they are kept compact.
        self._positions = array("q")
        self._histories: list[str] = []
        self._runs: list[str] = []
        self._names: dict[str, str] = {}

        self._kept: dict[Kept, set[str]] = {reason: set() for reason in Kept}
        # The history of each outstanding aggregate, by its id.
        self._outstanding: dict[int, str] = {}
        self._seals: list[str] = []
        self._record_ids: dict[str, int] = {}
        self._highest_new_record: int | None = None
        self._retention_ids: dict[str, list[int]] = {}
        self._archived: set[str] = set()
        self._latest: dict[object, str] = {}  # the newest history of each kind that the jobs need
        self._brake_runs: deque[str] = deque(maxlen=RUNS_REMEMBERED)

    def add(self, position: int, event: AnyEvent, is_outstanding: bool) -> None:
        """`is_outstanding` tells whether the event leaves its aggregate open or with a problem."""
        if isinstance(event, Sealed):
            if position < self._cut:
                self._seals.append(event.digest)
        elif position < self._cut:
            self._add_old(position, event, is_outstanding)
        else:
            self._add_new(event)

    def removal(self) -> Removal:
        self._kept[Kept.OPEN].update(self._outstanding.values())
        self._kept[Kept.NEEDED].update(self._latest.values(), map(_run, self._brake_runs))
        self._keep_records_above_the_queue()
        kept = set().union(*self._kept.values())
        runs = {
            _run(run) for each, run in zip(self._histories, self._runs, strict=True) if each in kept
        }
        self._kept[Kept.NEEDED] |= runs
        kept |= runs

        old = set(self._histories)
        removed = old - kept
        positions = [
            p for p, each in zip(self._positions, self._histories, strict=True) if each in kept
        ]
        record_ids = [number for each, number in self._record_ids.items() if each in removed]
        archived = (self._retention_ids.get(batch, ()) for batch in self._archived & removed)
        return Removal(
            kept_positions=[*positions, self._cut],
            kept=Counter(map(self._why_kept, old & kept)),
            removed=Removed(
                events=len(self._positions) - len(positions) + len(self._seals),
                records=len(record_ids),
                batches=len(removed & self._retention_ids.keys()),
                runs=sum(each.startswith(_run("")) for each in removed),
                seals=len(self._seals),
            ),
            seals=self._seals,
            retention_ids=sorted(set().union(*archived)),
            highest_record=max(record_ids, default=None),
            brake_runs=list(self._brake_runs),
        )

    def _add_old(self, position: int, event: AnyEvent, is_outstanding: bool) -> None:
        history = self._shared(event.subject)
        self._positions.append(position)
        self._histories.append(history)
        self._runs.append(self._shared(event.run))

        if isinstance(event, AnyRunEvent | AnyPurgeEvent):
            # A killed run looks open for ever, and that is no reason to keep it.
            self._note_run(history, event)
            return
        if is_outstanding:
            self._outstanding[event.originator_id.int] = history
        else:
            self._outstanding.pop(event.originator_id.int, None)
        if any(map(self._holds.covering, _claims_in(event))):
            self._kept[Kept.HELD].add(history)
        if isinstance(event, RecordEvent):
            self._note_record(position, history, event)
        else:
            self._note_retention(history, event)

    def _add_new(self, event: AnyEvent) -> None:
        if isinstance(event, RecordEvent) and event.originator_version == 1:
            self._highest_new_record = max(event.record_id, self._highest_new_record or 0)
        if event.subject in self._names:
            self._kept[Kept.CONTINUED].add(event.subject)

    def _note_record(self, position: int, history: str, event: RecordEvent) -> None:
        self._record_ids[history] = event.record_id
        if isinstance(event, HoldsRecord) and event.record and is_key_keyword(event.record.keyword):
            self._kept[Kept.RENUMBERING].add(history)
        if isinstance(event, Sent) and self._read_up_to is not None and position > self._read_up_to:
            self._kept[Kept.OPEN].add(history)

    def _note_retention(self, history: str, event: AnyEvent) -> None:
        match event:
            case Planned():
                self._retention_ids[history] = [claim.id for claim in event.claims]
                if any(claim.number in self._lifted for claim in event.claims):
                    self._kept[Kept.HELD].add(history)
            case Archived() | Resolved() if event.document_id:
                self._archived.add(history)
            case Completed():  # dates count as missed only after the first that was completed
                self._latest[Completed] = history

    def _note_run(self, history: str, event: AnyRunEvent | AnyPurgeEvent) -> None:
        """Keeps the runs that say what settings were in force, and how each job last fared."""
        match event:
            case Started(job=job) if job.stops_with:
                self._latest[job, "started"] = history
                if event.settings:
                    self._latest[job, "settings"] = history
                if job is Job.RETENTION:
                    self._brake_runs.append(event.run)
            case Finished(job=job) if job.stops_with:
                if not event.exit_code:
                    self._latest[job, "succeeded"] = history
                elif event.counts:
                    self._latest[job, "worked"] = history
            case ReadUpTo():
                self._latest[ReadUpTo] = history
            case Adopted():  # the runs before it show where a restore's gap begins
                started = (self._latest.get((job, "started"), history) for job in Job)
                self._kept[Kept.NEEDED].update((history, *started))
            case _ if isinstance(event, Upgraded | AnyPurgeEvent):
                self._kept[Kept.NEEDED].add(history)

    def _keep_records_above_the_queue(self) -> None:
        """Keeps the old records whose ids are higher than any that Imaging has listed since.

        After a purge, a record fails if its id is not above the highest removed one. So removing
        one old test record with the id 999999999 would make every future record fail.
        """
        if (reached := self._highest_new_record) is not None:
            above = (each for each, number in self._record_ids.items() if number > reached)
            self._kept[Kept.NEEDED].update(above)

    def _shared(self, name: str) -> str:
        """Returns one shared copy of each name, to save memory."""
        return self._names.setdefault(name, name)

    def _why_kept(self, history: str) -> Kept:
        return next(reason for reason in Kept if history in self._kept[reason])


def _run(name: str) -> str:
    """Returns the name of that run's history, which is the subject of its own events."""
    return f"run {name}"


def _claims_in(event: AnyEvent) -> Iterable[str]:
    keys: Iterable[Key] = ()
    if isinstance(event, HoldsRecord) and event.record:
        keys = event.record.all_keys()
    elif isinstance(event, Cleared):
        keys = event.keys
    elif isinstance(event, Planned):
        return (claim.number for claim in event.claims)
    elif isinstance(event, HoldEvent):
        return [event.number]
    return (key.value for key in keys if key.type is KeyType.CLAIM)
