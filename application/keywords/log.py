"""This module writes the keyword job's log: the legacy block for each record, and a summary."""

from collections import Counter
from collections.abc import Iterable

from application.ports.system import Log
from application.remedies import dismiss_command
from application.wording import counted
from domain.catalogue import records_counted_as
from domain.journal.standing import Ending
from domain.keys import KeyType
from domain.keywords.decision import Decision, Verdict
from domain.keywords.events import SkipReason
from domain.keywords.instruction import Instruction
from domain.keywords.ordering import ReasonNotToSend, Ruling
from domain.keywords.records import Record
from domain.keywords.relation import Effect
from domain.keywords.sync import KeywordSync
from domain.masking import Masking

_SKIPPED = {
    Verdict.SAME_VALUE: (
        "No updates will be sent to onbase because prior value and new value are the same"
    ),
    Verdict.NO_DOCUMENTS: "No documents to update",
}
_ACCEPTED = "OnBase accepted this update in an earlier run"


class KeywordLog:
    """This log keeps each record's block (OP-004) whole, although replies arrive in any order."""

    def __init__(self, log: Log, masking: Masking) -> None:
        self._log = log
        self._masking = masking
        self._blocks: dict[int, list[str]] = {}  # the first is being written; the others wait

    def cleared(self, record: Record) -> None:
        person = next(
            (f"person {k.value}" for k in record.all_keys() if k.type is KeyType.PERSON),
            "its person",
        )
        message = (
            f"Cleared image_keyword_sync ID {record.id}, not processed: {person} does not exist"
        )
        self._log.info(message, record=record.id)

    def listed(self, records: int) -> None:
        self._log.info(f"{counted(records, 'unprocessed record')} in Imaging.", "")

    def begin(self, record: Record, decision: Decision | None = None) -> None:
        """The values shown are the resolved ones, where the record got as far as a decision."""
        trigger, values = record.keys.trigger, self._masking.mask(decision or record, record)
        self._write(
            record.id,
            f"image_keyword_sync ID: {record.id}",
            f"Trigger type: {f'{trigger.type} {trigger.value}' if trigger else 'none'}",
            f"Doc type group: {record.doc_type_group or ''}",
            f"Keyword: {record.keyword or ''}",
            f"Prior value: {values.prior_value or ''}",
            f"New value: {values.new_value or ''}",
        )

    def decided(self, sync: KeywordSync, record: Record, skipped: Iterable[Ruling]) -> None:
        state = sync.state
        decision = state.decision
        self.begin(record, decision)
        if state.is_repair or decision is None:
            self._write(record.id, f"Repair: {counted(len(state.instructions), 'lost call')}")
        else:
            self._decision(record, decision)
        for stray in map(self._masking.mask_change, state.calls.open_strays):
            self._log.warning(
                f"Record {record.id} has changed since it asked OnBase to {stray}, and no longer "
                "asks for that. Nothing undoes the call, so put those documents right by hand. "
                f"Then: {dismiss_command(record.id)}",
                record=record.id,
            )
        why = {ruling.call: _why_skipped(ruling) for ruling in skipped}
        for call in state.calls.split(state.instructions)[1]:
            earlier = (
                _ACCEPTED
                if state.calls[call].is_standing
                else "A later record has already sent a newer value"
            )
            self._call(record.id, call, why.get(call, earlier))

    def _decision(self, record: Record, decision: Decision) -> None:
        if decision.verdict in _SKIPPED:
            self._write(record.id, _SKIPPED[decision.verdict])
        elif any(call.document_count is not None for call in decision.instructions):
            updates, documents = len(decision.instructions), record.total_documents
            self._write(
                record.id, f"Updates with documents: {updates}, total documents: {documents}"
            )
        else:
            self._write(record.id, f"Updates: {len(decision.instructions)}, documents not counted")
        for key in decision.without_documents:
            update = f"Update: {key.type} {key.value}" if key else "Update: no key"
            self._write(record.id, f"{update}, documents: 0", "No document to update")

    def waiting(self, in_doubt: Effect, seconds: float) -> None:
        self._log.info(
            f"Waiting {seconds:.3g} s: a call in doubt for {in_doubt.key} may still be at work."
        )

    def sent(self, record_id: int, instruction: Instruction, handle: int | None) -> None:
        suffix = "" if handle is None else f" - update doc handle: {handle}"
        self._call(record_id, instruction, f"Update sent to OnBase{suffix}")

    def would_send(self, record_id: int, instruction: Instruction) -> None:
        shown = self._masking.mask_change(instruction)
        self._call(record_id, instruction, f"Would ask OnBase to {shown}")

    def call_failed(self, record_id: int, instruction: Instruction, cause: str) -> None:
        self._call(record_id, instruction, f"Failed: {cause}")

    def failed(self, record: Record, cause: str) -> None:
        self.begin(record)
        self._write(record.id, f"Failed: {cause}")

    def held(self, record: Record, behind: int) -> None:
        self.begin(record)
        self._write(record.id, f"Held: it must not overtake record {behind}, which failed")

    def settled(self, sync: KeywordSync, record: Record) -> None:
        state = sync.state
        self.begin(record, state.decision)
        why = "Dismissed by an operator" if state.dismissed else "Settled in an earlier run"
        self._write(record.id, f"{why}: {'nothing' if state.reopened else 'only the mark'} is left")

    def waits_for_resend(self, record: Record) -> None:
        message = f"Another change under id {record.id} waits for a run after its resend has ended."
        self._log.warning(message, record=record.id)

    def withdrawn(self, sync: KeywordSync) -> None:
        record_id = sync.record_id
        message = f"Withdrawn image_keyword_sync ID {record_id}: Imaging no longer lists it"
        self._log.info(message, record=record_id)
        if sync.state.is_withdrawn_unsent:
            self._log.warning(
                f"Record {record_id} was not sent in full. If its change still holds, set the "
                f"keyword by hand. Then: {dismiss_command(record_id)}",
                record=record_id,
            )

    def end(self, record_id: int) -> None:
        """Blocks end in the order in which they began."""
        del self._blocks[record_id]
        self._log.info("")
        if self._blocks:
            self._write(next(iter(self._blocks)))

    def _call(self, record_id: int, instruction: Instruction, outcome: str) -> None:
        key, count = instruction.key, instruction.document_count
        documents = "" if count is None else f", documents: {count}"
        self._write(record_id, f"Update: {key.type} {key.value}{documents}", outcome)

    def _write(self, record_id: int, *lines: str) -> None:
        block = self._blocks.setdefault(record_id, [])
        block.extend(lines)
        if record_id == next(iter(self._blocks)):
            self._log.info(*block, record=record_id)
            block.clear()


