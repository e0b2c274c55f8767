"""How a piece of work stands. Each aggregate works this out for itself, and nothing else does."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self


class Cause(StrEnum):
    """A kind of thing that can go wrong. Each aggregate lists its own in a subclass.

    The value is a code for monitors. The sentence never holds a key, a value or an error's text, so
    it may go to a pager or into one key's story. Unless a cause needs a person, the jobs will try
    again by themselves.
    """

    sentence: str
    needs_person: bool

    def __new__(cls, code: str, sentence: str, needs_person: bool = False) -> Self:
        cause = str.__new__(cls, code)
        cause._value_, cause.sentence, cause.needs_person = code, sentence, needs_person
        return cause


NEEDS_PERSON = True  # so that a table of causes reads well


class Trouble(NamedTuple):
    """Something that went wrong, or whose outcome is unknown, and has not been put right.

    `detail` is free text, such as OnBase's own error. If `in_hand_of` names a run, this is trouble
    only once that run has let go of the work. For example, every call is unanswered for a moment,
    and that matters only if its run was killed.
    """

    cause: Cause
    detail: str | None = None
    in_hand_of: str | None = None


class Ending(StrEnum):
    """How a record or a batch stopped being work for the jobs."""

    SENT = "sent"
    SKIPPED = "skipped"
    DISMISSED = "dismissed"
    CLEARED = "cleared"
    MARKED = "marked"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"


class Tally(NamedTuple):
    """How often a record or a batch has been opened and closed, and how it was last closed.

    The events that open and close it are counted as they come, whatever its status. So in a history
    that lacks an event, the tally and the status disagree, and the roll-forward does not balance.
    """

    opened: int = 0
    closed: int = 0
    ending: Ending | None = None

    def opening(self) -> "Tally":
        return Tally(self.opened + 1, self.closed, self.ending)

    def closing(self, ending: Ending) -> "Tally":
        return Tally(self.opened, self.closed + 1, ending)


class Wait(NamedTuple):
    """A record that is in the queue, and has not had its first turn."""

    since: datetime
    is_securing: bool


class Standing(NamedTuple):
    """What any aggregate can say of itself at one moment. It stays as it is after later events."""

    status: StrEnum
    is_open: bool
    trouble: Trouble | None
    tally: Tally
    wait: Wait | None

    @property
    def is_outstanding(self) -> bool:
        """Whether a job or a person still has something to do about it."""
        return self.is_open or self.trouble is not None
