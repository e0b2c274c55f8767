"""The lost changes of a key, for want of which later calls missed their documents (OPS-025)."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from application.keywords.confirm.due import AcceptedCall
from domain.keys import Key
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.key_changes import key_given_by, plain


class LostKeys:
    """Kept in memory, so that an ordinary call costs no look-up."""

    def __init__(self, lost: Iterable[ReadBack]) -> None:
        self._by_new_key: defaultdict[Key, dict[UUID, ReadBack]] = defaultdict(dict)
        for read_back in lost:
            self.note(read_back)

    def note(self, read_back: ReadBack) -> None:
        if key := key_given_by(read_back.instruction):
            self._by_new_key[key][read_back.id] = read_back

    def ahead_of(self, call: AcceptedCall, its: ReadBack) -> int | None:
        """The record that should have given documents the call's key before it was first sent."""
        first_sent = its.lost_since or call.position
        changes = self._by_new_key.get(plain(call.instruction.key), {}).values()
        return next(
            (c.record_id for c in changes if c.lost_since and c.lost_since < first_sent), None
        )
