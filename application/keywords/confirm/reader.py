"""Reads calls back, and journals and reports each finding."""

from collections.abc import Callable, Sequence
from functools import partial
from uuid import UUID

from application.audit.sentences.readback import describe
from application.errors import CallError, StoppedError, UnavailableError
from application.keywords.confirm.due import AcceptedCall
from application.keywords.confirm.lookup import known_about
from application.ports.documents import Documents, OpenDocuments
from application.ports.system import Log, Shutdown
from application.runs import ActiveRun
from application.wording import sentence
from domain.keywords.readback.aggregate import ReadBack
from domain.keywords.readback.finding import Doubt, Finding, Known, shows_exactly
from domain.keywords.readback.reading import Reading

_SAVE_EVERY = 200  # confirmations; after a crash, the unsaved ones are only read again


class Reader:
    def __init__(
        self, run: ActiveRun, open_documents: OpenDocuments, log: Log, shutdown: Shutdown
    ) -> None:
        self.found: dict[Finding, set[UUID]] = {finding: set() for finding in Finding}
        self.unreadable: set[AcceptedCall] = set()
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
        with (
            self._open_documents() as documents,
            self._log.progress("Reading back", len(calls)) as advance,
        ):
            for number, call in enumerate(calls, start=1):
                if self._shutdown.requested:
                    raise StoppedError
                read_back = self._run.journal.recall(ReadBack(call.record_id, call.instruction))
                if read_back.is_done_with(call.position):
                    note_read(call)
                elif reading := self._ask(documents, call):
                    if self._judge(read_back, call, reading) is Finding.LOST:
                        lost.append(call)
                    note_read(call)
                if number % _SAVE_EVERY == 0:
                    self._run.save()
                advance(1)
        self._run.save()
        return lost

    def _ask(self, documents: Documents, call: AcceptedCall) -> Reading | None:
        """A failure that is about this query alone does not keep the others from being read."""
        try:
            reading = self._run.call_repeatable(partial(documents.read, call.instruction))
        except UnavailableError:
            raise
        except CallError as error:
            self._run.call(partial(documents.can_run, call.instruction.custom_query))
            self._log.warning(
                f"Record {call.record_id} is not read back: {sentence(str(error))}",
                record=call.record_id,
            )
            self.unreadable.add(call)
            return None
        self.unreadable.discard(call)
        return reading

    def _judge(self, read_back: ReadBack, call: AcceptedCall, reading: Reading) -> Finding | Doubt:
        is_plain = shows_exactly(call.instruction.value, reading)
        known = Known() if is_plain else known_about(self._run.journal, call)
        earlier, was_lost = read_back.finding, read_back.loss is not None
        found = read_back.read(self._run.name, call.instruction, call.position, reading, known)
        event = read_back.finding
        assert event is not None
        self.found[event.FINDING].add(read_back.id)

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