def _why_skipped(ruling: Ruling) -> str:
    if ruling.newer is None:
        return _ACCEPTED
    if ruling.reason is ReasonNotToSend.TO_BE_REPLACED:
        return f"Record {ruling.newer.record_id} is about to send a newer value"
    return f"Record {ruling.newer.record_id} has already sent a newer value"


def summary(counts: Counter[str]) -> str:
    """Sums a run up from the counts of its events: first the calls, and then the records."""
    skips = {reason: counts[f"skipped ({reason})"] for reason in SkipReason}
    reasons = ", ".join(f"{reason}: {number}" for reason, number in skips.items() if number)
    calls = [
        f"{counted(counts['sent'], 'call')} sent",
        f"{sum(skips.values()):,} skipped" + (f" ({reasons})" if reasons else ""),
        f"{counts['failed']:,} failed",
    ]
    marked = f"{counted(counts['processed'], 'record')} marked"
    endings = {
        "sent now or earlier": counts[records_counted_as(Ending.SENT)],
        "skipped": counts[records_counted_as(Ending.SKIPPED)],
        "dismissed": counts[records_counted_as(Ending.DISMISSED)],
    }
    # A resend or a repair also ends records, and does not mark them.
    if counts["processed"] and counts["processed"] == sum(endings.values()):
        marked += f" ({', '.join(f'{n:,} {ending}' for ending, n in endings.items() if n)})"
    others = (
        f"{counts[name]:,} {name}" for name in ("held", "cleared", "withdrawn") if counts[name]
    )
    return f"{', '.join(calls)}; {', '.join((marked, *others))}"
