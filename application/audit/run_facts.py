"""Who ran a run, and whether it was interrupted, which no event of its own can say."""

from enum import Enum
from functools import lru_cache

from application.index import started_tag
from application.ports.journal import JournalReader, Selection
from domain.journal.history import Event
from domain.journal.run import ClearingAsked, Job, Run, Started


class Ending(Enum):
    FINISHED = "finished"
    INTERRUPTED = "interrupted: it never finished, and a later run has had its lock"
    UNKNOWN = "not finished: still running, or interrupted"


class RunFacts:
    def __init__(self, journal: JournalReader) -> None:
        self._journal = journal
        self._run = lru_cache(maxsize=256)(lambda name: journal.load(Run(name)))
        self.ending_of = lru_cache(maxsize=256)(self._ending_of)

    def account_of(self, name: str) -> str:
        started = self._run(name).started
        return started.identity.account if started else "unknown"

    def remark_on(self, event: Event) -> str:
        """What an event of an unfinished run must not leave unsaid."""
        ending, run = self.ending_of(event.run), self._run(event.run)
        if isinstance(event, Started):
            return f" The run {'was' if ending is Ending.INTERRUPTED else 'has'} {ending.value}."
        is_last_word = event.originator_id == run.id and event.originator_version == run.version
        if isinstance(event, ClearingAsked) and is_last_word:
            return " No answer is recorded, so any records that Imaging cleared are not known."
        return ""

    def _ending_of(self, name: str) -> Ending:
        run = self._run(name)
        if run.finished:
            return Ending.FINISHED
        position = self._journal.position_of(run, 1)
        if run.started is None or position is None:
            return Ending.UNKNOWN
        rivals = (job for job in Job if job.lock is run.started.job.lock)
        later = (Selection(tag=started_tag(job), first_position=position + 1) for job in rivals)
        if not any(any(self._journal.entries(starts, limit=1)) for starts in later):
            return Ending.UNKNOWN
        # It may have finished since it was read, just before that other run began.
        return Ending.FINISHED if self._journal.load(Run(name)).finished else Ending.INTERRUPTED
