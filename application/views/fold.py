"""Applies each event to its aggregate, and shows how that stood before and after it.

Whatever goes through the journal in order uses this fold: verification, replay, the roll-forward,
the report and the rebuilding of the index. So they cannot disagree about how anything stands.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from application.ports.journal import A, Entry, JournalReader, Search
from domain.catalogue import AnyEvent, blank_aggregate
from domain.journal.history import JournaledAggregate
from domain.journal.seal import Sealed, Stored
from domain.journal.standing import Ending, Standing
from domain.keywords.instruction import Instruction

# A long listing opens far more histories than this. One that is forgotten is read again.
_MOST_REMEMBERED = 5_000


class Transition(NamedTuple):
    """One event, and what it did. `view` is its aggregate, which later events go on changing."""

    stored: Stored
    event: AnyEvent
    view: JournaledAggregate
    before: Standing
    after: Standing

    @property
    def call(self) -> Instruction | None:
        """The one keyword call that the event is about, if it is about one."""
        return getattr(self.event, "instruction", None)

    @property
    def has_opened(self) -> bool:
        return self.after.tally.opened > self.before.tally.opened

    @property
    def closed_as(self) -> Ending | None:
        is_closed = self.after.tally.closed > self.before.tally.closed
        return self.after.tally.ending if is_closed else None


class _Remembered(NamedTuple):
    """An aggregate that the fold keeps, because more of its events are likely to come."""

    view: JournaledAggregate
    standing: Standing
    position: int | None  # of the last event that it has been given


class Fold:
    """Turns events into transitions. Give it them in the journal's order.

    It looks up any earlier events of a history that it was not given. It does not stop at a history
    that was tampered with, since `verify` and `replay` must report on one.
    """

    def __init__(
        self, look_up: Callable[[Search], Iterable[Entry]], *, keeps_all: bool = False
    ) -> None:
        self._keeps_all = keeps_all
        self._look_up = look_up
        self._remembered: OrderedDict[int, _Remembered] = OrderedDict()  # by the id, as a number

    @classmethod
    def over(cls, journal: JournalReader) -> Self:
        return cls(journal.entries)

    @classmethod
    def keeping_all(cls) -> Self:
        """Makes a fold for a few whole histories, which forgets none and looks nothing up."""
        return cls(lambda _: (), keeps_all=True)

    def __call__(
        self, entry: Entry, inspect: Callable[[JournaledAggregate], None] | None = None
    ) -> Transition:
        """`inspect` is shown the aggregate just before the event is applied to it."""
        stored, event = entry
        view, before, _ = self._just_before(stored, event)
        if inspect:
            inspect(view)
        _apply(event, view)
        after = view.standing
        if after.is_outstanding or self._keeps_all:
            self._remembered[event.originator_id.int] = _Remembered(view, after, stored.position)
            if len(self._remembered) > _MOST_REMEMBERED and not self._keeps_all:
                self._remembered.popitem(last=False)
        return Transition(stored, event, view, before, after)

    def _just_before(self, stored: Stored, event: AnyEvent) -> _Remembered:
        known = self._remembered.pop(event.originator_id.int, None)
        if known is None or not _belongs_to(event, known.view):
            blank = blank_aggregate(event)
            known = _Remembered(blank, blank.standing, None)
        view = known.view
        if view.version >= stored.version - 1 or isinstance(event, Sealed):
            return known
        missed = Search(
            history=event.originator_id,
            first_position=None if known.position is None else known.position + 1,
            last_position=stored.position - 1,
        )
        for _, earlier in self._look_up(missed):
            _apply(earlier, view)
        return _Remembered(view, view.standing, None)


def view_of(journal: JournalReader, blank: A, until: Search) -> A:
    """Returns the aggregate as it stood at `until.before` or `until.last_position`."""
    own = Search(history=blank.id, before=until.before, last_position=until.last_position)
    for _, event in journal.entries(own):
        _apply(event, blank)
    return blank


def _apply(event: AnyEvent, view: JournaledAggregate) -> None:
    if _belongs_to(event, view):
        event.apply(view)
        view.version = event.originator_version


def _belongs_to(event: AnyEvent, view: JournaledAggregate) -> bool:
    """A seal changes no aggregate, and a doctored journal may file an event under another's."""
    return event.TOPIC.startswith(view.KIND)
