"""These types describe the current state of a piece of work, such as a record or a batch.

Each aggregate works out its own standing. The index, `status` and the reports only repeat it, so
they cannot disagree.
"""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self


class Cause(StrEnum):
    """A kind of thing that can go wrong. Each aggregate lists its own in a subclass.

    The value is a code for monitors. The sentence never holds a key, a value or an error's text, so
    it is safe in an alert and in `history --key`. Unless a cause needs a person, the jobs will try
    again by themselves.
    """

    sentence: str
    needs_person: bool

    def __new__(cls, code: str, sentence: str, needs_person: bool = False) -> Self:
        cause = str.__new__(cls, code)
        cause._value_, cause.sentence, cause.needs_person = code, sentence, needs_person
        return cause


NEEDS_PERSON = True  # written in place of a bare True, as a cause's `needs_person`


class Trouble(NamedTuple):
    """Trouble is a failure or an unknown outcome that has not been put right yet.

    `detail` is free text, such as OnBase's own error. If `in_hand_of` names a run, the trouble
    counts only once that run is no longer running. For example, every call is unanswered for a
    moment, and that matters only if its run was killed.
    """

    cause: Cause
    detail: str | None = None
    in_hand_of: str | None = None


class Ending(StrEnum):
    """An ending says why the jobs have no more work to do on a record or a batch."""

    SENT = "sent"
    SKIPPED = "skipped"
    DISMISSED = "dismissed"
    CLEARED = "cleared"
    MARKED = "marked"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"


class Tally(NamedTuple):
    """A tally counts how often a record or a batch was opened and closed, and how it last ended.

    It is counted from the events, independently of the status. So if a history lacks an event, the
    two disagree, and the report's roll-forward (open at the start, plus opened, less closed) does
    not balance.
    """

    opened: int = 0
    closed: int = 0
    ending: Ending | None = None

    def opening(self) -> "Tally":
        return Tally(self.opened + 1, self.closed, self.ending)

    def closing(self, ending: Ending) -> "Tally":
        return Tally(self.opened, self.closed + 1, ending)


class Wait(NamedTuple):
    """This describes a record that Imaging has listed, and that no run has tried to send yet."""

    since: datetime
    is_securing: bool  # whether its change would restrict access to documents


class Standing(NamedTuple):
    """A standing is an aggregate's state at one moment. Later events do not change it."""

    status: StrEnum
    is_open: bool
    trouble: Trouble | None
    tally: Tally
    wait: Wait | None

    @property
    def is_outstanding(self) -> bool:
        """Whether a job or a person still has something to do about it."""
        return self.is_open or self.trouble is not None
