"""Reads one call back at a time, and journals and logs what became of it (OPS-020, OPS-025)."""

from collections import defaultdict
from dataclasses import replace

from application.keywords.confirm.lookup import Lookup
from application.keywords.documents import read
from application.ports.documents import Documents
from application.ports.system import Log
from application.runs import ActiveRun
from application.sentences.readback import describe
from domain.keys import Key
from domain.keywords.readback.aggregate import AcceptedCall, ReadBack
from domain.keywords.readback.events import AnyReadBackEvent, Confirmed, FindingEvent, Replaced
from domain.keywords.readback.reading import Reading, combined
from domain.keywords.relation import Effect

_SAVE_EVERY = 200  # routine events. After a crash, those calls are only read again.


class Reader:
    """Takes calls in the order of their records, so that a key change comes before the calls that
    depend on it."""

    def __init__(self, run: ActiveRun, documents: Documents, log: Log) -> None:
        self._run = run
        self._documents = documents
        self._log = log
        self._lookup = Lookup(run.journal)
        self._open_key_changes: defaultdict[Key, list[Effect]] = defaultdict(list)
        self._unsaved = 0

    def read_back(self, call: AcceptedCall, read_back: ReadBack) -> bool:
        """Returns whether the documents were seen just now to have lost the call."""
        version, was_a_problem = read_back.version, read_back.trouble is not None
        reading = self._examine(call, read_back)
        if read_back.is_open and (effect := self._lookup.effect_of(call)).key_change:
            for key in effect.key_change.keys:
                self._open_key_changes[key].append(effect)

        if read_back.version > version:
            event = read_back.pending_events[-1]
            assert isinstance(event, AnyReadBackEvent)
            self._report(read_back, event, was_a_problem=was_a_problem)
        elif reading and not reading.seen and read_back.status.is_wrong:
            why = self._run.masking.mask(reading.refusal or "none is visible", call.instruction)
            self._log.warning(
                f"Record {call.record_id} still counts as {read_back.status}, since none of its "
                f"documents can be read now ({why}).",
                record=call.record_id,
            )
        return bool(reading and reading.seen) and read_back.is_repairable

    def _examine(
        self, call: AcceptedCall, read_back: ReadBack, *, may_start_over: bool = True
    ) -> Reading | None:
        """Returns None if the call was not to be read."""
        if self._is_settled_or_postponed(call, read_back):
            return None
        circumstances = self._lookup.circumstances(call, read_back)
        reading = combined(
            [
                read(self._documents, replace(call.instruction, key=key), self._run.call_repeatable)
                for key in (call.instruction.key, *circumstances.further_keys)
            ]
        )
        value = call.instruction.value
        if not reading.seen or not all(seen.shows_exactly(value) for seen in reading.seen):
            # Whatever OnBase shows was journaled before it was sent, but perhaps only just.
            if may_start_over and self._lookup.catch_up():
                return self._examine(call, read_back, may_start_over=False)
            circumstances = self._lookup.with_other_values(call, reading, circumstances)
        remedy = self._lookup.remedy(call, read_back, reading, circumstances)
        read_back.note_reading(self._run.name, call, reading, circumstances, remedy)
        return reading

    def _is_settled_or_postponed(self, call: AcceptedCall, read_back: ReadBack) -> bool:
        run, state = self._run.name, self._lookup.record_of(call).state
        is_corrected = state.calls[call.instruction].stray is not None
        if (newer_record := self._lookup.replacement_of(call)) is not None:
            read_back.replace(run, call, by=newer_record)
        elif is_corrected and state.is_open:  # Imaging may yet ask for the call again
            read_back.postpone(run, call, behind=call.record_id)
        elif is_corrected:
            read_back.note_corrected(run, call)
        elif change := self._open_key_change_before(self._lookup.effect_of(call)):
            read_back.postpone(run, call, behind=change.record_id)
        else:
            return False
        return True

    def _open_key_change_before(self, effect: Effect) -> Effect | None:
        """The same change, queued for another doc type group, does not count."""
        changes = self._open_key_changes.get(effect.key, ())
        earlier = (change for change in changes if change.record_id < effect.record_id)
        return next((change for change in earlier if not change.sets_the_same_as(effect)), None)

    def _report(self, read_back: ReadBack, event: AnyReadBackEvent, *, was_a_problem: bool) -> None:
        if isinstance(event, Confirmed | Replaced) and not was_a_problem:
            self._run.save_with_next(read_back)
            self._unsaved += 1
            if self._unsaved % _SAVE_EVERY == 0:
                self._run.save()
            return
        self._run.save(read_back)
        context = {"run": self._run.name, "record": event.record_id}
        if isinstance(event, FindingEvent):
            context["finding"] = event.FINDING
        say = self._log.warning if read_back.trouble else self._log.info
        shown = self._run.masking.mask(event, event.instruction)
        say(f"Record {event.record_id} ({read_back.status}): {describe(shown)}", **context)
