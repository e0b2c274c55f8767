"""Reads calls back, and journals and reports each finding."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from uuid import UUID

from application.audit.sentences.readback import describe
from application.errors import CallError, StoppedError, UnavailableError
from application.keywords.confirm.due import AcceptedCall
from application.keywords.confirm.follow import follow
from application.keywords.confirm.lost_keys import LostKeys
from application.ports.documents import Documents, OpenDocuments
from application.ports.system import Log, Shutdown
from application.runs import ActiveRun
from application.wording import sentence
from domain.keys import Key
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.finding import Doubt, Finding, Known, shows_exactly
from domain.keywords.readback.key_changes import key_given_by, plain
from domain.keywords.readback.reading import Reading

_SAVE_EVERY = 200  # confirmations; after a crash, the unsaved ones are only read again


class Reader:
    def __init__(
        self, run: ActiveRun, open_documents: OpenDocuments, log: Log, shutdown: Shutdown
    ) -> None:
        self.found: dict[Finding, set[UUID]] = {finding: set() for finding in Finding}
        self.unreadable: set[AcceptedCall] = set()
        self.merged: set[UUID] = set()  # unknown, and yet someone must look
        self._keys_unread: set[Key] = set()
        self._run = run
        self._open_documents = open_documents
        self._log = log
        self._shutdown = shutdown

    def read(
        self, calls: Sequence[AcceptedCall], note_read: Callable[[AcceptedCall], None]
    ) -> list[AcceptedCall]:
        """Returns those that it saw to be lost."""
        lost: list[AcceptedCall] = []
        if not calls:
            return lost
        lost_keys = LostKeys(self._run.journal.outstanding_read_backs())
        self._keys_unread.clear()
        with (
            self._open_documents() as documents,
            self._log.progress("Reading back", len(calls)) as advance,
        ):
            for number, call in enumerate(calls, start=1):
                if self._shutdown.requested:
                    raise StoppedError
                read_back = self._run.journal.load(ReadBack(call.record_id, call.instruction))
                if read_back.is_done_with(call.position):
                    note_read(call)
                elif seen := self._ask(documents, call, read_back, lost_keys):
                    if self._judge(read_back, call, *seen) is Finding.LOST:
                        lost.append(call)
                    lost_keys.note(read_back)
                    note_read(call)
                if number % _SAVE_EVERY == 0:
                    self._run.save()
                advance(1)
        self._run.save()
        return lost

    def _ask(
        self, documents: Documents, call: AcceptedCall, read_back: ReadBack, lost_keys: LostKeys
    ) -> tuple[Reading, Known] | None:
        """A failure that is about this query alone does not keep the others from being read."""
        sent, was_lost = call.instruction, read_back.loss is not None
        if plain(sent.key) in self._keys_unread:
            self._put_off(call, "the change that gives its key could not be read")
            return None

        def read_under(key: Key) -> Reading:
            return self._run.call_repeatable(partial(documents.read, replace(sent, key=key)))

        try:
            reading, known = read_under(sent.key), Known()
            is_plain = reading.seen and shows_exactly(sent.value, reading)
            if (record_id := lost_keys.ahead_of(call, read_back)) is not None:
                known = Known(lost_key_change=record_id)
            elif was_lost or call.is_key_given_since or not is_plain:
                reading, known = follow(
                    self._run.journal, call, reading, read_under, was_lost=was_lost
                )
        except UnavailableError:
            raise
        except CallError as error:
            self._run.call(partial(documents.can_run, sent.custom_query))
            self._put_off(call, str(error))
            return None
        self.unreadable.discard(call)
        return reading, known

    def _put_off(self, call: AcceptedCall, why: str) -> None:
        message = f"Record {call.record_id} is not read back: {sentence(why)}"
        self._log.warning(message, record=call.record_id)
        self.unreadable.add(call)
        if key := key_given_by(call.instruction):
            self._keys_unread.add(key)

    def _judge(
        self, read_back: ReadBack, call: AcceptedCall, reading: Reading, known: Known
    ) -> Finding | Doubt:
        earlier, was_lost = read_back.finding, read_back.loss is not None
        found = read_back.read(self._run.name, call.instruction, call.position, reading, known)
        event = read_back.finding
        assert event is not None
        self.found[event.FINDING].add(read_back.id)
        if found is Doubt.MERGED:
            self.merged.add(read_back.id)

        context = {"run": self._run.name, "record": call.record_id, "finding": event.FINDING}
        if found is Finding.CONFIRMED and not was_lost:
            self._run.save_with_next(read_back)
        elif event is not earlier:
            self._run.save(read_back)
            report = self._log.info if found is Finding.CONFIRMED else self._log.warning
            report(f"Record {call.record_id} ({event.FINDING}): {describe(event)}", **context)
        elif isinstance(found, Doubt):
            why = f"it cannot be read again ({reading.refusal or found})"
            self._log.warning(f"Record {call.record_id} still counts as lost: {why}.", **context)
        return found
