"""Where a call's documents have gone, when a key such as a claim's number changes (OPS-025)."""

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
