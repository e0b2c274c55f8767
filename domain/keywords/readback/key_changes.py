"""Where a call's documents have gone, when a key such as a claim's number changes (OPS-025)."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from domain.keys import Key
from domain.keywords.instruction import Instruction
from domain.keywords.renames import keys_among
from domain.text import canonical


@dataclass(frozen=True, slots=True)
class KeyChange:
    """An accepted call that gives documents a key."""

    position: int
    record_id: int
    old: Key | None
    new: Key
    document_count: int | None


ChangesOf = Callable[[Key], Iterable[KeyChange]]  # from or to that key, oldest first


def plain(key: Key) -> Key:
    return Key(key.type, canonical(key.value))


def key_given_by(call: Instruction) -> Key | None:
    return next(map(plain, keys_among(call.keyword, call.value)), None)


def is_renumbering(call: Instruction) -> bool:
    """It changes the very key by which it finds its documents."""
    return (given := key_given_by(call)) is not None and given.type is call.key.type


def key_change(
    position: int, record_id: int, call: Instruction, prior_value: str | None = None
) -> KeyChange | None:
    new = key_given_by(call)
    if new is None:
        return None
    old = [call.key] if call.key.type is new.type else keys_among(call.keyword, prior_value)
    return KeyChange(position, record_id, next(map(plain, old), None), new, call.document_count)


def moves(key: Key, position: int, changes_of: ChangesOf) -> Iterator[KeyChange]:
    """Each change, in turn, of the documents that had the key at that position."""
    for change in changes_of(key):
        if change.position >= position and change.old == key and change.new != key:
            yield change
            yield from moves(change.new, change.position + 1, changes_of)
            return


class Eras:
    """A newer call replaces an older one only within one era of their key.

    A call's era ends when its documents leave the key. A renumbering is itself their leaving, so
    its era ends when the key is given out again.
    """

    def __init__(self) -> None:
        self._taken_at: defaultdict[Key, list[int]] = defaultdict(list)
        self._given_at: defaultdict[Key, list[int]] = defaultdict(list)

    def note(self, position: int, call: Instruction) -> None:
        """Takes the accepted calls in their order."""
        if (given := key_given_by(call)) and given != plain(call.key):
            self._given_at[given].append(position)
            if is_renumbering(call):
                self._taken_at[plain(call.key)].append(position)

    def of(self, position: int, call: Instruction) -> int:
        ends = self._given_at if is_renumbering(call) else self._taken_at
        return bisect_left(ends.get(plain(call.key), ()), position)

    def is_key_given_since(self, position: int, call: Instruction) -> bool:
        return self._given_at.get(plain(call.key), [0])[-1] > position
